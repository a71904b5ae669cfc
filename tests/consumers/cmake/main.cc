// Prints the checksums of two of the command's simulations, and whether a NaN is still refused.

#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>

#include <talus/talus.h>

namespace {

template <class Crowd>
void print_checksum(Crowd crowd) {
  for (int step = 0; step < 100; ++step) crowd.step();
  std::printf("%016" PRIx64 "\n", crowd.checksum());
}

}  // namespace

int main() {
  talus::VoxelTerrainCollider terrain(talus::make_building());
  const talus::Capsule capsule = {.radius = 0.3F, .half_height = 0.6F};
  print_checksum(talus::VoxelCrowd(terrain, {.bodies = 2000, .shape = capsule, .craters = 1}));
  talus::TileMap map = talus::make_loops();
  print_checksum(talus::TileCrowd(map, {.bodies = 2000, .craters = 1}));

  // This leaves the host's own std::isfinite, which -ffast-math breaks, for the linker to find.
  const auto nan = std::bit_cast<float>(0x7FC00000U);
  [[maybe_unused]] const volatile bool finite = std::isfinite(nan);
  try {
    map.add_switch_line({.from = {0, 0}, .to = {0, nan}});
  } catch (const talus::Error&) {
    std::puts("refused");
  }
}
