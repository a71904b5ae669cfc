#include "talus/adapters/jolt/terrain.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <type_traits>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/BodyCreationSettings.h>

#include "talus/adapters/jolt/internal/bodies.h"
#include "talus/adapters/jolt/internal/shape.h"
#include "talus/core/error.h"
#include "talus/core/internal/access.h"

namespace talus {
namespace internal {
namespace {

/// Visits the windows in which `cells` may hold solid, until `visit` returns false. Returns whether
/// it reached the end. Halving passes over the empty space between far-flung islands.
bool for_each_window(const Surface& surface, const CellBox& cells,
                     FunctionRef<bool(const CellBox& window)> visit) {
  if (!surface.may_have_solid(cells)) return true;
  const CellBox first = JoltShape::window_of(cells.min, surface.scale().up);
  const CellBox middle = JoltShape::window_of(
      vector_cast<std::int32_t>(vector_cast<double>(cells.min + cells.max) * 0.5),
      surface.scale().up);
  int axis = 0;
  while (axis < 3 && cells.max[axis] <= first.max[axis]) ++axis;
  if (axis == 3) return visit(first);
  CellBox low = cells;
  CellBox high = cells;
  low.max[axis] = high.min[axis] = std::max(first.max[axis], middle.min[axis]);
  return for_each_window(surface, low, visit) && for_each_window(surface, high, visit);
}

}  // namespace

/// The terrain's bodies, one for each window.
class JoltState {
 public:
  JoltState(VoxelTerrainCollider& terrain, JPH::PhysicsSystem& system,
            const JoltTerrainOptions& options)
      : upkeep_(terrain, options.margin_voxels, {"Jolt", std::is_same_v<JPH::Real, float>}),
        system_(system),
        options_(options) {}
  JoltState(const JoltState&) = delete;
  JoltState& operator=(const JoltState&) = delete;

  ~JoltState() {
    if (bodies_.empty()) return;
    const int count = static_cast<int>(bodies_.size());
    system_.GetBodyInterface().RemoveBodies(bodies_.data(), count);
    system_.GetBodyInterface().DestroyBodies(bodies_.data(), count);
  }

  Upkeep& upkeep() { return upkeep_; }
  JPH::PhysicsSystem& system() { return system_; }
  JPH::EShapeSubType sub_type() const { return options_.sub_type; }
  std::span<const JPH::BodyID> bodies() const { return bodies_; }

  /// Null unless `body` is one of them.
  const JoltShape* shape_of(const JPH::BodyID& body) const {
    const auto found = shapes_.find(body);
    return found == shapes_.end() ? nullptr : found->second.GetPtr();
  }

  /// Adds the bodies that `cells` lack. Throws `Error` if Jolt has no room for them all.
  void cover(const CellBox& cells) {
    const std::size_t old_count = bodies_.size();
    const bool had_room = for_each_window(upkeep_.surface(), cells,
                                          [&](const CellBox& window) { return create(window); });
    // Added one by one, many bodies make Jolt's broad phase a chain until its next step.
    if (std::vector<JPH::BodyID> added(bodies_.begin() + old_count, bodies_.end());
        !added.empty()) {
      JPH::BodyInterface& bodies = system_.GetBodyInterface();
      const int count = static_cast<int>(added.size());
      bodies.AddBodiesFinalize(added.data(), count, bodies.AddBodiesPrepare(added.data(), count),
                               JPH::EActivation::DontActivate);
    }
    if (!had_room) {
      throw Error(
          "Jolt has no room for the terrain's bodies: give PhysicsSystem::Init a larger "
          "inMaxBodies");
    }
  }

 private:
  /// Makes a window's body, unless it has one. Returns false if Jolt has no room.
  bool create(const CellBox& window) {
    const std::tuple corner = {window.min.x, window.min.y, window.min.z};
    if (corners_.contains(corner)) return true;
    const JPH::RefConst<JoltShape> shape =
        new JoltShape(upkeep_.surface().within(window), options_);
    JPH::BodyCreationSettings settings(shape.GetPtr(), shape->position(), JPH::Quat::sIdentity(),
                                       JPH::EMotionType::Static, options_.layer);
    settings.mFriction = options_.friction;
    settings.mRestitution = options_.restitution;
    const JPH::Body* const body = system_.GetBodyInterface().CreateBody(settings);
    if (body == nullptr) return false;
    bodies_.push_back(body->GetID());
    shapes_.emplace(body->GetID(), shape);
    corners_.insert(corner);
    return true;
  }

  Upkeep upkeep_;
  JPH::PhysicsSystem& system_;
  JoltTerrainOptions options_;
  std::vector<JPH::BodyID> bodies_;
  std::map<JPH::BodyID, JPH::RefConst<JoltShape>> shapes_;
  std::set<std::tuple<int, int, int>> corners_;
};

JPH::PhysicsSystem& system_of(JoltTerrain& ground) { return state_of(ground).system(); }
const Upkeep& upkeep_of(JoltTerrain& ground) { return state_of(ground).upkeep(); }

}  // namespace internal

JoltTerrain::JoltTerrain(VoxelTerrainCollider& terrain, JPH::PhysicsSystem& system,
                         const JoltTerrainOptions& options)
    : state_(std::make_unique<internal::JoltState>(terrain, system, options)) {
  internal::require_friction_and_restitution(options.friction, options.restitution);
  if (options.sub_type < JPH::EShapeSubType::User1 ||
      options.sub_type > JPH::EShapeSubType::User8) {
    throw Error("sub_type must be from User1 to User8");
  }
  internal::JoltShape::register_pairs(options.sub_type);
  state_->cover(state_->upkeep().surface().solid_bounds());
}

JoltTerrain::~JoltTerrain() = default;

std::span<const JPH::BodyID> JoltTerrain::bodies() const { return state_->bodies(); }

void JoltTerrain::activate_regions(std::span<const Aabb> others) {
  const JPH::PhysicsSystem& system = state_->system();
  state_->upkeep().activate_regions(others, [&](std::vector<Aabb>& boxes) {
    for (const JPH::EBodyType type : {JPH::EBodyType::RigidBody, JPH::EBodyType::SoftBody}) {
      for (const JPH::BodyID& id :
           std::span(system.GetActiveBodiesUnsafe(type), system.GetNumActiveBodies(type))) {
        const JPH::Body& body = *system.GetBodyLockInterfaceNoLock().TryGetBody(id);
        if (body.GetShape()->GetSubType() == state_->sub_type()) throw Error(internal::kCannotMove);
        boxes.push_back(internal::from_jolt(body.GetWorldSpaceBounds()));
      }
    }
  });
}

void JoltTerrain::on_edit(const CellBox& changed) {
  if (changed.empty()) return;
  const Aabb disturbed = state_->upkeep().disturbed_by(changed);
  internal::wake_around(state_->system(),
                        {internal::to_jolt(disturbed.min), internal::to_jolt(disturbed.max)});
  state_->upkeep().require_in_range(changed);
  state_->cover(changed);
}

std::optional<Voxel> JoltTerrain::voxel_at(const JPH::BodyID& body, const JPH::SubShapeID& part,
                                           JPH::RVec3Arg point) const {
  const internal::JoltShape* const shape = state_->shape_of(body);
  if (shape == nullptr || part.IsEmpty()) return std::nullopt;
  const internal::JoltShape::Part named = shape->part_of(part);
  const Cell cell = shape->surface().cell_under(
      named.cell, named.direction,
      Point{point.GetX(), point.GetY(), point.GetZ()} - shape->surface().origin());
  return Voxel{cell, shape->surface().material_at(cell)};
}

}  // namespace talus
