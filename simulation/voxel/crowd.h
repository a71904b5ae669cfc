#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/crowd/neighbours.h"
#include "talus/core/function_ref.h"
#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/internal/base/body_columns.h"
#include "talus/simd/isa.h"
#include "talus/simulation/crowd.h"
#include "talus/simulation/voxel/wayfinder.h"

namespace talus::internal {

struct VoxelCrowdOptions {
  /// The size of the whole crowd, however many processes hold it.
  std::size_t bodies = 100'000;
  /// In upright axes, where y is up.
  Shape shape = Box{{0.3F, 0.9F, 0.3F}};
  std::uint64_t seed = 1;
  /// Spheres, of radius 2 to 4 voxels, blown out of the surface before each step.
  int craters = 0;
  /// Bodies start on any floor of their column that has room for them, and not only on its top.
  bool on_floors = false;
  /// Bodies keep apart.
  bool separate = false;
  /// If there are any, bodies head for the nearest, and leave the crowd once they are by it.
  std::vector<Point> goals = {};
};

/// What a process must know of another's body, to keep its own clear of it.
struct BorderBody {
  Point position;
  Vec3 velocity;
  BodyId id;
};

/// All that a `VoxelCrowd` carries from step to step. With the terrain, it decides what follows.
struct VoxelCrowdState {
  VoxelCrowdOptions options;
  /// The steps taken so far.
  std::uint64_t steps = 0;
  /// That of the terrain. The cells and wishes below are in upright axes, and the bodies are not.
  UpAxis up = UpAxis::kY;
  /// Bodies and craters fall from above this box, and a body that passes below it is lost.
  CellBox bounds;
  /// The x and z of the columns that they fall in: those that were solid at the start. If there
  /// are none, as on a streamed world, they fall in any column of `bounds`.
  std::vector<Cell> spawns;

  /// The rest has a value for each body held. The ids are distinct, and in any order.
  std::vector<BodyId> ids;
  /// Their shape is that of the options, in the terrain's axes.
  VoxelBodies bodies{0, {}};
  /// The level velocity that each body wants.
  std::vector<float> wish_x;
  std::vector<float> wish_z;
};

/// Visits each `std::vector` that has a value for each body, always in the same order.
void for_each_column(MaybeConst<VoxelCrowdState> auto& state, auto&& visit) {
  visit(state.ids);
  for_each_column(state.bodies, visit);
  visit(state.wish_x);
  visit(state.wish_z);
}

/// Bodies that are spawned on terrain and roam it: they walk, turn now and then, climb steps and
/// jump at walls. One that falls off respawns. They are people in a world measured in metres,
/// whatever the size of its voxels. On a streamed world they fall within 2,048 voxels of the origin
/// along x and z, from the top of its bounds, so those should be no taller than the terrain.
///
/// A body's choices depend only on the seed, its id and the step, so an object may hold any of the
/// crowd's bodies, in any order. The work runs on the caller's oneTBB arena, with one result for
/// every thread count and instruction set. A crowd and its terrain are for one calling thread at a
/// time, and the terrain must outlive the crowd.
class VoxelCrowd {
 public:
  using Terrain = VoxelTerrainCollider;
  using Options = VoxelCrowdOptions;
  using State = VoxelCrowdState;
  using Crater = VoxelEdit;

  /// Spawns the whole crowd, in order of id. Throws `Error` if the terrain has nothing solid, or an
  /// option is out of range.
  explicit VoxelCrowd(Terrain& terrain, const Options& options = {},
                      const BatchOptions& batch = {});

  /// Starts with a shard of the crowd. `migrate` may exchange bodies with the other shards while
  /// each is still high over its column, before any terrain near it has been loaded.
  VoxelCrowd(Terrain& terrain, const Options& options, const Shard& shard,
             FunctionRef<void(State&)> migrate, const BatchOptions& batch = {});

  /// Goes on from a state, on the terrain as it was then. Throws `Error` if the state is not valid.
  static VoxelCrowd resume(Terrain& terrain, State state, const BatchOptions& batch = {});

  /// Advances a sixtieth of a second.
  void step();

  /// A step in two halves, for a crowd in shards. The first changes no voxel: it aims those of the
  /// next step's craters whose level coordinates, in world units, `is_mine` accepts. The second
  /// takes the craters of all the shards, in any order. If bodies keep apart, it calls `exchange`
  /// once they have steered, which may migrate them, and returns other shards' bodies near them.
  std::vector<Crater> aim_craters(FunctionRef<bool(double, double)> is_mine);
  using Exchange = FunctionRef<std::vector<BorderBody>()>;
  void step(std::span<const Crater> craters, Exchange exchange);
  void step(std::span<const Crater> craters);

  /// The bodies that can affect one that `is_mine` refuses.
  std::vector<BorderBody> border_bodies(FunctionRef<bool(double, double)> is_mine) const;

  /// Between steps, bodies may be added, removed or reordered, in all their columns alike.
  State& state() { return state_; }
  const State& state() const { return state_; }
  const VoxelBodies& bodies() const { return state_.bodies; }

  /// The sum of a hash of each body's id, position and velocity. It does not depend on order, and
  /// those of a crowd's shards add up to that of the whole.
  std::uint64_t checksum() const;

  /// How many bodies overlap solid voxels.
  std::size_t count_inside_solid() const;

  /// How many can reach no goal. Zero if there are no goals.
  std::size_t count_without_route() const;

 private:
  /// Paths straight down through the terrain, and what they meet. Kept so that a warm step
  /// allocates nothing.
  struct Falls {
    Array3<double> from;
    Array3<float> motion;
    std::vector<HitStatus> status;
    std::vector<float> t;
  };

  VoxelCrowd(const BatchOptions& batch, Terrain& terrain, State state);

  void find_spawns();
  Path fall_of(std::uint64_t choice) const;
  Path fall_of_body(std::size_t index) const;
  void place_aloft(std::size_t begin, std::size_t end);
  void spawn(std::span<const std::size_t> indices);
  void move_to_floors(std::span<const std::size_t> indices);
  void find_routes();
  void turn(std::size_t index);
  void steer(std::size_t begin, std::size_t end, FunctionRef<void(std::size_t)> on_lost);
  void keep_apart(std::span<const BorderBody> others);
  std::vector<Crater> aim(FunctionRef<bool(double, double)> is_mine);

  Terrain* terrain_;
  BatchOptions batch_;
  State state_;
  std::vector<std::size_t> lost_;
  Falls falls_;
  std::optional<Wayfinder> wayfinder_;
  Neighbours neighbours_;
  Array3<float> carry_;
};

}  // namespace talus::internal
