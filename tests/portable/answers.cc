#include "talus/tests/portable/answers.h"

#include <cmath>
#include <span>
#include <vector>

#include "talus/simd/tile/queries.h"
#include "talus/simd/voxel/bvh.h"
#include "talus/simd/voxel/contacts.h"
#include "talus/simd/voxel/queries.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"
#include "talus/tests/support/tile_levels.h"

namespace talus::test {
namespace {

constexpr double kVoxel = 0.3;

/// FNV-1a, over the bytes of columns.
class Checksum {
 public:
  template <class T>
  void add(const std::vector<T>& column) {
    for (const std::byte byte : std::as_bytes(std::span(column))) {
      sum_ = (sum_ ^ static_cast<std::uint64_t>(byte)) * 0x100000001B3;
    }
  }
  template <class T>
  void add(const Array2<T>& columns) {
    for (const auto* axis : {&columns.x, &columns.y}) add(*axis);
  }
  template <class T>
  void add(const Array3<T>& columns) {
    for (const auto* axis : {&columns.x, &columns.y, &columns.z}) add(*axis);
  }

  std::uint64_t value() const { return sum_; }

 private:
  std::uint64_t sum_ = 0xCBF29CE484222325;
};

std::uint64_t checksum_of(const auto&... columns) {
  Checksum sum;
  (sum.add(columns), ...);
  return sum.value();
}

std::uint64_t checksum_of_hits(const Hits& hits) {
  return checksum_of(hits.status, hits.t, hits.point, hits.normal, hits.cell, hits.material);
}

VoxelOctree sample_octree() {
  Random random(1);
  return rough_octree(random, kMaxOctreeDepth, 30, 500);
}

/// Boxes, spheres and capsules on paths. Some start on the grid, go far, go along an axis, or are
/// invalid.
struct VoxelItems {
  Array3<double> from;
  Array3<float> motion;
  Array3<float> half_extents;
  std::vector<float> radius;

  explicit VoxelItems(int count) {
    Random random(2);
    for (int i = 0; i < count; ++i) {
      const Point start = random_point(random, 36);
      from.push_back((i % 5 == 0 ? vector_cast<double>(vector_cast<int>(start)) : start) * kVoxel);
      Vec3 step = vector_cast<float>(random_point(random, i % 9 == 0 ? 20 : 0.6));
      if (i % 4 == 0) step[i % 3] = i % 8 == 0 ? 0.0F : -0.0F;
      motion.push_back(step);
      const Vec3 size = vector_cast<float>(random_point(random, 0.2) + Point{0.25, 0.25, 0.25});
      half_extents.push_back(i % 3 == 0 ? size : Vec3{0, i % 3 == 1 ? 0 : size.y, 0});
      radius.push_back(i % 3 == 0 ? 0 : size.x);
    }
    motion.y[7] = INFINITY;
    from.x[11] = NAN;
  }

