#include "talus/bench/peers/jolt.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "talus/bench/peers/jolt_vector.h"
#include "talus/core/error.h"

namespace talus::bench {
namespace {

JoltShape share(const JPH::Shape* shape) {
  shape->AddRef();
  return {shape, [](const JPH::Shape* held) { held->Release(); }};
}

JPH::Mat44 transform_of(const Pose& pose) {
  const auto& [x, y, z, w] = pose.rotation;
  return JPH::Mat44::sRotationTranslation({x, y, z, w}, wide(vector_cast<float>(pose.position)));
}

[[gnu::always_inline]] inline PeerHit sweep(const JPH::Shape& moving, const JPH::Mat44& start,
                                            const Vec3& motion, bool shrunken,
                                            const JPH::Shape& terrain) {
  const JPH::Vec3 unscaled = JPH::Vec3::sOne();
  JPH::ShapeCastSettings settings;
  settings.mUseShrunkenShapeAndConvexRadius = shrunken;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> closest;
  JPH::CollisionDispatch::sCastShapeVsShapeLocalSpace({&moving, unscaled, start, wide(motion)},
                                                      settings, &terrain, unscaled, {},
                                                      JPH::Mat44::sIdentity(), {}, {}, closest);
  if (!closest.HadHit()) return {};
  return {true, closest.mHit.mFraction, narrow(closest.mHit.mContactPointOn2),
          narrow(-closest.mHit.mPenetrationAxis)};
}

}  // namespace

void start_jolt() {
  if (JPH::Factory::sInstance != nullptr) return;
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory();
  JPH::RegisterTypes();
}

JoltShape to_jolt(const Shape& shape, float box_radius) {
  start_jolt();
  if (shape.radius == 0) return share(new JPH::BoxShape(wide(shape.half_extents), box_radius));
  if (shape.half_extents.y == 0) return share(new JPH::SphereShape(shape.radius));
  return share(new JPH::CapsuleShape(shape.half_extents.y, shape.radius));
}

JoltMesh::JoltMesh(const Mesh& mesh, BuildFor purpose) {
  start_jolt();
  JPH::MeshShapeSettings settings;
  if (purpose == BuildFor::kBuildSpeed) {
    settings.mBuildQuality = JPH::MeshShapeSettings::EBuildQuality::FavorBuildSpeed;
    settings.mActiveEdgeCosThresholdAngle = -1;  // Skips the search for shared edges.
  }
  // Shared vertices make the shape smaller, and let Jolt tell seams from real edges.
  std::map<std::tuple<float, float, float>, JPH::uint32> known;
  const auto index_of = [&](const Vec3& vertex) {
    const auto next = static_cast<JPH::uint32>(settings.mTriangleVertices.size());
    if (purpose == BuildFor::kQueries) {
      const auto [entry, added] = known.try_emplace({vertex.x, vertex.y, vertex.z}, next);
      if (!added) return entry->second;
    }
    settings.mTriangleVertices.emplace_back(vertex.x, vertex.y, vertex.z);
    return next;
  };
  settings.mTriangleVertices.reserve(4 * mesh.size());
  settings.mIndexedTriangles.reserve(2 * mesh.size());
  for (const Quad& quad : mesh) {
    const std::array index = {index_of(quad[0]), index_of(quad[1]), index_of(quad[2]),
                              index_of(quad[3])};
    settings.mIndexedTriangles.emplace_back(index[0], index[1], index[2], 0);
    settings.mIndexedTriangles.emplace_back(index[0], index[2], index[3], 0);
  }
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) throw Error(std::string("Jolt: ") + result.GetError().c_str());
  shape_ = share(result.Get().GetPtr());
}

PeerHit JoltMesh::cast_ray(const PeerPath& ray) const {
  JPH::RayCastResult result;
  if (!shape_->CastRay({wide(ray.from), wide(ray.motion)}, {}, result)) return {};
  const Vec3 point = ray.from + ray.motion * result.mFraction;
  return {true, result.mFraction, point,
          narrow(shape_->GetSurfaceNormal(result.mSubShapeID2, wide(point)))};
}

void JoltMesh::cast_shapes(const Shape& shape, bool shrunken, std::span<const PeerPath> paths,
                           std::span<PeerHit> hits) const {
  const JoltShape moving = to_jolt(shape);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    hits[i] = sweep(*moving, JPH::Mat44::sTranslation(wide(paths[i].from)), paths[i].motion,
                    shrunken, *shape_);
  }
}

