// The processes that run a command, and the crowd that they hold between them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/scenes/tile/internal/checkpoint.h"
#include "talus/scenes/voxel/internal/checkpoint.h"

namespace talus::cli {

/// A `VoxelCrowd` or a `TileCrowd`. Every process of the job makes each call but `state`.
template <class LocalCrowd, class Saving>
class JobCrowd {
 public:
  using Local = LocalCrowd;
  using SaveOptions = Saving;
  using State = typename Local::State;

  /// A crowd goes on from `resumed`, this process's share of a checkpoint, if there is one.
  struct Start {
    typename Local::Terrain& terrain;
    typename Local::Options options;
    std::optional<State> resumed;
    BatchOptions batch;
  };

  virtual ~JobCrowd() = default;

  /// With this process's bodies.
  virtual const State& state() const = 0;

  virtual void step() = 0;
  virtual std::uint64_t checksum() const = 0;
  virtual std::size_t count_inside_solid() const = 0;
  virtual void save(const std::string& file, const SaveOptions& options) = 0;

  /// Shows the leader the bodies in pages, in order of id: all, or those that a picture has.
  virtual void visit_all(FunctionRef<void(const State&)> visit) = 0;
  virtual void visit_drawn(FunctionRef<void(const State&)> visit) = 0;
};

using VoxelJobCrowd = JobCrowd<internal::VoxelCrowd, VoxelSaveOptions>;
using TileJobCrowd = JobCrowd<internal::TileCrowd, TileSaveOptions>;

/// What one process of an MPI job has counted so far.
struct Traffic {
  std::uint64_t bytes_received = 0;
  std::uint64_t rebalances = 0;
};

/// One process on its own. `talus-mpi` overrides it all.
class Job {
 public:
  virtual ~Job() = default;

  virtual bool is_mpi() const { return false; }
  virtual internal::CrowdShare share() const { return {}; }
  virtual Traffic traffic() const { return {}; }

  /// The process that prints, and writes files.
  bool is_leader() const { return share().index == 0; }

  // Every process makes each call below.

  /// The threads to work on, of those that the process could have if it were alone.
  virtual int default_threads(int available) const { return available; }

  /// If `work` throws in one process, this throws in all.
  virtual void run(FunctionRef<void()> work) { work(); }

  virtual std::uint64_t sum(std::uint64_t mine) { return mine; }

  /// All the processes' values, for the leader.
  template <class T>
  std::vector<T> gather(const std::vector<T>& mine) {
    const std::vector<std::byte> bytes = gather_bytes(std::as_bytes(std::span(mine)));
    std::vector<T> all(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(all)).begin());
    return all;
  }

  virtual std::unique_ptr<VoxelJobCrowd> start_crowd(VoxelJobCrowd::Start start);
  virtual std::unique_ptr<TileJobCrowd> start_crowd(TileJobCrowd::Start start);

 private:
  virtual std::vector<std::byte> gather_bytes(std::span<const std::byte> mine) {
    return {mine.begin(), mine.end()};
  }
};

}  // namespace talus::cli
