// The built-in crowds, across the ranks of a domain.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <type_traits>

#include "talus/adapters/mpi/domain.h"
#include "talus/scenes/tile/internal/checkpoint.h"
#include "talus/scenes/voxel/internal/checkpoint.h"

namespace talus::internal {

/// A `VoxelCrowd` or a `TileCrowd` of which each rank holds the bodies in its own part. Every body
/// goes exactly as it does in one process.
///
/// Each rank has its own terrain, and they start alike. All calls but `local` are collective, with
/// the same options on each rank. The domain and the terrain must outlive the crowd.
template <class Local>
class MpiCrowd {
 public:
  using Terrain = typename Local::Terrain;
  using Options = typename Local::Options;
  using State = typename Local::State;
  using SaveOptions =
      std::conditional_t<std::is_same_v<Local, VoxelCrowd>, VoxelSaveOptions, TileSaveOptions>;

  /// Each rank makes a share of the bodies, and sends them to their owners to be dropped.
  MpiCrowd(mpi::Domain& domain, Terrain& terrain, const Options& options = {},
           const BatchOptions& batch = {});

  /// Goes on from a state on each rank. Between them they have each body once, divided in any way:
  /// each rank may read its own share of a checkpoint, for one.
  static MpiCrowd resume(mpi::Domain& domain, Terrain& terrain, State state,
                         const BatchOptions& batch = {});

  void step();

  /// Those of the whole crowd, on every rank.
  std::uint64_t checksum() const;
  std::size_t count_inside_solid() const;

  /// Shows rank 0 the bodies whose ids are below `end`, in order of id, a page of at most 65,536
  /// at a time. A page is a state in which only the columns are filled.
  void collect(FunctionRef<void(const State& page)> visit, std::size_t end = SIZE_MAX);

  /// Has rank 0 write the checkpoint that one process would, fetching the bodies a page at a time.
  void save(const std::filesystem::path& path, const SaveOptions& options = {});

  /// This rank's bodies. Some may have left its part since the last migration.
  const Local& local() const { return local_; }

 private:
  MpiCrowd(mpi::Domain& domain, Terrain& terrain, Local local);

  mpi::Domain* domain_;
  Terrain* terrain_;
  Local local_;
};

extern template class MpiCrowd<VoxelCrowd>;
extern template class MpiCrowd<TileCrowd>;

}  // namespace talus::internal
