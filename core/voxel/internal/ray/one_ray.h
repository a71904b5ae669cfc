#pragma once

#include "talus/core/voxel/internal/probe/hit_rule.h"
#include "talus/core/voxel/internal/probe/targets.h"

namespace talus::internal {

/// Marks a bad ray where `cast_ray` throws. The caller holds a `DefaultFloatMode`.
PlainHit cast_one_ray(const TerrainView& terrain, const Path& ray);
PlainHit cast_one_ray(const TerrainView& terrain, const Targets& targets, const Path& ray);

}  // namespace talus::internal
