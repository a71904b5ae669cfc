#include "talus/adapters/mpi/internal/crowd.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "talus/adapters/mpi/internal/pages.h"
#include "talus/core/internal/access.h"
#include "talus/io/internal/archive.h"

namespace talus::internal {
namespace {

/// Bodies do not meet, so one that strays from its rank's part costs only the terrain under it. In
/// this many steps it walks 2.3 voxels.
constexpr std::uint64_t kStepsAMigration = 32;

mpi::BodyColumns columns_of(auto& state) {
  mpi::BodyColumns columns;
  for_each_column(state, [&](auto& column) { columns.add(column); });
  return columns;
}

void migrate(mpi::Domain& domain, VoxelCrowdState& state) {
  domain.migrate(state.bodies.position.x, state.bodies.position.z, columns_of(state));
}

void migrate(mpi::Domain& domain, TileCrowdState& state) {
  domain.migrate(state.bodies.position.x, state.bodies.position.y, columns_of(state));
}

auto share(mpi::Domain& domain, const std::vector<VoxelEdit>& craters) {
  return domain.share_edits(craters);
}

auto share(mpi::Domain& domain, const std::vector<TileCrowd::Crater>& craters) {
  return domain.share(craters);
}

}  // namespace

template <class Local>
MpiCrowd<Local>::MpiCrowd(mpi::Domain& domain, Terrain& terrain, Local local)
    : domain_(&domain), terrain_(&terrain), local_(std::move(local)) {}

template <class Local>
MpiCrowd<Local>::MpiCrowd(mpi::Domain& domain, Terrain& terrain, const Options& options,
                          const BatchOptions& batch)
    : domain_(&domain),
      terrain_(&terrain),
      local_(
          terrain, options,
          {static_cast<std::size_t>(domain.rank()), static_cast<std::size_t>(domain.size())},
          [&](State& state) { migrate(domain, state); }, batch) {}

template <class Local>
MpiCrowd<Local> MpiCrowd<Local>::resume(mpi::Domain& domain, Terrain& terrain, State state,
                                        const BatchOptions& batch) {
  MpiCrowd crowd(domain, terrain, Local::resume(terrain, std::move(state), batch));
  migrate(domain, crowd.local_.state());
  return crowd;
}

template <class Local>
void MpiCrowd<Local>::step() {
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
std::uint64_t MpiCrowd<Local>::checksum() const {
  return domain_->sum(local_.checksum());
}

template <class Local>
std::size_t MpiCrowd<Local>::count_inside_solid() const {
  return domain_->sum(local_.count_inside_solid());
}

template <class Local>
void MpiCrowd<Local>::collect(FunctionRef<void(const State&)> visit, std::size_t end) {
  State& state = local_.state();
  Pages pages(*domain_, state.ids, std::min(end, state.options.bodies));
  pages.fetch(Access::columns(columns_of(state)), [&](std::span<const std::byte> rows) {
    State page;
    append_rows(Access::columns(columns_of(page)), rows);
    visit(page);
  });
}

// The file has one column after another, so rank 0 asks for each as it comes to it.
template <class Local>
void MpiCrowd<Local>::save(const std::filesystem::path& path, const SaveOptions& options) {
  domain_->run([&] {
    State& state = local_.state();
    const mpi::BodyColumns all = columns_of(state);
    const ColumnList columns = Access::columns(all);
    Pages pages(*domain_, state.ids, state.options.bodies);
    const std::uint64_t count = domain_->sum(state.ids.size());
    if (domain_->rank() != 0) {
      for (std::size_t wanted = 0; (wanted = domain_->sum(0)) < columns.size();) {
        pages.fetch(columns.subspan(wanted, 1), [](std::span<const std::byte>) {});
      }
      return;
    }
    write_archive(path, [&](ArchiveWriter& archive) {
      archive.take_columns_from([&](SectionWriter& out, const void* column) {
        const auto found = std::ranges::find(columns, column, &BodyColumn::container);
        out.put_count(count);
        domain_->sum(found - columns.begin());
        pages.fetch({found, 1}, [&](std::span<const std::byte> values) { out.put_bytes(values); });
      });
      write_checkpoint(archive, *terrain_, state, options);
    });
    domain_->sum(columns.size());
  });
}

template class MpiCrowd<VoxelCrowd>;
template class MpiCrowd<TileCrowd>;

}  // namespace talus::internal