void JoltMesh::cast_turned(const Box& box, const PoseBatch& poses,
                           const Columns3<const float>& motion, std::span<PeerHit> hits) const {
  const JoltShape moving = to_jolt(box);
  for (std::size_t i = 0; i < poses.size(); ++i) {
    hits[i] = sweep(*moving, transform_of(poses[i]), motion[i], false, *shape_);
  }
}

void JoltMesh::overlap_turned(const Box& box, const PoseBatch& poses,
                              std::span<PeerHit> hits) const {
  const JoltShape body = to_jolt(box);
  const JPH::Vec3 unscaled = JPH::Vec3::sOne();
  JPH::CollideShapeSettings settings;
  settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
  settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> any;
    JPH::CollisionDispatch::sCollideShapeVsShape(body.get(), shape_.get(), unscaled, unscaled,
                                                 transform_of(poses[i]), JPH::Mat44::sIdentity(),
                                                 {}, {}, settings, any);
    hits[i].hit = any.HadHit();
  }
}

void JoltMesh::collide_shapes(const Shape& shape, std::span<const PeerPath> places,
                              std::span<float> depths) const {
  const JoltShape body = to_jolt(shape);
  const JPH::Vec3 unscaled = JPH::Vec3::sOne();
  const JPH::CollideShapeSettings settings;
  JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> all;
  for (std::size_t i = 0; i < places.size(); ++i) {
    all.Reset();
    JPH::CollisionDispatch::sCollideShapeVsShape(body.get(), shape_.get(), unscaled, unscaled,
                                                 JPH::Mat44::sTranslation(wide(places[i].from)),
                                                 JPH::Mat44::sIdentity(), {}, {}, settings, all);
    depths[i] = 0;
    for (const auto& hit : all.mHits) depths[i] = std::max(depths[i], hit.mPenetrationDepth);
  }
}

std::size_t JoltMesh::memory_bytes() const { return shape_->GetStats().mSizeBytes; }

struct JoltWalkers::State {
  // One layer, and filters that pass everything.
  JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
  JPH::ObjectVsBroadPhaseLayerFilter broad_phase_filter;
  JPH::ObjectLayerPairFilter pair_filter;
  JPH::PhysicsSystem system;
  JPH::TempAllocatorImpl scratch{1 << 22};
  std::vector<JPH::Ref<JPH::CharacterVirtual>> characters;
};

JoltWalkers::JoltWalkers(const JoltMesh& terrain, const Shape& shape,
                         std::span<const PeerPath> starts)
    : state_(std::make_unique<State>()) {
  state_->layers.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
  state_->system.Init(1, 0, 16, 16, state_->layers, state_->broad_phase_filter,
                      state_->pair_filter);
  state_->system.GetBodyInterface().CreateAndAddBody(
      {terrain.shape().get(), JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static,
       0},
      JPH::EActivation::DontActivate);
  state_->system.OptimizeBroadPhase();

  const JoltShape body = to_jolt(shape, JPH::cDefaultConvexRadius);
  for (const PeerPath& start : starts) {
    JPH::CharacterVirtualSettings settings;
    settings.mShape = body.get();
    settings.mBackFaceMode = JPH::EBackFaceMode::IgnoreBackFaces;
    state_->characters.emplace_back(new JPH::CharacterVirtual(
        &settings, wide(start.from), JPH::Quat::sIdentity(), &state_->system));
  }
}

JoltWalkers::~JoltWalkers() = default;

void JoltWalkers::step(std::span<const PeerPath> wishes, float sign, float dt, const Vec3& gravity,
                       float step_height) {
  // Talus's walkers do not snap down steps, so neither do these.
  const JPH::CharacterVirtual::ExtendedUpdateSettings settings = {
      .mStickToFloorStepDown = JPH::Vec3::sZero(), .mWalkStairsStepUp = {0, step_height, 0}};
  for (std::size_t i = 0; i < wishes.size(); ++i) {
    JPH::CharacterVirtual& character = *state_->characters[i];
    const float fall = is_grounded(i) ? 0 : character.GetLinearVelocity().GetY();
    character.SetLinearVelocity(wide(wishes[i].motion * sign + Vec3{0, fall, 0} + gravity * dt));
    character.ExtendedUpdate(dt, wide(gravity), settings, {}, {}, {}, {}, state_->scratch);
  }
}

Point JoltWalkers::centre(std::size_t index) const {
  return vector_cast<double>(narrow(state_->characters[index]->GetCenterOfMassPosition()));
}

bool JoltWalkers::is_grounded(std::size_t index) const {
  return state_->characters[index]->GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
}

}  // namespace talus::bench
