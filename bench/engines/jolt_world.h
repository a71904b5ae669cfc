#pragma once

#include <map>
#include <optional>

#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystem.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "talus/adapters/jolt/piece.h"
#include "talus/bench/engines/rigid_world.h"

namespace talus::bench {

/// Call `start_jolt` before making one.
class JoltWorld final : public RigidWorld {
 public:
  static constexpr JPH::ObjectLayer kStill = 0;
  static constexpr JPH::ObjectLayer kMoving = 1;

  explicit JoltWorld(int workers = 0, JPH::uint max_bodies = 8192);

  static JPH::RefConst<JPH::Shape> shape_of(const RigidBody& body);

  void attach(VoxelTerrainCollider& terrain) override;
  void set_mesh(std::size_t key, const Mesh& mesh, BuildFor purpose) override;
  void on_edit(const CellBox& changed) override;
  void set_bodies(std::span<const RigidBody> bodies) override;
  void step(bool activate) override;
  Vec3 position(std::size_t body) const override;
  Vec3 velocity(std::size_t body) const override;
  bool is_asleep(std::size_t body) const override;

  JPH::PhysicsSystem& system() { return system_; }
  JPH::TempAllocator& scratch() { return scratch_; }
  JoltTerrain& adapter() { return adapter_.value(); }

 private:
  void remove(const JPH::BodyID& body);

  JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
  JPH::ObjectVsBroadPhaseLayerFilter every_layer_;
  JPH::ObjectLayerPairFilter every_pair_;
  JPH::PhysicsSystem system_;
  JPH::TempAllocatorImpl scratch_{1 << 25};
  std::unique_ptr<JPH::JobSystem> jobs_;
  std::optional<JoltTerrain> adapter_;
  std::map<std::size_t, JPH::BodyID> meshes_;
  JPH::BodyIDVector bodies_;
  std::map<JPH::BodyID, JoltPiece> pieces_;
};

}  // namespace talus::bench
