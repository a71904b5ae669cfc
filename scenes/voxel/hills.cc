#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "talus/core/internal/float_mode.h"
#include "talus/io/internal/hash.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/parallel/voxel/edits.h"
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

/// The hills are made this many columns an edge at a time.
constexpr int kTile = kChunkSize;

int floor_divide(int value, int divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

float blend(float from, float to, float share) { return from + (to - from) * share; }

/// How far `coordinate` is across its lattice cell, eased so that slopes join smoothly.
float eased(int coordinate, int period) {
  const int within = coordinate - floor_divide(coordinate, period) * period;
  const float share = static_cast<float>(within) / static_cast<float>(period);
  return share * share * (3 - 2 * share);
}

/// A value for each column of a tile, at `[z][x]`.
using Field = std::array<std::array<float, kTile>, kTile>;

/// Value noise from -1 to 1 over the tile at `x`, `z`, constant across squares of `grain` columns.
/// Each `layer` is unrelated to the others.
Field noise(int seed, int period, int x, int z, int layer = 0, int grain = 1) {
  const int first = floor_divide(x, period);
  std::array<int, kTile> cells{};
  std::array<float, kTile> shares{};
  for (int i = 0; i < kTile; ++i) {
    cells[i] = floor_divide((x + i) & -grain, period) - first;
    shares[i] = eased((x + i) & -grain, period);
  }
  const auto along_x = [&](int row) {
    std::array<float, kTile + 1> lattice{};
    for (int i = 0; i <= cells.back() + 1; ++i) {
      lattice[i] = 2 * unit_fraction(hash_of(seed, first + i, layer, row)) - 1;
    }
    std::array<float, kTile> line{};
    for (int i = 0; i < kTile; ++i)
      line[i] = blend(lattice[cells[i]], lattice[cells[i] + 1], shares[i]);
    return line;
  };
  Field field;
  int row = floor_divide(z, period);
  std::array<float, kTile> near = along_x(row);
  std::array<float, kTile> far = along_x(row + 1);
  for (int j = 0; j < kTile; ++j) {
    if (floor_divide((z + j) & -grain, period) > row) near = std::exchange(far, along_x(++row + 1));
    const float share = eased((z + j) & -grain, period);
    for (int i = 0; i < kTile; ++i) field[j][i] = blend(near[i], far[i], share);
  }
  return field;
}

Material cover_at(float level) {
  if (level < 42) return kSand;
  if (level < 58) return kMeadow;
  if (level < 74) return kGrass;
  if (level < 85) return kHeath;
  return level < 90 ? kStone : kSnow;
}

/// A tile's columns, as rows along x.
struct Columns {
  struct Row {
    std::array<int, kTile> height;
    std::array<Material, kTile> cover;
    std::array<Material, kTile> under_cover;
    std::array<std::uint8_t, kTile> strata_shift;
  };
  std::array<Row, kTile> rows;
  int highest = 0;

  Columns(int x, int z) {
    // The offsets keep the three lattices from lining up.
    const Field large = noise(7, 112, x + 40, z + 25);
    const Field medium = noise(2, 47, x + 11, z + 30);
    const Field small = noise(3, 17, x, z);
    const Field patches = noise(4, 9, x, z);
    const Field speckles = noise(5, 2, x, z);
    // Strata rise and fall by whole bricks, so that each buried brick has one material.
    const Field strata = noise(6, 96, x, z, 0, 4);
    for (int j = 0; j < kTile; ++j) {
      for (int i = 0; i < kTile; ++i) {
        const float hills = 34 * large[j][i] + 15 * medium[j][i] + 4 * small[j][i];
        const int height = static_cast<int>(kMeanHeight + hills);
        const Material cover =
            cover_at(static_cast<float>(height) + 4 * patches[j][i] + 2 * speckles[j][i]);
        rows[j].height[i] = height;
        rows[j].cover[i] = cover;
        rows[j].under_cover[i] = cover == kSnow || cover == kStone ? kStone : kSoil;
        rows[j].strata_shift[i] = static_cast<std::uint8_t>(3 * strata[j][i] + 3);
        highest = std::max(highest, height);
      }
    }
  }
};

/// Fills `cells`, a tile wide and from the underside up, in an array of air with these strides.
[[gnu::noinline]] void fill_tile(const CellBox& cells, Material* voxels, std::ptrdiff_t stride_y,
                                 std::ptrdiff_t stride_z) {
  constexpr std::array<Material, 5> kStrata = {kSlate, kStone, kSandstone, kStone, kStone};
  const int x = cells.min.x + kWidth / 2;
  const int z = cells.min.z + kWidth / 2;
  const Columns columns(x, z);
  Field cave_below{};
  Field cave_above = noise(8, kCavePeriod, x, z, cells.min.y / kCavePeriod);
  for (int y = cells.min.y; y < std::min(cells.max.y, columns.highest); ++y) {
    if (y % kCavePeriod == 0) {
      cave_below = std::exchange(cave_above, noise(8, kCavePeriod, x, z, y / kCavePeriod + 1));
    }
    const float share = eased(y, kCavePeriod);
    std::array<Material, 7> strata{};
    for (int shift = 0; shift < 7; ++shift)
      strata[shift] = kStrata[(y / 4 + shift) / 2 % kStrata.size()];
    for (int j = 0; j < kTile; ++j) {
      const Columns::Row& row = columns.rows[j];
      Material* const line = voxels + (y - cells.min.y) * stride_y + j * stride_z;
      for (int i = 0; i < kTile; ++i) {
        const int depth = row.height[i] - 1 - y;
        if (depth < 0) continue;
        const float threshold =
            kCaveThreshold + 0.04F * static_cast<float>(std::max(kCrust - depth, 0));
        if (y >= kBedrock && blend(cave_below[j][i], cave_above[j][i], share) > threshold) continue;
        line[i] = depth < 2   ? row.cover[i]
                  : depth < 4 ? row.under_cover[i]
                              : strata[row.strata_shift[i]];
      }
    }
  }
}

}  // namespace
}  // namespace internal

