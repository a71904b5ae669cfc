#include "talus/adapters/bullet/piece.h"

#include <utility>

#include "talus/adapters/bullet/internal/bodies.h"
#include "talus/adapters/bullet/internal/shape.h"
#include "talus/adapters/internal/piece_model.h"
#include "talus/core/error.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/pieces/pieces.h"

namespace talus {
namespace internal {
namespace {

/// A piece's boxes and mass, about the frame that Bullet wants its body in.
struct Compound {
  Compound(const VoxelTerrainCollider& voxels, const BulletPieceOptions& options) {
    const PieceModel model(voxels, options.mass);
    if (!options.kinematic && !model.boxes.empty()) {
      mass = static_cast<btScalar>(model.mass.mass);
      // Bullet's threshold is not relative to a small tensor.
      const auto row = [&](int axis) {
        return to_bullet(model.mass.inertia[axis] * (1 / model.mass.inertia[0].x));
      };
      btMatrix3x3 tensor(row(0), row(1), row(2));
      tensor.diagonalize(frame.getBasis(), 1e-6F, 30);
      inertia = btVector3(tensor[0][0], tensor[1][1], tensor[2][2]) *
                static_cast<btScalar>(model.mass.inertia[0].x);
      frame.setOrigin(to_bullet(model.mass.centre));
    }
    for (const auto& [centre, half_extents] : model.boxes) {
      btBoxShape& box = *boxes.emplace_back(std::make_unique<btBoxShape>(to_bullet(half_extents)));
      box.setMargin(static_cast<btScalar>(model.rounding));
      shape.addChildShape(
          frame.inverseTimes(btTransform(btMatrix3x3::getIdentity(), to_bullet(centre))), &box);
    }
    // With no child, its bounds would be inside out.
    if (boxes.empty()) shape.addChildShape(frame, &nothing);
  }

  /// The body's, in the piece's own world units.
  btTransform frame = btTransform::getIdentity();
  btScalar mass = 1;
  btVector3 inertia = {1, 1, 1};
  std::vector<std::unique_ptr<btBoxShape>> boxes;
  btEmptyShape nothing;
  btCompoundShape shape;
};

std::unique_ptr<Compound> checked_compound(const LiftedPiece& piece,
                                           const BulletPieceOptions& options) {
  require_friction_and_restitution(options.friction, options.restitution);
  require_body(piece);
  return std::make_unique<Compound>(piece.voxels, options);
}

}  // namespace

struct BulletPieceState {
  BulletPieceState(btDynamicsWorld& host, LiftedPiece&& piece, const BulletPieceOptions& chosen)
      : world(host),
        options(chosen),
        compound(checked_compound(piece, chosen)),
        voxels(std::move(piece.voxels)) {
    const auto& [x, y, z, w] = piece.pose.rotation;
    body.setFriction(options.friction);
    body.setRestitution(options.restitution);
    body.setCollisionFlags(options.kinematic ? btCollisionObject::CF_KINEMATIC_OBJECT : 0);
    if (options.kinematic) body.setActivationState(DISABLE_DEACTIVATION);
    fit_body(btTransform(btQuaternion(x, y, z, w).normalized(), to_bullet(piece.pose.position)));
    using Proxy = btBroadphaseProxy;
    const int group = options.kinematic ? Proxy::StaticFilter : Proxy::DefaultFilter;
    const int mask = Proxy::AllFilter ^ (options.kinematic ? Proxy::StaticFilter : 0);
    world.addRigidBody(&body, options.collision_group.value_or(group),
                       options.collision_mask.value_or(mask));
  }
  BulletPieceState(const BulletPieceState&) = delete;
  BulletPieceState& operator=(const BulletPieceState&) = delete;

  ~BulletPieceState() {
    wake_near();
    world.removeRigidBody(&body);
  }

  btTransform placement() const { return body.getWorldTransform() * compound->frame.inverse(); }

  void fit_body(const btTransform& piece) {
    body.setCollisionShape(&compound->shape);
    if (!options.kinematic) body.setMassProps(compound->mass, compound->inertia);
    body.setWorldTransform(piece * compound->frame);
    body.setCenterOfMassTransform(piece * compound->frame);
  }

