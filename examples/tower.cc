// Cuts a tower down in Bullet, lets it topple and settle, and draws it in tower.gif.

#include <cmath>
#include <cstdio>
#include <vector>

#include <btBulletDynamicsCommon.h>

#include "talus/adapters/bullet/piece.h"
#include "talus/adapters/gif/animation.h"
#include "talus/talus.h"

namespace {

/// On voxels of 0.25 m: a lawn, and a hollow tower of 12 m in bands of brick and stone.
talus::VoxelTerrainCollider make_tower() {
  talus::VoxelTerrainCollider terrain(talus::VoxelOctree(), {.voxel_size = 0.25});
  terrain.fill_box({{-20, -4, -24}, {76, 0, 24}}, 1);
  for (int y = 0; y < 48; y += 6) {
    terrain.fill_box({{-6, y, -6}, {6, y + 5, 6}}, 2);
    terrain.fill_box({{-6, y + 5, -6}, {6, y + 6, 6}}, 3);
    terrain.fill_box({{-1, y + 1, -6}, {1, y + 4, 6}}, talus::kAir);
  }
  terrain.fill_box({{-4, 0, -4}, {4, 48, 4}}, talus::kAir);
  return terrain;
}

}  // namespace

int main() {
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);

  talus::VoxelTerrainCollider terrain = make_tower();
  talus::BulletTerrain ground(terrain, world);
  std::vector<talus::BulletPiece> pieces;
  const auto cut = [&](const talus::CellBox& cells) {
    const talus::CellBox changed = terrain.fill_box(cells, talus::kAir);
    ground.on_edit(changed);
    for (const talus::Piece& piece :
         talus::find_pieces_around(terrain, changed, {.anchors = {1}})) {
      std::printf("A piece of %d voxels breaks off.\n", static_cast<int>(piece.voxels));
      pieces.emplace_back(ground, piece);
    }
  };

  talus::Palette palette = {};
  palette[1] = {104, 150, 72};
  palette[2] = {176, 92, 64};
  palette[3] = {214, 204, 182};
  talus::Animation film("tower.gif", 8.0 / 60);
  for (int frame = 0; frame < 480; ++frame) {
    // As one fells a tree: a wide notch on one side, and then a thin cut through the rest.
    if (frame == 20) cut({{-4, 1, -6}, {6, 12, 6}});
    if (frame == 50) cut({{-6, 11, -6}, {-4, 12, 6}});
    if (frame == 360) {
      talus::BulletPiece& tower = pieces.front();
      for (auto& part :
           tower.on_edit(tower.voxels().fill_box({{0, 16, 0}, {12, 18, 12}}, talus::kAir)))
        pieces.push_back(std::move(part));
    }
    ground.activate_regions();
    world.stepSimulation(1.0F / 60, 0);
    if (frame % 8 != 0) continue;
    talus::VoxelTerrainCollider shown = terrain.fork();
    for (const talus::BulletPiece& piece : pieces)
      talus::stamp(shown, piece.voxels(), piece.pose());
    film.add(talus::render(shown, palette,
                           {.width = 400,
                            .height = 240,
                            .samples = 2,
                            .eye = talus::Point{14, 13, 34},
                            .target = talus::Point{6, 4, 0}}));
  }
  film.finish();

  // What has come to rest can be terrain again.
  for (const talus::BulletPiece& piece : pieces) {
    const talus::CellBox cells = talus::stamp(terrain, piece.voxels(), piece.pose());
    std::printf("It lies %.1f m high.\n", cells.max.y * terrain.voxel_size());
    ground.on_edit(cells);
  }
}
