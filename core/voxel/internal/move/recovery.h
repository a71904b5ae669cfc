#pragma once

#include <optional>

#include "talus/core/voxel/internal/move/shape_input.h"
#include "talus/core/voxel/internal/probe/tree_probe.h"

namespace talus::internal {

/// The shortest displacement, up to `reach` voxels, that frees a buried shape. Of equal ones, the
/// highest. It is exact for a box. A round shape searches from where it is, and from the
/// nearest places where its bounds would fit, so it can miss a pocket that only a round shape fits.
std::optional<Point> recover(const TreeProbe& probe, const ShapeInput<PlainLanes>& shape,
                             double reach);

}  // namespace talus::internal
