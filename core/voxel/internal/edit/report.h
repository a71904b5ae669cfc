#pragma once

#include "talus/core/voxel/edit.h"

namespace talus::internal {

/// Gives a report that was gathered piece by piece its stated order, with nothing in it twice.
void sort_and_merge(EditReport& report);

}  // namespace talus::internal
