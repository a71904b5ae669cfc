// Prints where two small crowds end up, bit for bit, and whether a NaN is still refused. It does no
// arithmetic of its own, so the flags that it is built with must not matter.

#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>

#include <talus/talus.h>

namespace {

constexpr int kBodies = 1000;

template <class Bits, class Column>
void print_sum(const Column& column) {
  std::uint64_t sum = 0;
  for (const auto value : column) sum = sum * 31 + std::bit_cast<Bits>(value);
  std::printf("%016" PRIx64 "\n", sum);
}

void roam_voxels() {
  talus::VoxelTerrainCollider terrain(talus::make_building());
  talus::VoxelBodies crowd(kBodies, talus::Capsule{.radius = 0.3F, .half_height = 0.6F});
  for (int i = 0; i < kBodies; ++i) {
    crowd.position.set(i, talus::vector_cast<double>(talus::Cell{i % 50 - 25, 25, i % 41 - 20}));
    crowd.velocity.set(i, talus::vector_cast<float>(talus::Cell{i % 7 - 3, -9, i % 5 - 2}));
  }
  for (int step = 0; step < 100; ++step) {
    terrain.fill_sphere(crowd.position[step], 2, talus::kAir);
    talus::parallel::step(terrain, crowd);
  }
  print_sum<std::uint64_t>(crowd.position.x);
}

void roam_tiles(const talus::TileMap& map) {
  talus::TileBodies runners(kBodies);
  for (int i = 0; i < kBodies; ++i) {
    runners.position.set(i, talus::vector_cast<float>(talus::Cell2{100 + 2 * i, 200}));
    runners.buttons[i] = talus::Buttons::kRight;
  }
  for (int frame = 0; frame < 200; ++frame) talus::parallel::step(map, runners);
  print_sum<std::uint32_t>(runners.position.x);
}

}  // namespace

int main() {
  roam_voxels();
  talus::TileMap map = talus::make_loops();
  roam_tiles(map);

  // This leaves the host's own std::isfinite, which -ffast-math breaks, for the linker to find.
  const auto nan = std::bit_cast<float>(0x7FC00000U);
  [[maybe_unused]] const volatile bool finite = std::isfinite(nan);
  try {
    map.add_switch_line({.from = {0, 0}, .to = {0, nan}});
  } catch (const talus::Error&) {
    std::puts("refused");
  }
}
