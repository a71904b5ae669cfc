#include <algorithm>
#include <array>
#include <vector>

#include "talus/core/internal/float_mode.h"
#include "talus/io/internal/hash.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/scenes/voxel/internal/materials.h"
#include "talus/scenes/voxel/worlds.h"

namespace talus {
namespace internal {
namespace {

constexpr int kWidth = 512;
constexpr int kHeight = 128;

// Together these give about 15 million voxels and 1.5 million exposed faces.
constexpr float kMeanHeight = 66;
constexpr int kCavePeriod = 16;
constexpr float kCaveThreshold = 0.49F;

/// Caves stop short of the underside, and narrow towards the surface, so that few break through.
constexpr int kBedrock = 3;
constexpr int kCrust = 10;

float blend(float from, float to, float share) { return from + (to - from) * share; }

/// How far `coordinate` is across its lattice cell, eased so that slopes join smoothly.
float eased(int coordinate, int period) {
  const float share = static_cast<float>(coordinate % period) / static_cast<float>(period);
  return share * share * (3 - 2 * share);
}

float lattice_value(int seed, int x, int y, int z) {
  return 2 * unit_fraction(hash_of(seed, x, y, z)) - 1;
}

/// Value noise from -1 to 1 over the ground plane. Each `layer` is unrelated to the others.
float noise(int seed, int period, int x, int z, int layer = 0) {
  const auto along_x = [&](int row) {
    return blend(lattice_value(seed, x / period, layer, row),
                 lattice_value(seed, x / period + 1, layer, row), eased(x, period));
  };
  return blend(along_x(z / period), along_x(z / period + 1), eased(z, period));
}

int height_at(int x, int z) {
  // The offsets keep the three lattices from lining up.
  const float hills = 34 * noise(7, 112, x + 40, z + 25) + 15 * noise(2, 47, x + 11, z + 30) +
                      4 * noise(3, 17, x, z);
  return static_cast<int>(kMeanHeight + hills);
}

Material cover_at(int x, int z, int height) {
  const float level = static_cast<float>(height) + 4 * noise(4, 9, x, z) + 2 * noise(5, 2, x, z);
  if (level < 42) return kSand;
  if (level < 58) return kMeadow;
  if (level < 74) return kGrass;
  if (level < 85) return kHeath;
  return level < 90 ? kStone : kSnow;
}

/// Fills one column, whose voxels are `kWidth` apart.
void fill_column(int x, int z, Material* column) {
  const int height = height_at(x, z);
  const Material cover = cover_at(x, z, height);
  const Material under_cover = cover == kSnow || cover == kStone ? kStone : kSoil;
  // Strata rise and fall by whole bricks, so that each buried brick has one material.
  constexpr std::array<Material, 5> kStrata = {kSlate, kStone, kSandstone, kStone, kStone};
  const int strata_shift = static_cast<int>(3 * noise(6, 96, x & ~3, z & ~3) + 3);

  float cave_below = 0;
  float cave_above = noise(8, kCavePeriod, x, z);
  for (int y = 0; y < height; ++y) {
    if (y % kCavePeriod == 0) {
      cave_below = cave_above;
      cave_above = noise(8, kCavePeriod, x, z, y / kCavePeriod + 1);
    }
    const int depth = height - 1 - y;
    const float threshold =
        kCaveThreshold + 0.04F * static_cast<float>(std::max(kCrust - depth, 0));
    if (y >= kBedrock && blend(cave_below, cave_above, eased(y, kCavePeriod)) > threshold) continue;
    column[y * kWidth] = depth < 2   ? cover
                         : depth < 4 ? under_cover
                                     : kStrata[(y / 4 + strata_shift) / 2 % kStrata.size()];
  }
}

[[gnu::noinline]] void fill_slices(Range slices, Material* voxels) {
  for (std::size_t z = slices.begin; z < slices.end; ++z) {
    for (int x = 0; x < kWidth; ++x) {
      fill_column(x, static_cast<int>(z), voxels + z * kWidth * kHeight + x);
    }
  }
}

}  // namespace
}  // namespace internal

VoxelOctree make_hills() {
  using internal::kHeight;
  using internal::kWidth;
  std::vector<Material> voxels(std::size_t{kWidth} * kHeight * kWidth);
  internal::for_each_range(kWidth, 8, [&](internal::Range slices) {
    const internal::DefaultFloatMode float_mode;
    internal::fill_slices(slices, voxels.data());
  });
  VoxelOctree octree;
  octree.load_dense({{-kWidth / 2, 0, -kWidth / 2}, {kWidth / 2, kHeight, kWidth / 2}}, voxels);
  return octree;
}

}  // namespace talus
