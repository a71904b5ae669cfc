#pragma once

#include <map>
#include <optional>
#include <vector>

#include <btBulletDynamicsCommon.h>

#include "talus/adapters/bullet/piece.h"
#include "talus/bench/engines/rigid_world.h"
#include "talus/bench/peers/bullet.h"

namespace talus::bench {

class BulletWorld final : public RigidWorld {
 public:
  BulletWorld();
  ~BulletWorld() override;

  void attach(VoxelTerrainCollider& terrain) override;
  void set_mesh(std::size_t key, const Mesh& mesh, BuildFor purpose) override;
  void on_edit(const CellBox& changed) override;
  void set_bodies(std::span<const RigidBody> bodies) override;
  void step(bool activate) override;
  Vec3 position(std::size_t body) const override;
  Vec3 velocity(std::size_t body) const override;
  bool is_asleep(std::size_t body) const override;

  btDiscreteDynamicsWorld& world() { return world_; }
  BulletTerrain& adapter() { return adapter_.value(); }

 private:
  btCollisionShape* shape_of(const RigidBody& body);
  btRigidBody& add(const RigidBody& body);

  template <class Kind, class... Arguments>
  Kind* own(const Arguments&... arguments) {
    return static_cast<Kind*>(shapes_.emplace_back(std::make_unique<Kind>(arguments...)).get());
  }

  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
  std::optional<BulletTerrain> adapter_;
  std::map<std::size_t, std::unique_ptr<BulletMesh>> meshes_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> owned_;
  std::vector<BulletPiece> pieces_;
  std::vector<btRigidBody*> bodies_;
};

}  // namespace talus::bench
