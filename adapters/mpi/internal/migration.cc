#include "talus/adapters/mpi/internal/migration.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <vector>

#include "talus/core/internal/columns.h"
#include "talus/core/internal/float_mode.h"
#include "talus/io/internal/hash.h"

namespace talus::internal {
namespace {

/// The cuts are placed from a sample of this many bodies a rank, which balances to about 1%.
constexpr std::uint64_t kSamplesARank = 16384;

/// A rank sends this many bodies at a time, so that moving a whole crowd takes little more memory.
constexpr std::size_t kBodiesARound = 65536;

template <class T>
struct Positions {
  std::span<const T> x;
  std::span<const T> z;

  std::size_t size() const { return x.size(); }
  bool is_finite(std::size_t i) const { return std::isfinite(x[i]) && std::isfinite(z[i]); }
  PlanePoint operator[](std::size_t i) const { return {x[i], z[i]}; }
};

struct Departures {
  /// The bodies that leave, in ascending order, and where each goes.
  std::vector<std::size_t> indices;
  std::vector<int> owners;
  /// The bodies in this rank's own subdomain.
  std::uint64_t staying = 0;
};

template <class T>
[[gnu::noinline]] Departures find_departures(const DomainState& domain,
                                             const Positions<T>& positions) {
  Departures departures;
  const int rank = domain.messenger.rank();
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (!positions.is_finite(i)) continue;
    const int owner = domain.partition.owner(positions[i]);
    if (owner == rank) {
      ++departures.staying;
    } else {
      departures.indices.push_back(i);
      departures.owners.push_back(owner);
    }
  }
  return departures;
}

/// The bodies that this rank would own. Only counts are sent, so that a crowd that has bunched up
/// is never heaped on one rank first.
std::uint64_t load_after(Messenger& messenger, const Departures& departures) {
  std::map<int, std::uint64_t> leaving;
  for (const int owner : departures.owners) ++leaving[owner];
  Messages counts;
  for (const auto& [rank, count] : leaving) {
    counts[rank].resize(sizeof(count));
    std::memcpy(counts[rank].data(), &count, sizeof(count));
  }
  std::uint64_t load = departures.staying;
  for (const auto& [rank, bytes] : messenger.deliver(counts)) {
    std::uint64_t count = 0;
    std::memcpy(&count, bytes.data(), sizeof(count));
    load += count;
  }
  return load;
}

/// One body at random from each run of `stride`: a fixed one could fall in step with a grid.
template <class T>
std::vector<PlanePoint> sample(const Positions<T>& positions, std::uint64_t stride, int rank) {
  std::vector<PlanePoint> points;
  for (std::size_t first = 0; first < positions.size(); first += stride) {
    const std::size_t i = first + hash_of(rank, first) % stride;
    if (i < positions.size() && positions.is_finite(i)) points.push_back(positions[i]);
  }
  return points;
}

/// Rebalances the subdomains if they would be uneven. Returns whether they changed.
template <class T>
[[gnu::noinline]] bool rebalance(DomainState& domain, const Positions<T>& positions,
                                 const Departures& departures) {
  Messenger& messenger = domain.messenger;
  const std::uint64_t total = messenger.sum(departures.staying + departures.indices.size());
  const std::uint64_t even_share = (total + messenger.size() - 1) / messenger.size();
  if (domain.stats.rebalances > 0) {
    const std::uint64_t heaviest = messenger.largest(load_after(messenger, departures));
    if (static_cast<double>(heaviest) / domain.options.imbalance <=
        static_cast<double>(even_share)) {
      return false;
    }
  }
  const std::uint64_t stride = std::max<std::uint64_t>(even_share / kSamplesARank, 1);
  return domain.partition.balance(messenger, sample(positions, stride, messenger.rank()));
}

/// Sends the last round's worth of the departures, which leaves the indices of the rest valid.
void send_round(Messenger& messenger, Departures& departures, ColumnList columns) {
  const std::size_t end = departures.indices.size();
  const std::size_t first = end - std::min(end, kBodiesARound);
  std::map<int, std::vector<std::size_t>> by_owner;
  for (std::size_t i = first; i < end; ++i) {
    by_owner[departures.owners[i]].push_back(departures.indices[i]);
  }
  Messages mail;
  for (const auto& [owner, indices] : by_owner) mail[owner] = pack_rows(columns, indices);
  remove_rows(columns, std::span(departures.indices).subspan(first));
  departures.indices.resize(first);
  departures.owners.resize(first);
  // In order of rank rather than of arrival, so that a run can be repeated exactly.
  for (const auto& [sender, rows] : messenger.deliver(mail)) append_rows(columns, rows);
}

template <class T>
void move_bodies(DomainState& domain, const Positions<T>& positions, ColumnList columns) {
  const DefaultFloatMode float_mode;
  Departures departures = find_departures(domain, positions);
  if (rebalance(domain, positions, departures)) {
    ++domain.stats.rebalances;
    departures = {};
    departures = find_departures(domain, positions);
  }
  domain.stats.bodies_sent += departures.indices.size();
  const std::uint64_t most = domain.messenger.largest(departures.indices.size());
  for (std::uint64_t sent = 0; sent < most; sent += kBodiesARound) {
    send_round(domain.messenger, departures, columns);
  }
}

}  // namespace

template <class T>
void migrate(DomainState& domain, std::span<const T> x, std::span<const T> z, ColumnList columns) {
  domain.messenger.collective(
      [&] {
        require_column("z", z, x.size());
        require_rows(columns, x.size());
        return Messenger::Intent{Call::kMigrate, layout_of(columns),
                                 !x.empty() && domain.messenger.size() > 1};
      },
      [&] { move_bodies<T>(domain, {x, z}, columns); });
}

template void migrate(DomainState&, std::span<const float>, std::span<const float>, ColumnList);
template void migrate(DomainState&, std::span<const double>, std::span<const double>, ColumnList);

}  // namespace talus::internal
