#include "talus/core/voxel/pieces.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/tests/support/plain_voxels.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus {
namespace {

using test::for_each_cell;
using test::PlainVoxels;

constexpr CellBox kAll = {{-22, -22, -22}, {22, 22, 22}};
constexpr Material kWater = 9;
constexpr Cell kOne = {1, 1, 1};

PlainVoxels plain_copy(const VoxelTerrainCollider& terrain, const CellBox& cells = kAll) {
  PlainVoxels plain(cells);
  terrain.read_dense(cells, plain.materials);
  return plain;
}

CellBox random_box(test::Random& random, int longest) {
  const Cell low = vector_cast<std::int32_t>(test::random_point(random, 20));
  const auto edge = [&] { return 1 + static_cast<int>(random.real(0, longest)); };
  const Cell size = {edge(), edge(), edge()};
  return intersect({low, low + size}, {kAll.min + kOne, kAll.max - kOne});
}

/// Beams, slabs and dust, with holes cut in them.
VoxelTerrainCollider rubble(test::Random& random, const ColliderOptions& frame = {}) {
  VoxelTerrainCollider terrain(VoxelOctree({.non_solid_materials = {kWater}}), frame);
  constexpr Material kMaterials[] = {1, 2, 2, kAir, 3, kAir, kWater};
  for (int i = 0; i < 700; ++i) {
    terrain.fill_box(random_box(random, i % 10 == 0 ? 18 : i % 2 == 0 ? 5 : 1), kMaterials[i % 7]);
  }
  return terrain;
}

using Cells = std::vector<Cell>;

/// A plain flood fill, a voxel at a time.
std::vector<Cells> components_of(PlainVoxels left) {
  const auto take = [&](const Cell& cell, Cells& into) {
    if (left[cell] == kAir || left[cell] == kWater) return;
    left[cell] = kAir;
    into.push_back(cell);
  };
  std::vector<Cells> all;
  for_each_cell(kAll, [&](const Cell& start) {
    Cells cells;
    take(start, cells);
    for (std::size_t next = 0; next < cells.size(); ++next) {
      for (const Cell& step : {Cell{1, 0, 0}, Cell{0, 1, 0}, Cell{0, 0, 1}}) {
        take(cells[next] + step, cells);
        take(cells[next] - step, cells);
      }
    }
    if (!cells.empty()) all.push_back(cells);
  });
  return all;
}

/// Largest first, and with no `cell`.
std::vector<Piece> described(const std::vector<Cells>& components) {
  std::vector<Piece> pieces;
  for (const Cells& cells : components) {
    Piece& piece = pieces.emplace_back(Piece{cells.size()});
    for (const Cell& cell : cells) {
      piece.bounds = join(piece.bounds, {cell, cell + kOne});
      piece.centre = piece.centre + vector_cast<double>(cell);
    }
    for (int axis = 0; axis < 3; ++axis)
      piece.centre[axis] = piece.centre[axis] / static_cast<double>(cells.size()) + 0.5;
  }
  std::ranges::sort(pieces, {}, [](const Piece& piece) {
    return std::tuple(~piece.voxels, piece.bounds.min.x, piece.bounds.min.y, piece.bounds.min.z);
  });
  return pieces;
}

std::vector<Piece> without_cells(std::vector<Piece> pieces) {
  for (Piece& piece : pieces) piece.cell = {};
  return pieces;
}

TEST(Pieces, AgreeWithAPlainFloodFill) {
  test::Random random(1);
  std::size_t in_boxes = 0;
  std::size_t around_edits = 0;
  for (int world = 0; world < 12; ++world) {
    const VoxelTerrainCollider terrain = rubble(random);
    PlainVoxels plain = plain_copy(terrain);
    const std::vector<Cells> all = components_of(plain);
    for (int search = 0; search < 40; ++search) {
      const PieceOptions options = {search % 2 == 0 ? MaterialSet() : MaterialSet{3}};
      const CellBox box = search < 2 ? kAll : random_box(random, search);
      const CellBox near = {box.min - kOne, box.max + kOne};
      std::vector<Cells> inside;
      std::vector<Cells> touching;
      bool any_held = false;
      for (const Cells& cells : all) {
        if (std::ranges::none_of(cells, [&](const Cell& at) { return near.contains(at); }))
          continue;
        if (std::ranges::any_of(
                cells, [&](const Cell& at) { return options.anchors.contains(plain[at]); })) {
          any_held = true;
          continue;
        }
        touching.push_back(cells);
        if (std::ranges::all_of(cells, [&](const Cell& at) { return box.contains(at); }))
          inside.push_back(cells);
      }
      ASSERT_EQ(without_cells(find_pieces(terrain, box, options)), described(inside));
      std::vector<Piece> loose = described(touching);
      if (!any_held && !loose.empty()) loose.erase(loose.begin());
      ASSERT_EQ(without_cells(find_pieces_around(terrain, box, options)), loose);
      in_boxes += inside.size();
      around_edits += loose.size();
    }
  }
  EXPECT_GT(std::min(in_boxes, around_edits), 1000U);
}

TEST(Pieces, LiftingThemAllAndStampingThemBackLosesNoVoxel) {
  test::Random random(2);
  for (const double size : {1.0, 0.05, 0.3}) {
    VoxelTerrainCollider terrain =
        rubble(random, {.voxel_size = size, .up = UpAxis::kZ, .origin = {1234.567, -9.1, 0.2}});
    const PlainVoxels before = plain_copy(terrain);
    std::vector<LiftedPiece> lifted;
    for (const Piece& piece : find_pieces(terrain, kAll)) {
      const auto& [voxels, pose] = lifted.emplace_back(lift(terrain, piece));
      ASSERT_EQ(voxels.octree().solid_count(), piece.voxels);
      ASSERT_EQ(voxels.octree().solid_bounds(), (CellBox{{}, piece.bounds.max - piece.bounds.min}));
      ASSERT_NEAR((pose.position + measure_mass(voxels).centre).x, piece.centre.x, 1e-9);
    }
    EXPECT_EQ(terrain.octree().solid_count(), 0U);
    for (const auto& [voxels, pose] : lifted) stamp(terrain, voxels, pose);
    EXPECT_EQ(plain_copy(terrain).materials, before.materials);
  }
}

TEST(Pieces, AStampTurnsAndScalesWithItsPose) {
  test::Random random(3);
  const VoxelTerrainCollider piece = rubble(random, {.voxel_size = 0.1});
  const auto count = static_cast<double>(piece.octree().solid_count());
  const auto stamped = [&](const Pose& pose, double size = 0.1) {
    VoxelTerrainCollider terrain(VoxelOctree(), {.voxel_size = size});
    stamp(terrain, piece, pose);
    return terrain;
  };
  constexpr float kRoot = std::numbers::sqrt2_v<float> / 2;
  const VoxelTerrainCollider turned = stamped({{10, 0, 0}, {0, kRoot, 0, kRoot}});
  for_each_cell(kAll, [&](const Cell& cell) {
    ASSERT_EQ(turned.octree().material_at({100 + cell.z, cell.y, -1 - cell.x}),
              piece.octree().is_solid_at(cell) ? piece.octree().material_at(cell) : kAir);
  });
  EXPECT_EQ(stamped({{0.05, 7.15, -0.25}, {kRoot, 0, 0, kRoot}}).octree().solid_count(), count);
  EXPECT_EQ(stamped({}, 0.05).octree().solid_count(), 8 * count);
  EXPECT_NEAR(stamped({{1, 2, 3}, {0.2F, 0.4F, 0.4F, 0.8F}}).octree().solid_count(), count,
              count / 100);

  VoxelTerrainCollider rock(VoxelOctree(), {.voxel_size = 0.1});
  rock.fill_box(kAll, 7);
  EXPECT_TRUE(stamp(rock, piece, {}, {.only = {kAir}}).empty());
  EXPECT_THROW(stamp(rock, piece, {{NAN, 0, 0}}), Error);
  EXPECT_THROW(stamp(rock, piece, {{}, {0, 0, 0, 0}}), Error);
}

TEST(Pieces, MergedBoxesCoverEachSolidVoxelOnce) {
  test::Random random(4);
  for (int world = 0; world < 8; ++world) {
    const VoxelTerrainCollider terrain = rubble(random);
    const CellBox cells = world == 0 ? kAll : random_box(random, 40);
    PlainVoxels painted(cells);
    PlainVoxels covered(cells);
    for (const auto& [box, material] : merge_boxes_by_material(terrain, cells))
      for_each_cell(box, [&](const Cell& cell) { painted[cell] += material; });
    for (const CellBox& box : merge_boxes(terrain, cells))
      for_each_cell(box, [&](const Cell& cell) { ++covered[cell]; });
    for_each_cell(cells, [&](const Cell& cell) {
      ASSERT_EQ(covered[cell], terrain.octree().is_solid_at(cell) ? 1 : 0);
      ASSERT_EQ(painted[cell], covered[cell] * terrain.octree().material_at(cell));
    });
  }
}

TEST(Pieces, AHollowTowerIsFourBoxesAndABlockIsOne) {
  VoxelTerrainCollider terrain{VoxelOctree()};
  const CellBox block = {{-71, -50, -45}, {66, 201, 39}};
  terrain.fill_box(block, 1);
  terrain.set({0, 0, 0}, 2);
  EXPECT_EQ(merge_boxes(terrain, terrain.octree().world_cells()), std::vector{block});
  terrain.fill_box({{-69, -50, -43}, {64, 201, 37}}, kAir);
  EXPECT_EQ(merge_boxes(terrain, block).size(), 4U);
}

TEST(Pieces, MassIsTheSumOverVoxels) {
  test::Random random(5);
  constexpr double kSize = 0.25;
  const VoxelTerrainCollider piece = rubble(random, {.voxel_size = kSize, .origin = {5, 0, 0}});
  const PieceMass found = measure_mass(piece, {.density = 500, .densities = {{2, 7800}}});
  PieceMass sum;
  for_each_cell(kAll, [&](const Cell& cell) {
    if (!piece.octree().is_solid_at(cell)) return;
    const double mass = (piece.octree().material_at(cell) == 2 ? 7800 : 500) * std::pow(kSize, 3);
    const Point arm =
        piece.origin() + (vector_cast<double>(cell) + Point{0.5, 0.5, 0.5}) * kSize - found.centre;
    sum.mass += mass;
    sum.centre = sum.centre + arm * mass;
    for (int axis = 0; axis < 3; ++axis) {
      sum.inertia[axis] = sum.inertia[axis] - arm * (arm[axis] * mass);
      sum.inertia[axis][axis] +=
          mass * (std::pow(std::hypot(arm.x, arm.y, arm.z), 2) + kSize * kSize / 6);
    }
  });
  EXPECT_NEAR(found.mass, sum.mass, 1e-6);
  for (int row = 0; row < 3; ++row) {
    EXPECT_NEAR(sum.centre[row] / sum.mass, 0, 1e-9);
    for (int column = 0; column < 3; ++column)
      EXPECT_NEAR(found.inertia[row][column], sum.inertia[row][column], 1e-3);
  }
  EXPECT_THROW(measure_mass(piece, {.densities = {{1, 0}}}), Error);
  EXPECT_THROW(measure_mass(piece, {.density = NAN}), Error);
}

TEST(Pieces, GroundThatIsNotLoadedHolds) {
  const auto fill = [](const CellBox& chunk, std::span<Material> voxels) {
    std::ranges::fill(voxels, chunk.min.y < 0 ? 1 : kAir);
  };
  VoxelTerrainCollider terrain(
      {.fill = fill, .bounds = CellBox{{-999, -99, -999}, {999, 99, 999}}});
  terrain.fill_box({{4, 0, 4}, {5, 10, 5}}, 2);
  terrain.fill_box({{4, 9, 4}, {32, 10, 5}}, 2);
  const CellBox cut = terrain.set({4, 5, 4}, kAir);
  ASSERT_FALSE(terrain.is_loaded({{32, 9, 4}, {33, 10, 5}}));
  EXPECT_TRUE(find_pieces_around(terrain, cut).empty());
  EXPECT_THROW(merge_boxes(terrain, {{0, 0, 0}, {40, 9, 9}}), Error);
  terrain.preload({{0, 0, 0}, {40, 9, 9}});
  const std::vector<Piece> pieces = find_pieces_around(terrain, cut);
  ASSERT_EQ(pieces.size(), 1U);
  EXPECT_EQ(lift(terrain, pieces[0]).voxels.octree().solid_count(), 31U);
}

TEST(Pieces, ACutCostsThePieceAndNotTheGround) {
  // The ground is many times the limit of a search.
  VoxelTerrainCollider terrain{VoxelOctree()};
  terrain.fill_box({{-4096, -4096, -4096}, {4096, 0, 4096}}, 1);
  terrain.fill_box({{0, 0, 0}, {9, 3000, 9}}, 2);
  EXPECT_TRUE(find_pieces_around(terrain, terrain.fill_sphere({99, 0, 0}, 4, kAir)).empty());
  const auto pieces = find_pieces_around(terrain, terrain.fill_box({{0, 0, 0}, {9, 1, 9}}, kAir));
  ASSERT_EQ(pieces.size(), 1U);
  EXPECT_EQ(pieces[0].voxels, 81U * 2999);
  EXPECT_THROW(
      find_pieces(terrain, {{INT32_MIN, INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX, INT32_MAX}}),
      Error);
}

TEST(Pieces, OneThatHasChangedIsRefusedAndStays) {
  VoxelTerrainCollider terrain{VoxelOctree()};
  terrain.fill_box({{0, 0, 0}, {3, 3, 3}}, 1);
  const Piece piece = find_pieces(terrain, kAll).at(0);
  terrain.set({3, 0, 0}, 1);
  EXPECT_THROW(lift(terrain, piece), Error);
  EXPECT_THROW(lift(terrain, {}), Error);
  EXPECT_EQ(terrain.octree().solid_count(), 28U);
}

}  // namespace
}  // namespace talus
