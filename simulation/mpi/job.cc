#include "talus/simulation/mpi/job.h"

#include <array>
#include <numeric>

#include "talus/core/internal/access.h"
#include "talus/simulation/mpi/pages.h"

namespace talus::internal {
namespace {

mpi::BodyColumns columns_of(auto& state) {
  mpi::BodyColumns columns;
  for_each_column(state, [&](auto& column) { columns.add(column); });
  return columns;
}

/// The ground plane's second axis. Its first is x.
const auto& second_axis(const VoxelCrowdState& state) {
  return state.up == UpAxis::kY ? state.bodies.position.z : state.bodies.position.y;
}
const auto& second_axis(const TileCrowdState& state) { return state.bodies.position.y; }

}  // namespace

Traffic MpiJob::traffic() const {
  return {domain_.stats().bytes_received, domain_.stats().rebalances};
}

Shard MpiJob::shard() const {
  return {static_cast<std::size_t>(domain_.rank()), static_cast<std::size_t>(domain_.size())};
}

void MpiJob::share(std::vector<VoxelCrowd::Crater>& craters) {
  craters = domain_.share_edits(craters);
}

void MpiJob::share(std::vector<TileCrowd::Crater>& craters) { craters = domain_.share(craters); }

void MpiJob::share(std::vector<BorderBody>& bodies) {
  const std::vector<std::ptrdiff_t> counts = domain_.share(std::array{std::ssize(bodies)});
  bodies = domain_.share(bodies);
  const auto before =
      std::accumulate(counts.begin(), counts.begin() + domain_.rank(), std::ptrdiff_t{0});
  bodies.erase(bodies.begin() + before, bodies.begin() + before + counts[domain_.rank()]);
}

void MpiJob::migrate(AnyCrowdState crowd) {
  const auto migrate_state = [&](auto* state) {
    domain_.migrate(state->bodies.position.x, second_axis(*state), columns_of(*state));
  };
  std::visit(migrate_state, crowd);
}

void MpiJob::collect(AnyCrowdState crowd, FunctionRef<void(AnyCrowdState)> visit, std::size_t end) {
  const auto collect_state = [&]<class State>(State* state) {
    Pages pages(domain_, state->ids, std::min(end, state->options.bodies));
    pages.fetch(Access::columns(columns_of(*state)), [&](std::span<const std::byte> rows) {
      State page;
      append_rows(Access::columns(columns_of(page)), rows);
      visit(&page);
    });
  };
  std::visit(collect_state, crowd);
}

// The file has one column after another, so the root asks for each as it comes to it. It announces
// the column's index with a sum to which the others add 0, and an index past the last ends the
// save.
void MpiJob::save(const std::filesystem::path& path, AnyCrowdState crowd,
                  FunctionRef<void(ArchiveWriter&)> write) {
  const auto save_state = [&](auto* state) {
    const mpi::BodyColumns all = columns_of(*state);
    const ColumnList columns = Access::columns(all);
    Pages pages(domain_, state->ids, state->options.bodies);
    const std::uint64_t count = sum(state->ids.size());
    if (!is_root()) {
      for (std::size_t wanted = 0; (wanted = sum(0)) < columns.size();) {
        pages.fetch(columns.subspan(wanted, 1), [](std::span<const std::byte>) {});
      }
      return;
    }
    write_archive(path, [&](ArchiveWriter& archive) {
      archive.take_columns_from([&](SectionWriter& out, const void* column) {
        const auto found = std::ranges::find(columns, column, &BodyColumn::container);
        out.put_count(count);
        sum(found - columns.begin());
        pages.fetch({found, 1}, [&](std::span<const std::byte> values) { out.put_bytes(values); });
      });
      write(archive);
    });
    sum(columns.size());
  };
  run([&] { std::visit(save_state, crowd); });
}

}  // namespace talus::internal
