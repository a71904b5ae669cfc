#include "talus/simulation/voxel/crowd.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>

#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/parallel/crowd/neighbours.h"
#include "talus/parallel/voxel/edits.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/simulation/crowd_rules.h"
#include "talus/simulation/voxel/floors.h"
#include "talus/simulation/voxel/footprint.h"

namespace talus::internal {
namespace {

// In world units, which are taken for metres, and seconds.
constexpr float kWalkSpeed = 4.3F;
constexpr float kJumpSpeed = 7;
constexpr float kGravity = 9.81F;
/// A body walks up and down steps this high. It is not a whole number of the usual voxel sizes.
constexpr float kStairHeight = 0.44F;
/// Where a voxel is higher than a stair, a body still climbs one, up to this height.
constexpr float kMaxStepHeight = 1.1F;
/// A body starts this far above the ground.
constexpr double kSpawnHeight = 2;
/// A body this far below the lowest voxel has left the terrain.
constexpr double kLostDepth = 4;

/// A person on these is 19 chunks wide. On far smaller ones it would pass
/// `kMaxChunksAtOnce`, and never land.
constexpr double kMinStreamedVoxelSize = 0.001;

/// On a streamed world, bodies and craters start within this many voxels of the origin along x and
/// z.
constexpr int kStreamedReach = 2048;

/// Each body picks a heading once in this many steps.
constexpr BodyId kStepsPerTurn = 128;

/// Bodies are spawned this many at a time, so that the scratch does not grow with the crowd.
constexpr std::size_t kBodiesPerSpawn = 16384;

template <class T>
std::uint64_t hash_bits(const Vector3<T>& v) {
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  return hash_of(bits(v.x), bits(v.y), bits(v.z));
}

float half_height_of(const Shape& shape) { return shape.half_extents.y + shape.radius; }

/// Where steps are like stairs, a body snaps down them, and does not walk up cliffs. Off a higher
/// step it falls.
StepOptions walking_on(const VoxelTerrainCollider& terrain) {
  const auto voxel = static_cast<float>(terrain.voxel_size());
  MoveOptions move = {.step_height = std::clamp(1.1F * voxel, kStairHeight, kMaxStepHeight)};
  if (voxel < kStairHeight) {
    move.snap_distance = kStairHeight;
    move.max_climb = move.max_slope;
  }
  return {.gravity = upright(terrain.up(), Vec3{0, -kGravity, 0}), .move = move};
}

void require_valid_spawns(const VoxelCrowdState& state) {
  constexpr int kFar = 1 << 20;
  constexpr CellBox kAnyWorld = {{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};
  const auto inside = [&](const Cell& place) {
    return state.bounds.contains({place.x, state.bounds.min.y, place.z});
  };
  if (state.bounds.empty() || intersect(state.bounds, kAnyWorld) != state.bounds ||
      !std::ranges::all_of(state.spawns, inside)) {
    throw Error("the places where the crowd is dropped are out of range");
  }
}

}  // namespace

VoxelCrowd::VoxelCrowd(const BatchOptions& batch, Terrain& terrain, State state)
    : terrain_(&terrain), batch_(batch), state_(std::move(state)) {
  state_.up = terrain.up();
  state_.bodies.shape = state_.options.shape;
  state_.bodies.shape.half_extents = upright(state_.up, state_.options.shape.half_extents);
  if (half_height_of(state_.options.shape) > (1 << kMaxOctreeDepth) * terrain.voxel_size()) {
    throw Error("the voxels are too small for a crowd: a body would be larger than any world");
  }
  // A cast refuses a shape that is out of range. This one is far from any voxel.
  cast_shape(terrain, state_.bodies.shape,
             {scale_of(terrain).position_in_world(Point{0, 1e8, 0}), {}});
}

VoxelCrowd::VoxelCrowd(Terrain& terrain, const Options& options, const BatchOptions& batch)
    : VoxelCrowd(terrain, options, {}, [](State&) {}, batch) {}

VoxelCrowd::VoxelCrowd(Terrain& terrain, const Options& options, const Shard& shard,
                       FunctionRef<void(State&)> migrate, const BatchOptions& batch)
    : VoxelCrowd(batch, terrain, {.options = options}) {
  const DefaultFloatMode float_mode;
  find_spawns();
  find_routes();
  add_bodies(state_, shard);
  for_each_group(state_.ids.size(), [&](Range range) { place_aloft(range.begin, range.end); });
  migrate(state_);
  require_equal_columns(state_);
  for (std::size_t first = 0; first < state_.ids.size(); first += kBodiesPerSpawn) {
    lost_.resize(std::min(kBodiesPerSpawn, state_.ids.size() - first));
    std::iota(lost_.begin(), lost_.end(), first);
    spawn(lost_);
  }
}

VoxelCrowd VoxelCrowd::resume(Terrain& terrain, State state, const BatchOptions& batch) {
  require_resumable(state);
  require_valid_spawns(state);
  VoxelCrowd crowd(batch, terrain, std::move(state));
  crowd.find_routes();
  return crowd;
}

void VoxelCrowd::step() {
  step(aim_craters([](double, double) { return true; }));
}

std::vector<VoxelEdit> VoxelCrowd::aim_craters(FunctionRef<bool(double, double)> is_mine) {
  const DefaultFloatMode float_mode;
  return aim(is_mine);
}

void VoxelCrowd::step(std::span<const Crater> craters) {
  step(craters, [] { return std::vector<BorderBody>(); });
}

void VoxelCrowd::step(std::span<const Crater> craters, Exchange exchange) {
  const DefaultFloatMode float_mode;
  require_equal_columns(state_);
  if (!craters.empty()) parallel::apply_lazily(*terrain_, craters);
  if (!craters.empty() && wayfinder_) wayfinder_->take_up(*terrain_, craters);
  ++state_.steps;

  lost_.clear();
  std::mutex lost_mutex;
  for_each_group(state_.ids.size(), [&](Range range) {
    steer(range.begin, range.end, [&](std::size_t index) {
      const std::scoped_lock lock(lost_mutex);
      lost_.push_back(index);
    });
  });
  for (std::size_t first = 0; first < lost_.size(); first += kBodiesPerSpawn) {
    spawn(std::span(lost_).subspan(first, std::min(kBodiesPerSpawn, lost_.size() - first)));
  }

  if (wayfinder_) {
    const auto arrived = wayfinder_->steer(state_.bodies, state_.up, kWalkSpeed);
    for_each_column(state_, [&](auto& column) { erase_rows(column, arrived); });
  }
  if (state_.options.separate) keep_apart(exchange());

  VoxelBodyBatch batch = state_.bodies;
  batch.carry = carry_;
  parallel::step(*terrain_, batch, walking_on(*terrain_), batch_);
}

void VoxelCrowd::find_routes() {
  if (state_.options.goals.empty()) return;
  RouteOptions options = {bodies().shape, walking_on(*terrain_).move.step_height};
  if (terrain_->streamed_bounds()) options.bounds = upright(state_.up, state_.bounds);
  wayfinder_.emplace(*terrain_, options, state_.options.goals, state_.steps > 0);
}

std::size_t VoxelCrowd::count_without_route() const {
  return wayfinder_ ? wayfinder_->count_without_route(bodies()) : 0;
}

std::vector<BorderBody> VoxelCrowd::border_bodies(FunctionRef<bool(double, double)> is_mine) const {
  const Shape& shape = state_.options.shape;
  const double reach =
      kSeparationReach * 2 * (std::max(shape.half_extents.x, shape.half_extents.z) + shape.radius);
  std::vector<BorderBody> border;
  for (std::size_t i = 0; i < state_.ids.size(); ++i) {
    // A subdomain is a rectangle.
    const Point at = upright(state_.up, bodies().position[i]);
    if (is_mine(at.x - reach, at.z - reach) && is_mine(at.x + reach, at.z + reach)) continue;
    border.push_back({bodies().position[i], bodies().velocity[i], state_.ids[i]});
  }
  return border;
}

/// The other shards' bodies join the columns for as long as it takes.
void VoxelCrowd::keep_apart(std::span<const BorderBody> others) {
  const std::size_t own = state_.ids.size();
  const auto resize = [&](std::size_t count) {
    for_each_column(state_, [&](auto& column) { column.resize(count); });
    for_each_vector(carry_, [&](auto& column) { column.resize(count); });
  };
  resize(own + others.size());
  for (std::size_t i = 0; i < others.size(); ++i) {
    state_.bodies.position.set(own + i, others[i].position);
    state_.bodies.velocity.set(own + i, others[i].velocity);
    state_.ids[own + i] = others[i].id;
  }
  parallel::assign(neighbours_, {{bodies().shape}, bodies().position, state_.ids, state_.up});
  parallel::separate(neighbours_, bodies().velocity, carry_);
  resize(own);
}

std::uint64_t VoxelCrowd::checksum() const {
  const DefaultFloatMode float_mode;
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < state_.ids.size(); ++i) {
    sum += hash_of(state_.ids[i], hash_bits(bodies().position[i]), hash_bits(bodies().velocity[i]));
  }
  return sum;
}

std::size_t VoxelCrowd::count_inside_solid() const {
  const std::vector<float> still(bodies().size());
  std::vector<HitStatus> status(bodies().size());
  parallel::cast_shapes(*terrain_, {bodies().shape}, {bodies().position, {still, still, still}},
                        {.status = status}, batch_);
  return std::ranges::count(status, HitStatus::kInside);
}

void VoxelCrowd::find_spawns() {
  if (const std::optional<CellBox> world = terrain_->streamed_bounds()) {
    if (terrain_->voxel_size() < kMinStreamedVoxelSize) {
      throw Error("the voxels are too small for a crowd: a streamed world's must be 0.001 or more");
    }
    const CellBox cells = upright(state_.up, *world);
    state_.bounds = intersect(cells, {{-kStreamedReach, cells.min.y, -kStreamedReach},
                                      {kStreamedReach, cells.max.y, kStreamedReach}});
    if (!state_.options.goals.empty()) {
      state_.bounds = intersect(cells, columns_around(*terrain_, state_.options.goals));
      if (state_.bounds.empty()) throw Error("the goals are outside the world");
    }
    if (state_.bounds.empty()) {
      throw Error(
          "the streamed world has no column within 2048 voxels of the origin for a crowd to start "
          "in");
    }
    return;
  }
  state_.bounds = upright(state_.up, terrain_->octree().solid_bounds());
  if (state_.bounds.empty()) throw Error("the terrain has no solid voxel for a crowd to stand on");
  state_.spawns = solid_columns(*terrain_, state_.bounds, batch_);
}

/// The path from above a random spawn column to the bottom of the terrain.
Path VoxelCrowd::fall_of(std::uint64_t choice) const {
  const CellBox& bounds = state_.bounds;
  Cell column = bounds.min;
  if (state_.spawns.empty()) {
    column.x += static_cast<int>((choice & 0xFFFFFFFF) % (bounds.max.x - bounds.min.x));
    column.z += static_cast<int>((choice >> 32) % (bounds.max.z - bounds.min.z));
  } else {
    column = state_.spawns[choice % state_.spawns.size()];
  }
  const std::uint64_t within = scramble(choice);
  const Point cells = {column.x + double{unit_fraction(within)}, static_cast<double>(bounds.max.y),
                       column.z + double{unit_fraction(within << 32)}};
  const Point half_body = {0, half_height_of(state_.options.shape), 0};
  const Point from = cells * terrain_->voxel_size() + Point{0, kSpawnHeight, 0} + half_body;
  const Vec3 motion = {0, -static_cast<float>(from.y - bounds.min.y * terrain_->voxel_size()), 0};
  return {upright(state_.up, from) + terrain_->origin(), upright(state_.up, motion)};
}

Path VoxelCrowd::fall_of_body(std::size_t index) const {
  return fall_of(choose(state_, Choice::kSpawn, state_.ids[index]));
}

[[gnu::noinline]] void VoxelCrowd::place_aloft(std::size_t begin, std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) state_.bodies.position.set(i, fall_of_body(i).from);
}

