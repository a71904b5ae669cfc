#include "talus/adapters/mpi/crowd.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "talus/adapters/mpi/internal/rows.h"

namespace talus::mpi {
namespace {

/// Bodies do not meet, so one that strays from its rank's part costs only the terrain under it. In
/// this many steps it walks 2.3 voxels.
constexpr std::uint64_t kStepsAMigration = 32;

constexpr std::size_t kBodiesAPage = 65536;

void migrate(Domain& domain, VoxelCrowdState& state) {
  domain.migrate(state.bodies.position.x, state.bodies.position.z, state);
}

void migrate(Domain& domain, TileCrowdState& state) {
  domain.migrate(state.bodies.x, state.bodies.y, state);
}

auto share(Domain& domain, const std::vector<VoxelEdit>& craters) {
  return domain.share_edits(craters);
}

auto share(Domain& domain, const std::vector<TileCrowd::Crater>& craters) {
  return domain.share(craters);
}

/// The indices of `ids`, in order of id.
std::vector<std::size_t> order_of(const std::vector<BodyId>& ids) {
  std::vector<std::size_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return ids[index]; });
  return order;
}

}  // namespace

template <class Local>
Crowd<Local>::Crowd(Domain& domain, Local local) : domain_(&domain), local_(std::move(local)) {}

template <class Local>
Crowd<Local>::Crowd(Domain& domain, Terrain& terrain, const Options& options,
                    const BatchOptions& batch)
    : domain_(&domain),
      local_(
          terrain, options,
          {static_cast<std::size_t>(domain.rank()), static_cast<std::size_t>(domain.size())},
          [&](State& state) { migrate(domain, state); }, batch) {}

template <class Local>
Crowd<Local> Crowd<Local>::resume(Domain& domain, Terrain& terrain, State state,
                                  const BatchOptions& batch) {
  Crowd crowd(domain, Local::resume(terrain, std::move(state), batch));
  migrate(domain, crowd.local_.state());
  return crowd;
}

template <class Local>
void Crowd<Local>::step() {
  std::vector<typename Local::Crater> craters;
  if (local_.state().options.craters > 0) {
    const auto is_mine = [&](double x, double z) {
      return domain_->owner(x, z) == domain_->rank();
    };
    craters = share(*domain_, local_.aim_craters(is_mine));
  }
  local_.step(craters);
  if (local_.state().steps % kStepsAMigration == 0) migrate(*domain_, local_.state());
}

template <class Local>
std::uint64_t Crowd<Local>::checksum() const {
  return domain_->sum(local_.checksum());
}

template <class Local>
std::size_t Crowd<Local>::count_inside_solid() const {
  return domain_->sum(local_.count_inside_solid());
}

template <class Local>
void Crowd<Local>::collect(FunctionRef<void(const State&)> visit, std::size_t end) {
  State& state = local_.state();
  end = std::min(end, state.options.bodies);
  const std::vector<std::size_t> order = order_of(state.ids);
  auto next = order.begin();
  for (std::size_t first_id = 0; first_id < end; first_id += kBodiesAPage) {
    const std::size_t end_id = std::min(first_id + kBodiesAPage, end);
    const auto first = next;
    while (next != order.end() && state.ids[*next] < end_id) ++next;
    const std::vector<std::byte> rows = domain_->gather(internal::pack_rows(state, {first, next}));
    if (domain_->rank() != 0) continue;
    State by_rank;
    internal::append_rows(by_rank, rows);
    State page;
    internal::append_rows(page, internal::pack_rows(by_rank, order_of(by_rank.ids)));
    visit(page);
  }
}

template class Crowd<VoxelCrowd>;
template class Crowd<TileCrowd>;

}  // namespace talus::mpi
