#include "talus/simulation/mpi/pages.h"

#include <cstring>
#include <numeric>

#include "talus/core/internal/access.h"

namespace talus::internal {
namespace {

constexpr std::size_t kIdsPerPage = 65536;

/// A counting sort of rows that start with an id, which it leaves out.
std::vector<std::byte> sort_page(std::span<const std::byte> rows, std::size_t row_bytes) {
  const std::size_t stride = sizeof(BodyId) + row_bytes;
  const auto slot_at = [&](std::size_t offset) {
    BodyId id = 0;
    std::memcpy(&id, &rows[offset], sizeof(id));
    return id % kIdsPerPage;
  };
  std::vector<std::size_t> starts(kIdsPerPage);
  for (std::size_t offset = 0; offset < rows.size(); offset += stride) ++starts[slot_at(offset)];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
  std::vector<std::byte> sorted(rows.size() / stride * row_bytes);
  for (std::size_t offset = 0; offset < rows.size(); offset += stride) {
    std::memcpy(&sorted[starts[slot_at(offset)]++ * row_bytes], &rows[offset + sizeof(BodyId)],
                row_bytes);
  }
  return sorted;
}

}  // namespace

Pages::Pages(mpi::Domain& domain, std::vector<BodyId>& ids, std::size_t end)
    : domain_(&domain), ids_(ids), pages_((end + kIdsPerPage - 1) / kIdsPerPage) {
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] < end) pages_[ids[i] / kIdsPerPage].push_back(i);
  }
}

void Pages::fetch(ColumnList columns, FunctionRef<void(std::span<const std::byte>)> visit) {
  std::vector<BodyColumn> with_ids = {Access::columns(ids_).front()};
  with_ids.insert(with_ids.end(), columns.begin(), columns.end());
  for (const std::vector<std::size_t>& page : pages_) {
    const std::vector<std::byte> rows = domain_->gather(pack_rows(with_ids, page));
    if (domain_->rank() == 0) visit(sort_page(rows, row_size(columns)));
  }
}

}  // namespace talus::internal