[[gnu::noinline]] std::vector<VoxelEdit> VoxelCrowd::aim(
    FunctionRef<bool(double, double)> is_mine) {
  Array3<double> from;
  Array3<float> motion;
  std::vector<float> radii;
  for_each_crater(state_, [&](std::uint64_t choice) {
    const Path fall = fall_of(choice);
    if (!is_mine(fall.from.x, upright(state_.up, fall.from).z)) return;
    from.push_back(fall.from);
    motion.push_back(fall.motion);
    radii.push_back((2 + 2 * unit_fraction(choice)) * static_cast<float>(terrain_->voxel_size()));
  });
  std::vector<VoxelEdit> craters;
  if (radii.empty()) return craters;
  Hits hits(radii.size());
  parallel::cast_rays(*terrain_, {from, motion}, hits, batch_);
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (hits[i]) craters.emplace_back(SphereEdit{hits.point[i], radii[i], kAir});
  }
  return craters;
}

[[gnu::noinline]] void VoxelCrowd::spawn(std::span<const std::size_t> indices) {
  const auto resize = [&](auto&... columns) { (columns.resize(indices.size()), ...); };
  auto& [from, motion, status, t] = falls_;
  resize(from.x, from.y, from.z, motion.x, motion.y, motion.z, status, t);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const Path fall = fall_of_body(indices[i]);
    from.set(i, fall.from);
    motion.set(i, fall.motion);
  }
  parallel::cast_shapes(*terrain_, {bodies().shape}, {from, motion}, {status, t}, batch_);
  const int up = axis_of(state_.up);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::size_t index = indices[i];
    Point at = from[i];
    // Craters may have emptied the column. Then the body falls through it, and tries another.
    if (status[i] != HitStatus::kMiss) at[up] += kSpawnHeight + double{t[i]} * motion[i][up];
    turn(index);
    state_.bodies.position.set(index, at);
    state_.bodies.flags[index] = MoveFlags::kNone;
    // It is at rest until its first step, which may be the one under way.
    const Vec3 wish = upright(state_.up, Vec3{state_.wish_x[index], 0, state_.wish_z[index]});
    state_.bodies.velocity.set(index, state_.steps == 0 ? Vec3{} : wish);
  }
  if (state_.options.on_floors) move_to_floors(indices);
}