  ShapeBatch shapes() const { return {{}, half_extents, radius}; }
  PathBatch paths() const { return {from, motion}; }
};

void add_moves(const VoxelTerrainCollider& terrain, const VoxelItems& items, Isa isa,
               Checksums& sums) {
  Array3<double> position = items.from;
  std::vector<MoveFlags> flags(position.size());
  std::vector<Material> ground(position.size());
  for (int move = 0; move < 6; ++move) {
    simd::move_shapes(terrain, {items.shapes(), position, items.motion, flags, ground},
                      {.step_height = 0.33F, .snap_distance = 0.2F}, {isa});
  }
  Checksum boxes;
  Checksum round;
  for (std::size_t i = 0; i < position.size(); ++i) {
    const Point at = position[i];
    (items.radius[i] > 0 ? round : boxes)
        .add(std::vector{at.x, at.y, at.z, 256.0 * static_cast<int>(flags[i]) + ground[i]});
  }
  sums["box moves"] = boxes.value();
  sums["round moves"] = round.value();
}

void add_faces(const VoxelTerrainCollider& terrain, const VoxelItems& items, Isa isa,
               Checksums& sums) {
  const std::size_t count = items.from.size();
  Contacts contacts(count, 6);
  std::vector<OverlapStatus> overlaps(count);
  simd::find_contacts(terrain, items.shapes(), items.from, contacts, {.margin = 0.1F}, {isa});
  simd::find_overlaps(terrain, items.shapes(), items.from, overlaps, {isa});
  sums["contacts"] = checksum_of(contacts.status, contacts.count, contacts.depth, contacts.normal,
                                 contacts.point, contacts.cell, contacts.material, overlaps);

  std::vector<Aabb> boxes;
  std::vector<std::uint64_t> ids;
  const auto keep = [&](TerrainPartId id, const Triangle& triangle) {
    boxes.push_back(triangle.aabb());
    ids.push_back(id.bits());
  };
  terrain.visit_triangles({{-5, -5, -5}, {5, 5, 5}}, keep);
  const Bvh bvh(boxes, ids);
  Parts on_rays(count, 16);
  Parts in_boxes(count, 16);
  Array3<double> beyond;
  for (std::size_t i = 0; i < count; ++i) beyond.push_back(items.from[i] + Point{1, 0, 1});
  simd::find_parts_on_rays(bvh.view(), items.paths(), on_rays, {isa});
  simd::find_parts(bvh.view(), {items.from, beyond}, in_boxes, {isa});
  sums["parts"] = checksum_of(boxes, on_rays.status, on_rays.ids, in_boxes.status, in_boxes.ids);
}

}  // namespace

VoxelTerrainCollider sample_voxels() {
  return VoxelTerrainCollider(sample_octree(), {.voxel_size = kVoxel});
}

VoxelTerrainCollider sample_stream() {
  return VoxelTerrainCollider(stream_of(sample_octree(), kSampleCells, std::size_t{1} << 26),
                              {.non_solid_materials = {kRoughWater}}, {.voxel_size = kVoxel});
}

TileMap sample_tiles() {
  Random random(3);
  return random_level(random);
}

Checksums answers_of(const VoxelTerrainCollider& terrain, Isa isa, int count) {
  const VoxelItems items(count);
  Checksums sums;
  Hits hits(count);
  simd::cast_rays(terrain, items.paths(), hits, {isa});
  sums["rays"] = checksum_of_hits(hits);
  simd::cast_shapes(terrain, items.shapes(), items.paths(), hits, {isa});
  sums["casts"] = checksum_of_hits(hits);
  add_moves(terrain, items, isa, sums);
  add_faces(terrain, items, isa, sums);
  return sums;
}

Checksums answers_of(const TileMap& map, Isa isa, int count) {
  Random random(4);
  TileBodies bodies(count);
  Array2<float> motion;
  std::vector<Direction> direction;
  for (int i = 0; i < count; ++i) {
    bodies.set(i, random_body(random));
    bodies.buttons[i] = static_cast<Buttons>(random.integer(0, 15));
    motion.push_back(random_point(random));
    direction.push_back(static_cast<Direction>(i % 4));
  }
  bodies.position.x[5] = NAN;
  const auto checksum_of_bodies = [&] {
    return checksum_of(bodies.position, bodies.velocity, bodies.ground_speed, bodies.angle,
                       bodies.stance, bodies.layer, bodies.events, bodies.ground_material);
  };

  Checksums sums;
  SensorResults results(count);
  simd::cast_sensors(map, {bodies.position, direction, Sees::kFull, bodies.layer}, results, {isa});
  sums["sensors"] = checksum_of(results.status, results.distance, results.tile_angle);
  TileHits hits(count);
  simd::cast_rays(map, {bodies.position, motion, Sees::kFull, bodies.layer}, hits, {isa});
  sums["rays"] = checksum_of(hits.status, hits.distance, hits.cell, hits.tile_angle, hits.material);
  simd::resolve_collisions(map, bodies, {}, {isa});
  sums["resolve"] = checksum_of_bodies();
  for (int frame = 0; frame < 60; ++frame) simd::step(map, bodies, {}, {isa});
  sums["steps"] = checksum_of_bodies();
  return sums;
}

}  // namespace talus::test
