// Checks that hold for the voxel and the tile crowd alike.
#pragma once

#include <algorithm>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/simulation/crowd.h"

namespace talus::test {

/// Three shards, each on its own terrain and stored backwards, must add up to the whole crowd.
template <class Crowd>
void expect_shards_to_add_up(const auto& make_terrain, const typename Crowd::Options& options) {
  std::vector<typename Crowd::Terrain> terrains;
  for (int i = 0; i < 4; ++i) terrains.push_back(make_terrain());
  Crowd whole(terrains.back(), options);
  const auto reverse = [](typename Crowd::State& state) {
    for_each_column(state, [](auto& column) { std::reverse(column.begin(), column.end()); });
  };
  std::vector<Crowd> shards;
  for (std::size_t i = 0; i < 3; ++i)
    shards.push_back(Crowd(terrains[i], options, {i, 3}, reverse));

  for (int step = 0; step < 150; ++step) {
    whole.step();
    std::vector<typename Crowd::Crater> craters;
    for (unsigned i = 0; i < 3; ++i) {
      const auto aimed = shards[i].aim_craters(
          [&](double x, double) { return static_cast<unsigned>(x + 1000) % 3 == i; });
      craters.insert(craters.begin(), aimed.begin(), aimed.end());
    }
    for (Crowd& shard : shards) shard.step(craters);
  }
  EXPECT_EQ(shards[0].checksum() + shards[1].checksum() + shards[2].checksum(), whole.checksum());
  EXPECT_EQ(shards[2].state().ids.front(), options.bodies - 1);
}

/// A crowd that is rebuilt from its state at every step must end as one that is left alone.
template <class Crowd>
void expect_to_resume(const auto& make_terrain, const typename Crowd::Options& options) {
  typename Crowd::Terrain terrain = make_terrain();
  typename Crowd::Terrain other_terrain = make_terrain();
  Crowd unbroken(terrain, options);
  Crowd resumed(other_terrain, options);
  for (int step = 0; step < 150; ++step) {
    unbroken.step();
    resumed = Crowd::resume(other_terrain, resumed.state());
    resumed.step();
  }
  EXPECT_EQ(resumed.checksum(), unbroken.checksum());
}

template <class Crowd>
void expect_unsound_states_to_be_refused(typename Crowd::Terrain terrain, const auto& spoil_place) {
  using State = typename Crowd::State;
  const State sound = Crowd(terrain, {.bodies = 5}).state();
  const auto resume_after = [&](const auto& spoil) {
    State state = sound;
    spoil(state);
    Crowd::resume(terrain, state);
  };
  EXPECT_NO_THROW(resume_after([](State&) {}));
  EXPECT_THROW(resume_after([](State& state) { state.ids.pop_back(); }), Error);
  EXPECT_THROW(resume_after([](State& state) { state.ids[0] = 5; }), Error);
  EXPECT_THROW(resume_after([](State& state) { state.options.craters = -1; }), Error);
  EXPECT_THROW(resume_after([&](State& state) { spoil_place(state.spawns[0]); }), Error);
}

}  // namespace talus::test
