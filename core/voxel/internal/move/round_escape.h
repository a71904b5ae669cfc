#pragma once

#include <optional>

#include "talus/core/voxel/internal/move/round_shape.h"

namespace talus::internal {

using PreciseShape = RoundShape<PreciseLanes, const TreeProbe>;

/// The shortest displacement that frees a buried round shape, among those near `guess`: a local
/// optimum. It gives up, and returns what it has reached, once that is longer than `limit`.
///
/// `guess` is a displacement at which the shape is free; or nothing, to work outward from where it
/// is. Then there is no answer if its core is in solid, or it is wedged between opposite faces.
std::optional<Point> escape_near(const PreciseShape& shape, const std::optional<Point>& guess,
                                 double limit);

}  // namespace talus::internal
