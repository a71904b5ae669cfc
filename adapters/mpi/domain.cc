#include "talus/adapters/mpi/domain.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include <sched.h>

#include "talus/adapters/mpi/internal/migration.h"
#include "talus/core/error.h"
#include "talus/core/internal/access.h"
#include "talus/core/internal/columns.h"
#include "talus/core/internal/float_mode.h"
#include "talus/io/voxel/edits.h"

namespace talus::mpi {
namespace {

using internal::Bytes;
using internal::Call;
using Intent = internal::Messenger::Intent;

/// A rank's edits travel as this, then their keys, then the serialized list.
struct EditsHeader {
  std::uint64_t keys = 0;
  std::uint64_t list_bytes = 0;
};

void append(Bytes& bytes, std::span<const std::byte> more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

void take(std::span<const std::byte>& bytes, std::span<std::byte> into) {
  std::copy_n(bytes.begin(), into.size(), into.begin());
  bytes = bytes.subspan(into.size());
}

Bytes pack_edits(std::span<const VoxelEdit> edits, std::span<const std::uint64_t> keys) {
  Bytes bytes;
  if (edits.empty()) return bytes;
  const Bytes list = serialize_edits(edits);
  const EditsHeader header = {keys.size(), list.size()};
  append(bytes, std::as_bytes(std::span(&header, 1)));
  append(bytes, std::as_bytes(keys));
  append(bytes, list);
  return bytes;
}

/// An edit that came with no key has key 0.
std::vector<VoxelEdit> merge_edits(std::span<const std::byte> bytes) {
  std::vector<VoxelEdit> edits;
  std::vector<std::uint64_t> keys;
  while (!bytes.empty()) {
    EditsHeader header;
    take(bytes, std::as_writable_bytes(std::span(&header, 1)));
    keys.resize(edits.size() + header.keys);
    take(bytes, std::as_writable_bytes(std::span(keys).subspan(edits.size())));
    const std::vector<VoxelEdit> list = parse_edits(bytes.first(header.list_bytes));
    bytes = bytes.subspan(header.list_bytes);
    edits.insert(edits.end(), list.begin(), list.end());
  }
  keys.resize(edits.size());
  std::vector<std::size_t> order(edits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(keys[i], i); });
  std::vector<VoxelEdit> sorted;
  sorted.reserve(edits.size());
  for (const std::size_t i : order) sorted.push_back(edits[i]);
  return sorted;
}

[[gnu::noinline]] int find_owner(const internal::Partition& partition,
                                 const internal::PlanePoint& point) {
  return partition.owner(point);
}

}  // namespace

Domain::Domain(MPI_Comm communicator, const DomainOptions& options)
    : state_(std::make_unique<internal::DomainState>(communicator, options)) {
  state_->messenger.collective(
      [&] {
        if (!(options.imbalance >= 1)) throw Error("imbalance must be at least 1");
        if (!(options.patience_seconds >= 1)) throw Error("patience_seconds must be at least 1");
        return Intent{Call::kRun, std::bit_cast<std::uint64_t>(options.imbalance), false};
      },
      [] {});
}

Domain::Domain(Domain&& other) noexcept = default;
Domain& Domain::operator=(Domain&& other) noexcept = default;
Domain::~Domain() = default;

int Domain::rank() const { return state_->messenger.rank(); }
int Domain::size() const { return state_->messenger.size(); }

int Domain::owner(double x, double z) const {
  const internal::DefaultFloatMode float_mode;
  return find_owner(state_->partition, {x, z});
}

DomainStats Domain::stats() const {
  DomainStats stats = state_->stats;
  stats.bytes_received = state_->messenger.bytes_received();
  return stats;
}

void Domain::run(FunctionRef<void()> work) {
  state_->messenger.collective(
      [&] {
        work();
        return Intent{.call = Call::kRun, .has_work = false};
      },
      [] {});
}

void Domain::migrate(std::span<const double> x, std::span<const double> z,
                     const BodyColumns& columns) {
  internal::migrate(*state_, x, z, internal::Access::columns(columns));
}

void Domain::migrate(std::span<const float> x, std::span<const float> z,
                     const BodyColumns& columns) {
  internal::migrate(*state_, x, z, internal::Access::columns(columns));
}

std::vector<VoxelEdit> Domain::share_edits(std::span<const VoxelEdit> mine,
                                           std::span<const std::uint64_t> keys) {
  internal::Messenger& messenger = state_->messenger;
  Bytes bytes;
  std::vector<VoxelEdit> all;
  messenger.collective(
      [&] {
        internal::allow_column("keys", keys, mine.size());
        bytes = pack_edits(mine, keys);
        return Intent{.call = Call::kShareEdits, .has_work = !mine.empty()};
      },
      [&] {
        bytes = messenger.gather(bytes);
        messenger.broadcast(bytes);
        all = merge_edits(bytes);
      });
  return all;
}

std::vector<std::byte> Domain::join_bytes(std::span<const std::byte> mine, std::size_t value_size,
                                          bool everywhere) {
  internal::Messenger& messenger = state_->messenger;
  Bytes all;
  messenger.collective(
      [&] { return Intent{everywhere ? Call::kShare : Call::kGather, value_size, !mine.empty()}; },
      [&] {
        all = messenger.gather(mine);
        if (everywhere) messenger.broadcast(all);
      });
  return all;
}

std::uint64_t Domain::sum(std::uint64_t mine) {
  std::uint64_t total = 0;
  state_->messenger.collective([] { return Intent{Call::kSum}; },
                               [&] { total = state_->messenger.sum(mine); });
  return total;
}

int threads_per_rank(MPI_Comm communicator) {
  internal::require_usable(communicator);
  // A rank that cannot read its processors claims none, and gets one thread.
  cpu_set_t allowed = {};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  std::vector<int> claims(CPU_SETSIZE);
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) claims[cpu] = CPU_ISSET(cpu, &allowed) ? 1 : 0;

  MPI_Comm machine = MPI_COMM_NULL;
  if (MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine) !=
      MPI_SUCCESS) {
    throw Error("the communicator cannot be split by machine");
  }
  MPI_Comm_set_errhandler(machine, MPI_ERRORS_ARE_FATAL);
  MPI_Allreduce(MPI_IN_PLACE, claims.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
  MPI_Comm_free(&machine);

  double share = 1e-6;  // So that three thirds make one.
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) share += 1.0 / claims[cpu];
  }
  return std::max(static_cast<int>(share), 1);
}

}  // namespace talus::mpi
