#pragma once

#include <span>

#include "talus/adapters/mpi/domain.h"
#include "talus/adapters/mpi/internal/messenger.h"
#include "talus/adapters/mpi/internal/partition.h"
#include "talus/adapters/mpi/internal/rows.h"

namespace talus::internal {

struct DomainState {
  DomainState(MPI_Comm communicator, const mpi::DomainOptions& all)
      : options(all), messenger(communicator, all.patience_seconds), partition(messenger.size()) {}

  mpi::DomainOptions options;
  Messenger messenger;
  Partition partition;
  mpi::DomainStats stats;
};

/// `Domain::migrate`, for `float` and `double`.
template <class T>
void migrate(DomainState& domain, std::span<const T> x, std::span<const T> z, ColumnList columns);

}  // namespace talus::internal
