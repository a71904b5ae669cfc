#include "talus/scenes/voxel/crowd.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/io/internal/hash.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/scenes/voxel/internal/footprint.h"

namespace talus {
namespace {

using internal::hash_of;
using internal::scramble;
using internal::unit_fraction;

// In voxels and seconds.
constexpr float kWalkSpeed = 4.3F;
constexpr float kJumpSpeed = 7;
constexpr float kGravity = 9.81F;
constexpr float kStepHeight = 1.1F;
constexpr double kDropHeight = 2;
/// A body this far below the lowest voxel has left the terrain.
constexpr double kLostDepth = 4;

/// Each body picks a heading once in this many steps.
constexpr std::uint64_t kStepsATurn = 128;

constexpr std::size_t kBodiesATask = 8192;

/// Keeps the streams of random choices apart.
enum Choice : std::uint8_t { kPlace, kHeading, kCrater };

template <class T>
std::uint64_t hash_bits(const Vector3<T>& v) {
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  return hash_of(bits(v.x), bits(v.y), bits(v.z));
}

}  // namespace

VoxelCrowd::VoxelCrowd(VoxelTerrainCollider& terrain, const VoxelCrowdOptions& options,
                       const BatchOptions& batch)
    : terrain_(&terrain),
      options_(options),
      batch_(batch),
      unit_(static_cast<float>(terrain.voxel_size())),
      bounds_(terrain.octree().solid_bounds()),
      bodies_(options.bodies, options.shape),
      wish_x_(options.bodies),
      wish_z_(options.bodies) {
  if (options.craters < 0) throw Error("craters must not be negative");
  if (bounds_.empty()) throw Error("the terrain has no solid voxel for a crowd to stand on");
  const internal::DefaultFloatMode float_mode;
  columns_ = internal::solid_columns(terrain, bounds_, batch);
  internal::for_each_range(bodies_.size(), kBodiesATask, [&](internal::Range range) {
    const internal::DefaultFloatMode worker_float_mode;
    for (std::size_t id = range.begin; id < range.end; ++id) drop(id);
  });
}

void VoxelCrowd::step() {
  const internal::DefaultFloatMode float_mode;
  ++steps_;
  blow_craters();
  internal::for_each_range(bodies_.size(), kBodiesATask, [&](internal::Range range) {
    const internal::DefaultFloatMode worker_float_mode;
    steer(range.begin, range.end);
  });
  const StepOptions options = {.gravity = {0, -kGravity * unit_, 0},
                               .move = {.step_height = kStepHeight * unit_}};
  parallel::step(*terrain_, bodies_, options, batch_);
}

std::uint64_t VoxelCrowd::checksum() const {
  const internal::DefaultFloatMode float_mode;
  std::uint64_t sum = 0;
  for (std::size_t id = 0; id < bodies_.size(); ++id) {
    sum += hash_of(id, hash_bits(bodies_.position[id]), hash_bits(bodies_.velocity[id]));
  }
  return sum;
}

std::size_t VoxelCrowd::count_inside_solid() const {
  const std::vector<float> still(bodies_.size());
  std::vector<HitStatus> status(bodies_.size());
  parallel::cast_shapes(*terrain_, {bodies_.shape}, {bodies_.position, {still, still, still}},
                        {.status = status}, batch_);
  return std::ranges::count(status, HitStatus::kInside);
}

Point VoxelCrowd::above_ground(std::uint64_t choice) const {
  const Cell& column = columns_[choice % columns_.size()];
  const std::uint64_t within = scramble(choice);
  const Point cells = {column.x + double{unit_fraction(within)}, bounds_.max.y + kDropHeight,
                       column.z + double{unit_fraction(within << 32)}};
  const Point half_body = {0, bodies_.shape.half_extents.y + bodies_.shape.radius, 0};
  return cells * terrain_->voxel_size() + half_body;
}

[[gnu::noinline]] void VoxelCrowd::blow_craters() {
  for (int i = 0; i < options_.craters; ++i) {
    const std::uint64_t choice = hash_of(options_.seed, +kCrater, steps_, i);
    const Point from = above_ground(choice);
    const auto fall = static_cast<float>(from.y - bounds_.min.y * terrain_->voxel_size());
    if (const std::optional<Hit> hit = cast_ray(*terrain_, {from, {0, -fall, 0}})) {
      terrain_->fill_sphere(hit->point, (2 + 2 * unit_fraction(choice)) * unit_, kAir);
    }
  }
}

[[gnu::noinline]] void VoxelCrowd::drop(std::size_t id) {
  Point at = above_ground(hash_of(options_.seed, +kPlace, steps_, id));
  const auto fall = static_cast<float>(at.y - bounds_.min.y * terrain_->voxel_size());
  // Craters may have emptied the column. Then the body falls through it, and tries another.
  if (const std::optional<Hit> hit = cast_shape(*terrain_, bodies_.shape, {at, {0, -fall, 0}})) {
    at.y += kDropHeight * unit_ - double{hit->t} * fall;
  }
  bodies_.position.set(id, at);
  bodies_.velocity.set(id, {});
  bodies_.flags[id] = MoveFlags::kNone;
  turn(id);
}

void VoxelCrowd::turn(std::size_t id) {
  // A point drawn from a ring gives every heading the same chance, without a sine.
  for (std::uint64_t choice = hash_of(options_.seed, +kHeading, steps_, id);;
       choice = scramble(choice)) {
    const float x = 2 * unit_fraction(choice) - 1;
    const float z = 2 * unit_fraction(choice << 32) - 1;
    const float length = std::sqrt(x * x + z * z);
    if (length < 0.1F || length > 1) continue;
    wish_x_[id] = x / length * kWalkSpeed * unit_;
    wish_z_[id] = z / length * kWalkSpeed * unit_;
    return;
  }
}

[[gnu::noinline]] void VoxelCrowd::steer(std::size_t begin, std::size_t end) {
  const double lost_below = (bounds_.min.y - kLostDepth) * terrain_->voxel_size();
  constexpr MoveFlags kBlocked = MoveFlags::kGrounded | MoveFlags::kWall;
  const double* height = bodies_.position.y.data();
  const MoveFlags* flags = bodies_.flags.data();
  for (std::size_t id = begin; id < end; ++id) {
    if (height[id] < lost_below) drop(id);
    if ((flags[id] | kBlocked) == flags[id]) bodies_.velocity.y[id] = kJumpSpeed * unit_;
  }
  // The bodies whose id equals the step, modulo the period, turn.
  for (std::size_t id = begin + (steps_ - begin) % kStepsATurn; id < end; id += kStepsATurn) {
    turn(id);
  }
  std::copy_n(wish_x_.data() + begin, end - begin, bodies_.velocity.x.data() + begin);
  std::copy_n(wish_z_.data() + begin, end - begin, bodies_.velocity.z.data() + begin);
}

}  // namespace talus
