#include "talus/bench/voxel/scene.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "talus/core/error.h"
#include "talus/core/voxel/convex.h"
#include "talus/io/internal/file.h"
#include "talus/io/internal/hash.h"
#include "talus/io/voxel/vox.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/scenes/voxel/worlds.h"

namespace talus::bench {
namespace {

/// Jolt keeps characters 0.02 from the mesh.
constexpr Vec3 kClearance = {0.025F, 0.025F, 0.025F};
constexpr float kWalkSpeed = 4.3F;

}  // namespace

class VoxelScene::Random {
 public:
  std::uint64_t bits() { return internal::hash_of(++draws_); }
  float between(float low, float high) {
    return low + (high - low) * internal::unit_fraction(bits());
  }

  /// Of the given length. With `level`, its y is 0.
  Vec3 direction(float length, bool level = false) {
    while (true) {
      const Vec3 v = {between(-1, 1), level ? 0 : between(-1, 1), between(-1, 1)};
      const float norm = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
      if (norm > 0.1F && norm <= 1) return v * (length / norm);
    }
  }

 private:
  std::uint64_t draws_ = 0;
};

void Paths::add(const PeerPath& path) {
  from.push_back(vector_cast<double>(path.from));
  motion.push_back(path.motion);
  for_peers.push_back(path);
}

std::optional<VoxelScene> VoxelScene::open(const std::string& world) {
  if (world == "hills") return VoxelScene(world, make_hills());
  if (world == "building") return VoxelScene(world, make_building());
  if (world == "scanned") return VoxelScene(world, make_scanned());
  if (world == "chapel") return VoxelScene(world, make_chapel());
  if (!internal::has_extension(world, ".vox")) return std::nullopt;
  VoxelOctree octree = read_vox(world);
  try {
    return VoxelScene(std::filesystem::path(world).filename(), std::move(octree));
  } catch (const Error& error) {
    internal::throw_file_error(world, error.what());
  }
}

VoxelScene::VoxelScene(std::string scene_name, VoxelOctree octree)
    : name(std::move(scene_name)), grid(octree), terrain(std::move(octree)) {
  for_each_cell(grid.box, 1, [&](const Cell& cell) {
    const Cell above = cell + Cell{0, 1, 0};
    if (grid.is_solid(cell) && !grid.is_solid(above)) floors_.push_back(above);
  });
}

bool VoxelScene::overlaps(const Point& centre, const Vec3& half_extents, double cell_size) const {
  const Point half = vector_cast<double>(half_extents);
  bool solid = false;
  for_each_cell(cells_under((centre - half) * (1 / cell_size), (centre + half) * (1 / cell_size)),
                1, [&](const Cell& cell) { solid = solid || grid.is_solid(cell); });
  return solid;
}

Vec3 VoxelScene::over_floor(Random& random, const Vec3& half_extents, float low, float high) const {
  // The highest floor has room above the clearance, so this ends.
  if (high <= kClearance.y) throw Error("nothing fits that close over a floor");
  while (true) {
    const Vec3 corner = vector_cast<float>(floors_[random.bits() % floors_.size()]);
    const Vec3 centre =
        corner + Vec3{random.between(0, 1), half_extents.y + random.between(low, high),
                      random.between(0, 1)};
    if (!overlaps(vector_cast<double>(centre), half_extents + kClearance)) return centre;
  }
}

Paths VoxelScene::short_rays(std::size_t count) const {
  Random random;
  Paths paths;
  while (paths.size() < count) paths.add({over_floor(random, {}, 0.05F, 1), random.direction(4)});
  return paths;
}

Paths VoxelScene::long_rays(std::size_t count) const {
  // A layer of sky gives even a solid block some air.
  const CellBox bounds = terrain.octree().solid_bounds();
  const Vec3 low = vector_cast<float>(bounds.min);
  const Vec3 high = vector_cast<float>(bounds.max + Cell{0, 1, 0});
  Random random;
  Paths paths;
  while (paths.size() < count) {
    const Vec3 from = {random.between(low.x, high.x), random.between(low.y, high.y),
                       random.between(low.z, high.z)};
    if (overlaps(vector_cast<double>(from), {0.01F, 0.01F, 0.01F})) continue;
    paths.add({from, random.direction(128)});
  }
  return paths;
}

Paths VoxelScene::casts(std::size_t count) const {
  Random random;
  Paths paths;
  while (paths.size() < count) {
    paths.add({over_floor(random, kBox.half_extents, 0.05F, 0.5F),
               random.direction(random.between(0.5F, 4))});
  }
  return paths;
}

Paths VoxelScene::walks(std::size_t count, const Shape& shape) const {
  const Vec3 half_extents = shape.half_extents + Vec3{1, 1, 1} * shape.radius;
  Random random;
  Paths paths;
  while (paths.size() < count) {
    paths.add({over_floor(random, half_extents, 0.04F, 0.05F), random.direction(kWalkSpeed, true)});
  }
  return paths;
}

Paths VoxelScene::scaled_walks(std::size_t count, const Shape& shape, float cell_size) const {
  // How far the ground under a walker's edge may be above that under its centre.
  constexpr float kMaxRise = 0.8F;
  constexpr float kSecondsPerLeg = Walkers::kStepsPerLeg * kWalking.dt;
  const Vec3 half_extents = shape.half_extents + Vec3{1, 1, 1} * shape.radius;
  const CellBox bounds = terrain.octree().solid_bounds();
  Random random;
  Paths paths;
  while (paths.size() < count) {
    const Cell floor = floors_[random.bits() % floors_.size()];
    const Vec3 across = {random.between(0, 1), 0, random.between(0, 1)};
    const Vec3 lowest = (vector_cast<float>(floor) + across) * cell_size +
                        Vec3{0, half_extents.y + random.between(0.04F, 0.05F), 0};
    const Vec3 velocity = random.direction(kWalkSpeed, true);
    const Cell end = vector_cast<int>((lowest + velocity * kSecondsPerLeg) * (1 / cell_size));
    if (!bounds.contains({end.x, bounds.min.y, end.z})) continue;
    for (int rise = 0; static_cast<float>(rise) * cell_size <= kMaxRise; ++rise) {
      const Vec3 centre = lowest + Vec3{0, static_cast<float>(rise) * cell_size, 0};
      if (overlaps(vector_cast<double>(centre), half_extents + kClearance, cell_size)) continue;
      paths.add({centre, velocity});
      break;
    }
  }
  return paths;
}

Paths VoxelScene::craters(std::size_t count) const {
  Random random;
  Paths paths;
  while (paths.size() < count) paths.add({over_floor(random, {}, 0.05F, 0.5F), {0, -8, 0}});
  return paths;
}

Paths VoxelScene::sunk(std::size_t count) const {
  Random random;
  Paths paths;
  while (paths.size() < count) {
    const Vec3 standing = over_floor(random, kBox.half_extents, 0.04F, 0.04F);
    paths.add({standing - Vec3{0, random.between(0.045F, 0.09F), 0}, {}});
  }
  return paths;
}

Boxes VoxelScene::body_boxes(std::size_t count) const {
  const Point reach = vector_cast<double>(kBox.half_extents) + Point{0.1, 0.1, 0.1};
  const Paths places = sunk(count);
  Boxes boxes;
  for (std::size_t i = 0; i < count; ++i) {
    boxes.min.push_back(places.from[i] - reach);
    boxes.max.push_back(places.from[i] + reach);
  }
  return boxes;
}

Poses VoxelScene::sensors(std::size_t count, float height) const {
  const Vec3 mast = Vec3{0.2F, 0.6F, 0.2F} * height;
  Random random;
  Poses poses;
  while (poses.size() < count) {
    const Vec3 at = over_floor(random, mast, 0.04F, 0.05F) + Vec3{0, height - mast.y, 0};
    const Vec3 turn = random.direction(1, true);
    poses.push_back({vector_cast<double>(at), {0, turn.x, 0, turn.z}});
  }
  return poses;
}

Poses VoxelScene::turned(std::size_t count, const Box& box, bool free) const {
  const Vec3& half = box.half_extents;
  Random random;
  Poses poses;
  while (poses.size() < count) {
    const Vec3 at = over_floor(random, {}, 0.05F, 2 * std::max({half.x, half.y, half.z}));
    // Two points on circles, whose squared radii add up to 1, are uniform over rotations.
    const float share = random.between(0, 1);
    const Vec3 first = random.direction(std::sqrt(share), true);
    const Vec3 second = random.direction(std::sqrt(1 - share), true);
    const Pose pose = {vector_cast<double>(at), {first.x, first.z, second.x, second.z}};
    if (!free || !convex_overlaps(terrain, Box{half + kClearance}, pose)) poses.push_back(pose);
  }
  return poses;
}

VoxelOctree VoxelScene::enlarged(int times) const {
  if (times == 1) return terrain.octree();
  VoxelOctree octree;
  for_each_cell(grid.box, 1, [&](const Cell& cell) {
    if (!grid.is_solid(cell)) return;
    octree.fill_box({cell * times, (cell + Cell{1, 1, 1}) * times},
                    grid.materials[grid.index(cell)]);
  });
  return octree;
}

VoxelTerrainCollider VoxelScene::activated() const {
  VoxelTerrainCollider copy(terrain.octree());
  copy.update_triangle_bvh(copy.compute_local_aabb());
  return copy;
}

Walkers::Walkers(const Paths& walks, const Shape& shape)
    : wishes_(walks.motion), bodies_(walks.size(), shape) {
  bodies_.position = walks.from;
}

VoxelBodyBatch Walkers::steer(bool on_threads) {
  const float sign = sign_at(steps_++);
  const std::size_t grain = on_threads ? 4096 : wishes_.size();
  internal::for_each_range(wishes_.size(), grain, [&](internal::Range range) {
    const auto head = [&](const std::vector<float>& wishes, std::vector<float>& velocities) {
      std::transform(wishes.data() + range.begin, wishes.data() + range.end,
                     velocities.data() + range.begin, [sign](float wish) { return wish * sign; });
    };
    head(wishes_.x, bodies_.velocity.x);
    head(wishes_.z, bodies_.velocity.z);
  });
  return bodies_;
}

std::vector<VoxelEdit> repairs_for(const Paths& craters, const DenseGrid& original) {
  constexpr Point kReach = {kCraterRadius, kCraterRadius, kCraterRadius};
  std::vector<VoxelEdit> repairs;
  for (std::size_t i = 0; i < craters.size(); ++i) {
    const CellBox cells = cells_under(craters.from[i] - kReach, craters.from[i] + kReach);
    for_each_cell(cells, 1, [&](const Cell& cell) {
      if (!original.is_solid(cell)) return;
      repairs.emplace_back(PointEdit{cell, original.materials[original.index(cell)]});
    });
  }
  return repairs;
}

}  // namespace talus::bench
