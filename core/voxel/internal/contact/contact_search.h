// Runs the rules of contact_rule.h over the face cache, with any kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/core/internal/columns.h"
#include "talus/core/voxel/contacts.h"
#include "talus/core/voxel/internal/contact/contact_rule.h"
#include "talus/core/voxel/internal/contact/manifold.h"
#include "talus/core/voxel/internal/faces/terrain_faces.h"

namespace talus::internal {

struct ContactQuery {
  const TerrainFaces& faces;
  const ShapeBatch& shapes;
  Columns3<const double> at;
  ContactOptions options;
  /// As in `TerrainView`.
  CellBox* wanted = nullptr;
};

/// Throws `Error` unless the columns fit together and the options are in range.
void check_query(const ContactQuery& query);

/// Throws `Error` if it is out of range.
float margin_in_voxels(const ContactOptions& options, const VoxelScale& scale);

/// Which of a shape's penetrations a search keeps. One is enough to show an overlap.
enum class Keep : std::uint8_t { kAll, kFirst };

/// Is given an item's index, `kComplete` or the reason that it has no answer, its shape, and what
/// it penetrates.
using PenetrationVisitor =
    FunctionRef<void(std::size_t, ListStatus, const PlacedShape&, std::vector<Penetration>&)>;

/// Calls `visit`, which must not search, for some items of a query that has been checked.
void find_penetrations(const ContactKernels& kernels, const ContactQuery& query, Range range,
                       Keep keep, PenetrationVisitor visit);

}  // namespace talus::internal
