#include "talus/adapters/jolt/piece.h"

#include <utility>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include "talus/adapters/internal/piece_model.h"
#include "talus/adapters/jolt/internal/bodies.h"
#include "talus/adapters/jolt/internal/shape.h"
#include "talus/core/error.h"
#include "talus/core/voxel/internal/pieces/pieces.h"

namespace talus {
namespace internal {
namespace {

Point to_point(JPH::RVec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

JPH::RefConst<JPH::Shape> shape_of(const PieceModel& model) {
  if (model.boxes.empty()) return new JPH::EmptyShape();
  JPH::StaticCompoundShapeSettings settings;
  for (const auto& [centre, half_extents] : model.boxes) {
    settings.AddShape(to_jolt(centre), JPH::Quat::sIdentity(),
                      new JPH::BoxShape(to_jolt(half_extents), to_float(model.rounding)));
  }
  const JPH::Shape::ShapeResult boxes = settings.Create();
  if (boxes.HasError()) throw Error(boxes.GetError().c_str());
  const JPH::Vec3 offset = to_jolt(model.mass.centre) - boxes.Get()->GetCenterOfMass();
  return new JPH::OffsetCenterOfMassShape(boxes.Get(), offset);
}

JPH::MassProperties mass_of(const PieceModel& model) {
  JPH::MassProperties properties = {to_float(model.mass.mass), JPH::Mat44::sIdentity()};
  for (JPH::uint axis = 0; axis < 3; ++axis)
    properties.mInertia.SetColumn3(axis, to_jolt(model.mass.inertia[axis]));
  return properties;
}

JPH::Body& add_body(JPH::PhysicsSystem& system, const LiftedPiece& piece,
                    const JoltPieceOptions& options) {
  require_friction_and_restitution(options.friction, options.restitution);
  require_body(piece);
  const PieceModel model(piece.voxels, options.mass);
  const auto at = vector_cast<JPH::Real>(piece.pose.position);
  const auto& [x, y, z, w] = piece.pose.rotation;
  JPH::BodyCreationSettings settings(
      shape_of(model), {at.x, at.y, at.z}, JPH::Quat(x, y, z, w).Normalized(),
      options.kinematic ? JPH::EMotionType::Kinematic : JPH::EMotionType::Dynamic, options.layer);
  settings.mFriction = options.friction;
  settings.mRestitution = options.restitution;
  settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
  settings.mMassPropertiesOverride = mass_of(model);
  JPH::Body* const body = system.GetBodyInterface().CreateBody(settings);
  if (body == nullptr)
    throw Error("Jolt has no room for the piece: give PhysicsSystem::Init a larger inMaxBodies");
  system.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);
  return *body;
}

}  // namespace

struct JoltPieceState {
  JoltPieceState(JPH::PhysicsSystem& host, LiftedPiece&& piece, const JoltPieceOptions& chosen)
      : system(host),
        options(chosen),
        body(add_body(host, piece, chosen)),
        voxels(std::move(piece.voxels)) {}
  JoltPieceState(const JoltPieceState&) = delete;
  JoltPieceState& operator=(const JoltPieceState&) = delete;

  ~JoltPieceState() {
    wake_near();
    const JPH::BodyID id = body.GetID();
    system.GetBodyInterface().RemoveBody(id);
    system.GetBodyInterface().DestroyBody(id);
  }

  void wake_near() {
    JPH::AABox box = body.GetWorldSpaceBounds();
    box.ExpandBy(JPH::Vec3::sReplicate(to_float(kContactSpan)));
    wake_around(system, box);
  }

  /// Makes `part` move as the points of this body do.
  void hand_motion_to(JPH::Body& part, JPH::RVec3Arg centre) const {
    part.SetLinearVelocityClamped(
        body.GetLinearVelocity() +
        body.GetAngularVelocity().Cross(JPH::Vec3(part.GetCenterOfMassPosition() - centre)));
    part.SetAngularVelocityClamped(body.GetAngularVelocity());
  }

  JPH::PhysicsSystem& system;
  JoltPieceOptions options;
  JPH::Body& body;
  VoxelTerrainCollider voxels;
  bool empty = false;
};

}  // namespace internal

JoltPiece::JoltPiece(JPH::PhysicsSystem& system, LiftedPiece&& piece,
                     const JoltPieceOptions& options)
    : state_(std::make_unique<internal::JoltPieceState>(system, std::move(piece), options)) {}

JoltPiece::JoltPiece(JoltTerrain& ground, const Piece& piece, const JoltPieceOptions& options) {
  VoxelTerrainCollider& terrain = internal::upkeep_of(ground).terrain();
  std::vector<VoxelEdit> removal;
  *this = JoltPiece(internal::system_of(ground), internal::copy_piece(terrain, piece, removal),
                    options);
  ground.on_edit(terrain.apply(removal));
}

JoltPiece::JoltPiece(JoltPiece&& other) noexcept = default;
JoltPiece& JoltPiece::operator=(JoltPiece&& other) noexcept = default;
JoltPiece::~JoltPiece() = default;

JPH::BodyID JoltPiece::body() const { return state_->body.GetID(); }
VoxelTerrainCollider& JoltPiece::voxels() { return state_->voxels; }
const VoxelTerrainCollider& JoltPiece::voxels() const { return state_->voxels; }
bool JoltPiece::empty() const { return state_->empty; }
Point JoltPiece::to_piece(const Point& point) const { return internal::in_piece(pose(), point); }

Pose JoltPiece::pose() const {
  const JPH::Quat turn = state_->body.GetRotation();
  return {internal::to_point(state_->body.GetPosition()),
          {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}};
}

std::optional<Voxel> JoltPiece::voxel_at(JPH::RVec3Arg point) const {
  return internal::voxel_near(voxels(), to_piece(internal::to_point(point)));
}

std::vector<JoltPiece> JoltPiece::on_edit(const CellBox& changed) {
  if (changed.empty()) return {};
  internal::JoltPieceState& state = *state_;
  internal::PieceSplit split(state.voxels, pose(), changed, state.options.splitting);
  const internal::PieceModel model(split.rest, state.options.mass);
  const JPH::RefConst<JPH::Shape> shape = internal::shape_of(model);
  const JPH::RVec3 centre = state.body.GetCenterOfMassPosition();
  JoltPieceOptions debris = state.options;
  debris.kinematic = false;
  std::vector<JoltPiece> loose;
  for (LiftedPiece& piece : split.loose)
    state.hand_motion_to(loose.emplace_back(state.system, std::move(piece), debris).state_->body,
                         centre);

  if (!loose.empty()) state.voxels.restore(split.rest);
  state.empty = model.boxes.empty();
  state.wake_near();
  state.system.GetBodyInterface().SetShape(body(), shape, false, JPH::EActivation::Activate);
  state.hand_motion_to(state.body, centre);
  JPH::MotionProperties& motion = *state.body.GetMotionProperties();
  if (!state.empty) motion.SetMassProperties(motion.GetAllowedDOFs(), internal::mass_of(model));
  return loose;
}

}  // namespace talus
