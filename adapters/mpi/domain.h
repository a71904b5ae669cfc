// A simulation across the ranks of an MPI job. docs/mpi.md is the guide.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include <mpi.h>

#include "talus/adapters/mpi/columns.h"
#include "talus/core/function_ref.h"
#include "talus/core/voxel/edit.h"

namespace talus::internal {
struct DomainState;
}

namespace talus::mpi {

/// Every rank must be given the same options.
struct DomainOptions {
  /// The subdomains are rebalanced when a rank would own more than this many times the mean number
  /// of bodies. At least 1. With infinity, they are balanced only by the first migration.
  double imbalance = 1.05;

  /// How long a rank that has failed waits for the others to reach a call that can tell them. Then
  /// it prints its error and aborts the job. At least 1.
  double patience_seconds = 10;
};

/// What one rank has done since its domain was made.
struct DomainStats {
  /// Bodies, edits and the results of reductions, without MPI's own headers.
  std::uint64_t bytes_received = 0;
  /// The bodies that migrations have taken to other ranks.
  std::uint64_t bodies_sent = 0;
  /// How often the subdomains have changed, the first partition included. The same on every rank.
  std::uint64_t rebalances = 0;
};

/// Divides the ground plane into a rectangular subdomain for each rank of a communicator, and
/// carries bodies and edits between them. The plane is x and z for voxels with Y up. For those with
/// Z up, and for tiles, it is x and y: give y wherever a call says `z`.
///
/// The constructor, the destructor and every call that is not `const` are collective: all ranks
/// make them, in the same order. If one throws `Error`, it does so on every rank. Ranks that make
/// different calls get an `Error` too. A fault in MPI itself ends the job.
///
/// A collective call needs the domain to itself, on a thread that may call MPI: below
/// `MPI_THREAD_SERIALIZED`, the one that started it. On another, or while MPI is not running, it
/// throws `Error` on its own rank alone. Any number of threads may make `const` calls at once.
class Domain {
 public:
  /// Works on its own duplicate of an intracommunicator, which the host may then free. The host
  /// starts and finalizes MPI. Throws `Error` if an option is out of range.
  explicit Domain(MPI_Comm communicator, const DomainOptions& options = {});

  /// A moved-from domain can only be assigned to or destroyed. Assigning destroys the old domain.
  Domain(Domain&& other) noexcept;
  Domain& operator=(Domain&& other) noexcept;

  /// If an exception destroys it, the other ranks get an `Error` from their next call. After
  /// `MPI_Finalize` it does nothing.
  ~Domain();

  /// As in the communicator: `rank` is from 0 to `size` - 1.
  int rank() const;
  int size() const;
  DomainStats stats() const;

  /// The rank whose subdomain holds a point of the ground, in the units of `migrate`. It is 0 until
  /// a migration has found bodies.
  int owner(double x, double z) const;

  /// Calls `work`, which may use the domain. If it throws on any rank, this throws `Error` on all
  /// of them, with the message of the lowest rank that threw, and the domain may still be used.
  void run(FunctionRef<void()> work);

  /// Sends each body to the rank that owns its position, first rebalancing the subdomains if that
  /// would leave them uneven. `x` and `z` have a value for each body, and may be among the columns.
  /// A body whose position is not finite stays. The columns are resized, and the bodies in them
  /// change order. Throws `Error`, and moves nothing, if a column has another length or is listed
  /// twice.
  void migrate(std::span<const double> x, std::span<const double> z, const BodyColumns& columns);
  void migrate(std::span<const float> x, std::span<const float> z, const BodyColumns& columns);

  /// All the ranks' edits, as one list that is the same on each: in order of rank, then of `mine`.
  /// With a key for each edit, such as the id of the body that caused it, they are in order of key
  /// first, which does not depend on who owns what. Throws `Error` if there are keys, but not one
  /// for each edit.
  std::vector<VoxelEdit> share_edits(std::span<const VoxelEdit> mine,
                                     std::span<const std::uint64_t> keys = {});

  /// An all-gather, in order of rank, of values of the host's own, such as edits of tiles, which
  /// travel as their bytes.
  template <std::ranges::contiguous_range Values>
  auto share(const Values& mine) {
    return join(mine, true);
  }

  /// The same, but only rank 0 gets them. The others get an empty list.
  template <std::ranges::contiguous_range Values>
  auto gather(const Values& mine) {
    return join(mine, false);
  }

  /// The sum of the ranks' values, modulo 2^64.
  std::uint64_t sum(std::uint64_t mine);

 private:
  template <class Values, class Value = std::ranges::range_value_t<Values>>
  std::vector<Value> join(const Values& mine, bool everywhere) {
    static_assert(std::is_trivially_copyable_v<Value>, "values travel as their bytes");
    const std::vector<std::byte> bytes =
        join_bytes(std::as_bytes(std::span(mine)), sizeof(Value), everywhere);
    std::vector<Value> all(bytes.size() / sizeof(Value));
    if (!all.empty()) std::memcpy(all.data(), bytes.data(), bytes.size());
    return all;
  }

  std::vector<std::byte> join_bytes(std::span<const std::byte> mine, std::size_t value_size,
                                    bool everywhere);

  std::unique_ptr<internal::DomainState> state_;
};

/// How many threads this rank can run without crowding the others on its machine: its share of the
/// processors that it may run on, and at least 1. It is collective, and throws as `Domain` does for
/// a thread that may not call MPI.
int threads_per_rank(MPI_Comm communicator);

}  // namespace talus::mpi
