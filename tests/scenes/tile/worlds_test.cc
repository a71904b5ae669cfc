#include "talus/scenes/tile/worlds.h"

#include <set>

#include <gtest/gtest.h>

#include "talus/core/tile/queries.h"
#include "talus/tests/support/tile_levels.h"

namespace talus {
namespace {

TEST(Loops, ARunnerEntersAndLeavesTheLoopFromEitherSide) {
  const TileMap map = make_loops();
  for (const float way : {1.0F, -1.0F}) {
    for (float speed = 8; speed <= 16; speed += 0.25F) {
      SCOPED_TRACE(way * speed);
      PhysicsState body = {
          .x = 1088 - way * 200, .y = 492, .ground_speed = way * speed, .on_ground = true};
      std::set<int> quadrants;
      for (int frame = 0; frame < 200 && (body.x - 1088) * way < 200; ++frame) {
        ASSERT_EQ(step(map, body, way > 0 ? Buttons::kRight : Buttons::kLeft).events,
                  TileEvents::kNone);
        quadrants.insert(get_quadrant(body.angle));
      }
      EXPECT_EQ(quadrants.size(), 4);
      EXPECT_GE((body.x - 1088) * way, 200);
    }
  }
}

TEST(Loops, TheHillGivesEnoughSpeedForTheLoop) {
  const TileMap map = make_loops();
  PhysicsState body = {.x = 150, .y = 236, .on_ground = true};
  for (int frame = 0; frame < 400 && body.x < 1300; ++frame) {
    ASSERT_EQ(step(map, body, Buttons::kRight).events, TileEvents::kNone);
  }
  EXPECT_GE(body.x, 1300);
}

}  // namespace
}  // namespace talus
