#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "talus/adapters/mpi/domain.h"
#include "talus/adapters/mpi/internal/rows.h"
#include "talus/simulation/crowd.h"

namespace talus::internal {

/// Brings a crowd's bodies to rank 0 in order of id, never more than a page of them at once.
class Pages {
 public:
  /// For the bodies whose ids are below `end`. `ids` are this rank's, and must not change.
  Pages(mpi::Domain& domain, std::vector<BodyId>& ids, std::size_t end);

  /// Collective. Only rank 0 visits, with the rows of each page in turn.
  void fetch(ColumnList columns, FunctionRef<void(std::span<const std::byte> rows)> visit);

 private:
  mpi::Domain* domain_;
  mpi::BodyColumns ids_;
  /// The indices of this rank's bodies on each page.
  std::vector<std::vector<std::size_t>> pages_;
};

}  // namespace talus::internal
