// The processes that run a simulation.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <variant>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/io/internal/archive.h"
#include "talus/simulation/tile/crowd.h"
#include "talus/simulation/voxel/crowd.h"

namespace talus::internal {

/// What one process of an MPI job has counted so far.
struct Traffic {
  std::uint64_t bytes_received = 0;
  std::uint64_t rebalances = 0;
};

/// One process's bodies, on either kind of terrain.
using AnyCrowdState = std::variant<VoxelCrowdState*, TileCrowdState*>;

/// A single process. `MpiJob` overrides every virtual function.
class Job {
 public:
  virtual ~Job() = default;

  virtual bool is_mpi() const { return false; }
  virtual Traffic traffic() const { return {}; }

  /// The bodies that this process creates, or reads from a checkpoint.
  virtual Shard shard() const { return {}; }

  /// The root is the process that prints, and writes files.
  bool is_root() const { return shard().index == 0; }

  /// Whether a point of the ground plane is in this process's subdomain.
  virtual bool owns(double /*x*/, double /*z*/) const { return true; }

  /// The threads to work on, of those that the process could have if it were alone.
  virtual int default_threads(int available) const { return available; }

  // The calls below are collective: every process makes them, in the same order.

  /// If `work` throws in one process, this throws in all.
  virtual void run(FunctionRef<void()> work) { work(); }

  virtual std::uint64_t sum(std::uint64_t mine) { return mine; }

  /// Gives the root all the processes' values.
  template <class T>
  std::vector<T> gather(const std::vector<T>& mine) {
    const std::vector<std::byte> bytes = gather_bytes(std::as_bytes(std::span(mine)));
    std::vector<T> all(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(all)).begin());
    return all;
  }

  /// Replaces this process's craters with those of all the processes.
  virtual void share(std::vector<VoxelCrowd::Crater>& /*craters*/) {}
  virtual void share(std::vector<TileCrowd::Crater>& /*craters*/) {}

  /// The same for bodies, except that this process's own are left out.
  virtual void share(std::vector<BorderBody>& bodies) { bodies.clear(); }

  /// Sends each body to the process that owns its position.
  virtual void migrate(AnyCrowdState /*crowd*/) {}

  /// Shows the root the bodies in order of id, a page at a time. A page is a state of which only
  /// the columns need be filled. A job that has to fetch bodies stops before the id `end`.
  virtual void collect(AnyCrowdState crowd, FunctionRef<void(AnyCrowdState page)> visit,
                       std::size_t /*end*/) {
    visit(crowd);
  }

  /// Has the root save what `write` writes. Each column of `crowd` is saved with the values of all
  /// the processes, in order of id.
  virtual void save(const std::filesystem::path& path, AnyCrowdState /*crowd*/,
                    FunctionRef<void(ArchiveWriter&)> write) {
    write_archive(path, write);
  }

 private:
  virtual std::vector<std::byte> gather_bytes(std::span<const std::byte> mine) {
    return {mine.begin(), mine.end()};
  }
};

}  // namespace talus::internal
