#pragma once

#include <optional>

#include "talus/core/material_set.h"

namespace talus {

struct QueryOptions {
  /// The only materials that the query meets, solid or not. Air is never met. By default it meets
  /// the solid ones.
  std::optional<MaterialSet> materials = {};
};

}  // namespace talus
