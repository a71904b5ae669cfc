// A server's rollback. A blast at frame 40 is heard of only at frame 90, so the server goes back
// and plays those frames again. It ends with the same bits as a server that heard in time.

#include <cmath>
#include <cstdio>
#include <map>
#include <vector>

#include <talus/talus.h>

namespace {

constexpr int kFrames = 120;
using Blasts = std::map<int, talus::Point>;

struct Game {
  talus::VoxelTerrainCollider terrain;
  talus::VoxelBodies players{400, talus::Capsule{0.3F, 0.6F}};

  explicit Game(const talus::VoxelTerrainCollider& level) : terrain(level.fork()) {
    for (std::size_t i = 0; i < players.size(); ++i) {
      const talus::Point sky = {std::cos(i) * 0.05 * i, 120, std::sin(i) * 0.05 * i};
      const auto ground = talus::cast_shape(terrain, players.shape, {sky, {0, -120, 0}});
      players.position.set(i, sky + talus::Point{0, -120.0 * (ground ? ground->t : 0), 0});
    }
  }

  void play(int frame, const Blasts& blasts) {
    if (blasts.contains(frame)) terrain.fill_sphere(blasts.at(frame), 6, talus::kAir);
    for (float& speed : players.velocity.x) speed = 2;
    talus::parallel::step(terrain, players, {.move = {.step_height = 1.1F}});
  }

  int count_apart_from(const Game& other) const {
    int apart = 0;
    for (std::size_t i = 0; i < players.size(); ++i)
      apart += players.position[i] != other.players.position[i] ? 1 : 0;
    return apart;
  }
};

struct SavedFrame {
  talus::VoxelSnapshot terrain;
  talus::VoxelBodies players;
};

}  // namespace

int main() {
  const talus::VoxelTerrainCollider level(talus::make_hills());
  Game punctual(level);
  Game server(level);
  Blasts heard = {{10, server.players.position[300]}, {70, server.players.position[200]}};
  Blasts all = heard;
  all[40] = server.players.position[0];

  std::vector<SavedFrame> history;
  for (int frame = 0; frame < kFrames; ++frame) {
    if (frame == 90) {
      std::printf("Before the rollback, %d players are astray.\n",
                  server.count_apart_from(punctual));
      heard = all;
      server.terrain.restore(*history[40].terrain);
      server.players = history[40].players;
      history.erase(history.begin() + 40, history.end());
    }
    for (auto next = static_cast<int>(history.size()); next <= frame; ++next) {
      history.push_back({server.terrain.snapshot(), server.players});  // It copies no voxels.
      server.play(next, heard);
    }
    punctual.play(frame, all);
  }
  std::printf("At the end, %d players are astray.\n", server.count_apart_from(punctual));
}
