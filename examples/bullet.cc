// Drops crates on voxel terrain in Bullet, blasts a crater under them, and says where they settle.

#include <cstdio>
#include <deque>

#include <btBulletDynamicsCommon.h>

#include "talus/adapters/bullet/terrain.h"

int main() {
  // Bullet's usual set-up.
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);

  talus::VoxelTerrainCollider terrain{talus::VoxelOctree()};
  terrain.fill_box({{-64, -16, -64}, {64, 0, 64}}, 1);
  talus::BulletTerrain ground(terrain, world);

  btBoxShape box({0.4F, 0.4F, 0.4F});
  btRigidBody::btRigidBodyConstructionInfo info(1, nullptr, &box);
  box.calculateLocalInertia(info.m_mass, info.m_localInertia);
  std::deque<btRigidBody> crates;
  for (const float x : {-7.5F, -2.5F, 0.5F, 2.5F, 7.5F}) {
    info.m_startWorldTransform.setOrigin({x, 3, 0.5F});
    world.addRigidBody(&crates.emplace_back(info));
  }

  const auto settle = [&](const char* heading) {
    for (int frame = 0; frame < 300; ++frame) {
      ground.activate_regions();
      world.stepSimulation(1.0F / 60, 0);
    }
    std::puts(heading);
    for (const btRigidBody& crate : crates) {
      const btVector3 at = crate.getCenterOfMassPosition();
      std::printf("  crate at (%.1f, %.1f, %.1f)\n", at.x(), at.y(), at.z());
    }
  };
  settle("On the ground:");
  ground.on_edit(terrain.fill_sphere({0, 0, 0}, 5, talus::kAir));
  settle("After the blast:");

  for (btRigidBody& crate : crates) world.removeRigidBody(&crate);
}