/// A body whose column has no floor with room for it stays over the top.
void VoxelCrowd::move_to_floors(std::span<const std::size_t> indices) {
  constexpr std::size_t kBodiesPerTask = 256;
  for_each_range(indices.size(), kBodiesPerTask, [&](Range range) {
    const DefaultFloatMode float_mode;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const std::uint64_t choice = choose(state_, Choice::kFloor, state_.ids[indices[i]]);
      const Path fall = {falls_.from[i], falls_.motion[i]};
      if (const auto place = choose_floor(*terrain_, bodies().shape, fall, kStairHeight, choice))
        state_.bodies.position.set(indices[i], *place);
    }
  });
}

void VoxelCrowd::turn(std::size_t index) {
  // A point drawn from a ring gives every heading the same chance, without a sine.
  for (std::uint64_t choice = choose(state_, Choice::kSteering, state_.ids[index]);;
       choice = scramble(choice)) {
    const float x = 2 * unit_fraction(choice) - 1;
    const float z = 2 * unit_fraction(choice << 32) - 1;
    const float length = std::sqrt(x * x + z * z);
    if (length < 0.1F || length > 1) continue;
    state_.wish_x[index] = x / length * kWalkSpeed;
    state_.wish_z[index] = z / length * kWalkSpeed;
    return;
  }
}