  void wake_near() {
    const btBroadphaseProxy& proxy = *body.getBroadphaseHandle();
    wake_around(world, body,
                grow({from_bullet(proxy.m_aabbMin), from_bullet(proxy.m_aabbMax)}, kContactSpan));
  }

  /// Makes `part` move as the points of this body do.
  void hand_motion_to(btRigidBody& part, const btVector3& centre) const {
    part.setLinearVelocity(body.getVelocityInLocalPoint(part.getCenterOfMassPosition() - centre));
    part.setAngularVelocity(body.getAngularVelocity());
  }

  btDynamicsWorld& world;
  BulletPieceOptions options;
  std::unique_ptr<Compound> compound;
  VoxelTerrainCollider voxels;
  btRigidBody body{0, nullptr, &compound->shape};
};

}  // namespace internal

BulletPiece::BulletPiece(btDynamicsWorld& world, LiftedPiece&& piece,
                         const BulletPieceOptions& options)
    : state_(std::make_unique<internal::BulletPieceState>(world, std::move(piece), options)) {}

BulletPiece::BulletPiece(BulletTerrain& ground, const Piece& piece,
                         const BulletPieceOptions& options) {
  auto* const world = dynamic_cast<btDynamicsWorld*>(&internal::world_of(ground));
  if (world == nullptr) throw Error("a piece needs the terrain to be in a btDynamicsWorld");
  VoxelTerrainCollider& terrain = internal::upkeep_of(ground).terrain();
  std::vector<VoxelEdit> removal;
  *this = BulletPiece(*world, internal::copy_piece(terrain, piece, removal), options);
  ground.on_edit(terrain.apply(removal));
}

BulletPiece::BulletPiece(BulletPiece&& other) noexcept = default;
BulletPiece& BulletPiece::operator=(BulletPiece&& other) noexcept = default;
BulletPiece::~BulletPiece() = default;

btRigidBody& BulletPiece::body() { return state_->body; }
const btRigidBody& BulletPiece::body() const { return state_->body; }
VoxelTerrainCollider& BulletPiece::voxels() { return state_->voxels; }
const VoxelTerrainCollider& BulletPiece::voxels() const { return state_->voxels; }
bool BulletPiece::empty() const { return state_->compound->boxes.empty(); }
Point BulletPiece::to_piece(const Point& point) const { return internal::in_piece(pose(), point); }

Pose BulletPiece::pose() const {
  const btTransform placement = state_->placement();
  const btQuaternion turn = placement.getRotation();
  const auto part = [&](int index) { return static_cast<float>(turn[index]); };
  return {internal::from_bullet(placement.getOrigin()), {part(0), part(1), part(2), part(3)}};
}

std::optional<Voxel> BulletPiece::voxel_at(const btVector3& point) const {
  return internal::voxel_near(voxels(), to_piece(internal::from_bullet(point)));
}

std::vector<BulletPiece> BulletPiece::on_edit(const CellBox& changed) {
  if (changed.empty()) return {};
  internal::BulletPieceState& state = *state_;
  internal::PieceSplit split(state.voxels, pose(), changed, state.options.splitting);
  auto compound = std::make_unique<internal::Compound>(split.rest, state.options);
  const btTransform placement = state.placement();
  const btVector3 centre = state.body.getCenterOfMassPosition();
  BulletPieceOptions debris = state.options;
  debris.kinematic = false;
  std::vector<BulletPiece> loose;
  for (LiftedPiece& piece : split.loose)
    state.hand_motion_to(loose.emplace_back(state.world, std::move(piece), debris).body(), centre);

  if (!loose.empty()) state.voxels.restore(split.rest);
  state.wake_near();
  // Its pairs refer to the old boxes.
  state.world.getPairCache()->cleanProxyFromPairs(state.body.getBroadphaseHandle(),
                                                  state.world.getDispatcher());
  state.compound.swap(compound);
  state.fit_body(placement);
  state.hand_motion_to(state.body, centre);
  state.world.updateSingleAabb(&state.body);
  return loose;
}

}  // namespace talus
