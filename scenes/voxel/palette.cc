#include "talus/scenes/voxel/internal/materials.h"
#include "talus/scenes/voxel/worlds.h"

namespace talus {

Palette scene_palette() {
  Palette palette;
  palette.fill({160, 160, 160});
  palette[internal::kStone] = {142, 138, 134};
  palette[internal::kSlate] = {108, 108, 116};
  palette[internal::kSandstone] = {172, 146, 116};
  palette[internal::kSoil] = {128, 94, 62};
  palette[internal::kSand] = {214, 192, 136};
  palette[internal::kMeadow] = {134, 172, 66};
  palette[internal::kGrass] = {94, 150, 58};
  palette[internal::kHeath] = {66, 118, 62};
  palette[internal::kSnow] = {240, 244, 250};
  palette[internal::kPlaster] = {230, 218, 194};
  palette[internal::kTimber] = {136, 92, 54};
  palette[internal::kRoofTile] = {180, 76, 54};
  return palette;
}

}  // namespace talus
