#include "talus/adapters/mpi/crowd.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "talus/adapters/mpi/internal/pages.h"
#include "talus/io/internal/archive.h"

namespace talus::mpi {
namespace {

/// Bodies do not meet, so one that strays from its rank's part costs only the terrain under it. In
/// this many steps it walks 2.3 voxels.
constexpr std::uint64_t kStepsAMigration = 32;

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

}  // namespace

template <class Local>
Crowd<Local>::Crowd(Domain& domain, Terrain& terrain, Local local)
    : domain_(&domain), terrain_(&terrain), local_(std::move(local)) {}

template <class Local>
Crowd<Local>::Crowd(Domain& domain, Terrain& terrain, const Options& options,
                    const BatchOptions& batch)
    : domain_(&domain),
      terrain_(&terrain),
      local_(
          terrain, options,
          {static_cast<std::size_t>(domain.rank()), static_cast<std::size_t>(domain.size())},
          [&](State& state) { migrate(domain, state); }, batch) {}

template <class Local>
Crowd<Local> Crowd<Local>::resume(Domain& domain, Terrain& terrain, State state,
                                  const BatchOptions& batch) {
  Crowd crowd(domain, terrain, Local::resume(terrain, std::move(state), batch));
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
  internal::Pages pages(*domain_, state.ids, std::min(end, state.options.bodies));
  pages.fetch(BodyColumns(state).list(), [&](std::span<const std::byte> rows) {
    State page;
    internal::append_rows(BodyColumns(page).list(), rows);
    visit(page);
  });
}

// The file has one column after another, so rank 0 asks for each as it comes to it.
template <class Local>
void Crowd<Local>::save(const std::filesystem::path& path, const SaveOptions& options) {
  domain_->run([&] {
    State& state = local_.state();
    const BodyColumns all(state);
    const internal::ColumnList columns = all.list();
    internal::Pages pages(*domain_, state.ids, state.options.bodies);
    const std::uint64_t count = domain_->sum(state.ids.size());
    if (domain_->rank() != 0) {
      for (std::size_t wanted = 0; (wanted = domain_->sum(0)) < columns.size();) {
        pages.fetch(columns.subspan(wanted, 1), [](std::span<const std::byte>) {});
      }
      return;
    }
    internal::write_archive(path, [&](internal::ArchiveWriter& archive) {
      archive.take_columns_from([&](internal::SectionWriter& out, const void* column) {
        const auto found = std::ranges::find(columns, column, &internal::BodyColumn::container);
        out.put_count(count);
        domain_->sum(found - columns.begin());
        pages.fetch({found, 1}, [&](std::span<const std::byte> values) { out.put_bytes(values); });
      });
      internal::write_checkpoint(archive, *terrain_, state, options);
    });
    domain_->sum(columns.size());
  });
}

template class Crowd<VoxelCrowd>;
template class Crowd<TileCrowd>;

}  // namespace talus::mpi
