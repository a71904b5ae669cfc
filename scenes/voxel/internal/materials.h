#pragma once

#include "talus/core/material.h"

namespace talus::internal {

/// What the built-in worlds are made of.
enum SceneMaterial : Material {
  kStone = 1,
  kSlate,
  kSandstone,
  kSoil,
  kSand,
  kMeadow,
  kGrass,
  kHeath,
  kSnow,
  kPlaster,
  kTimber,
  kRoofTile,
};

}  // namespace talus::internal