VoxelOctree make_hills() {
  using internal::kHeight;
  using internal::kWidth;
  std::vector<Material> voxels(std::size_t{kWidth} * kHeight * kWidth);
  constexpr int kTiles = kWidth / kChunkSize;
  internal::for_each_range(std::size_t{kTiles} * kTiles, 1, [&](internal::Range tiles) {
    const internal::DefaultFloatMode float_mode;
    for (std::size_t tile = tiles.begin; tile < tiles.end; ++tile) {
      const int x = static_cast<int>(tile) % kTiles * kChunkSize;
      const int z = static_cast<int>(tile) / kTiles * kChunkSize;
      const Cell corner = {x - kWidth / 2, 0, z - kWidth / 2};
      constexpr std::ptrdiff_t kSlice = std::ptrdiff_t{kWidth} * kHeight;
      internal::fill_tile({corner, corner + Cell{kChunkSize, kHeight, kChunkSize}},
                          voxels.data() + x + z * kSlice, kWidth, kSlice);
    }
  });
  VoxelOctree octree;
  parallel::load_dense(octree, {{-kWidth / 2, 0, -kWidth / 2}, {kWidth / 2, kHeight, kWidth / 2}},
                       voxels);
  return octree;
}

StreamOptions make_endless() {
  constexpr int kEdge = 1 << (kMaxOctreeDepth - 1);
  const auto fill = [](const CellBox& chunk, std::span<Material> voxels) {
    const internal::DefaultFloatMode float_mode;
    if (chunk.min.y < 0) return;
    internal::fill_tile(chunk, voxels.data(), kChunkSize, std::ptrdiff_t{kChunkSize} * kChunkSize);
  };
  return {.fill = fill, .bounds = CellBox{{-kEdge, 0, -kEdge}, {kEdge, internal::kHeight, kEdge}}};
}

}  // namespace talus
