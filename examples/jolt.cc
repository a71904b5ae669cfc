// Drops crates on voxel terrain in Jolt, blasts a crater under them, and says where they settle.

#include <cstdio>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/RegisterTypes.h>

#include "talus/adapters/jolt/terrain.h"

int main() {
  // Jolt's usual set-up, with one layer in which everything collides.
  JPH::RegisterDefaultAllocator();
  JPH::Factory factory;
  JPH::Factory::sInstance = &factory;
  JPH::RegisterTypes();
  JPH::TempAllocatorImpl scratch(1 << 24);
  JPH::JobSystemThreadPool jobs(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, 1);
  JPH::BroadPhaseLayerInterfaceTable layers(1, 1);
  layers.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
  const JPH::ObjectVsBroadPhaseLayerFilter every_layer;
  const JPH::ObjectLayerPairFilter every_pair;
  JPH::PhysicsSystem system;
  system.Init(1024, 0, 1024, 1024, layers, every_layer, every_pair);
  JPH::BodyInterface& bodies = system.GetBodyInterface();

  talus::VoxelTerrainCollider terrain{talus::VoxelOctree()};
  terrain.fill_box({{-64, -16, -64}, {64, 0, 64}}, 1);
  talus::JoltTerrain ground(terrain, system);

  std::vector<JPH::BodyID> crates;
  for (const float x : {-7.5F, -2.5F, 0.5F, 2.5F, 7.5F}) {
    const JPH::BodyCreationSettings crate(new JPH::BoxShape({0.4F, 0.4F, 0.4F}), {x, 3, 0.5F},
                                          JPH::Quat::sIdentity(), JPH::EMotionType::Dynamic, 0);
    crates.push_back(bodies.CreateAndAddBody(crate, JPH::EActivation::Activate));
  }

  const auto settle = [&](const char* heading) {
    for (int frame = 0; frame < 300; ++frame) {
      ground.activate_regions();
      system.Update(1.0F / 60, 1, &scratch, &jobs);
    }
    std::puts(heading);
    for (const JPH::BodyID& crate : crates) {
      const JPH::RVec3 at = bodies.GetPosition(crate);
      std::printf("  crate at (%.1f, %.1f, %.1f)\n", at.GetX(), at.GetY(), at.GetZ());
    }
  };
  settle("On the ground:");
  ground.on_edit(terrain.fill_sphere({0, 0, 0}, 5, talus::kAir));
  settle("After the blast:");
}