[[gnu::noinline]] void VoxelCrowd::steer(std::size_t begin, std::size_t end,
                                         FunctionRef<void(std::size_t)> on_lost) {
  const bool y_up = state_.up == UpAxis::kY;
  const double lost_below =
      scale_of(*terrain_).position_in_world(to_double(state_.bounds.min.y), axis_of(state_.up)) -
      kLostDepth;
  constexpr MoveFlags kBlocked = MoveFlags::kGrounded | MoveFlags::kWall;
  const double* height = (y_up ? bodies().position.y : bodies().position.z).data();
  const MoveFlags* flags = bodies().flags.data();
  Array3<float>& velocity = state_.bodies.velocity;
  float* const rise = (y_up ? velocity.y : velocity.z).data();
  float* const across = (y_up ? velocity.z : velocity.y).data();
  for (std::size_t i = begin; i < end; ++i) {
    if (height[i] < lost_below) on_lost(i);
  }
  if (wayfinder_) return;
  for_each_rare(
      {begin, end}, [=](std::size_t i) { return (flags[i] | kBlocked) == flags[i]; },
      [&](std::size_t i) { rise[i] = kJumpSpeed; });
  for_each_due<kStepsPerTurn>(state_, {begin, end}, [&](std::size_t i) { turn(i); });
  std::copy_n(state_.wish_x.data() + begin, end - begin, velocity.x.data() + begin);
  std::copy_n(state_.wish_z.data() + begin, end - begin, across + begin);
}

}  // namespace talus::internal
