#include "talus/core/crowd/roster.h"

#include <algorithm>
#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/columns.h"
#include "talus/core/internal/remove_repeats.h"

namespace talus {

std::optional<std::size_t> Roster::index_of(BodyId id) const {
  const auto found = std::ranges::lower_bound(ids_, id);
  if (found == ids_.end() || *found != id) return std::nullopt;
  return found - ids_.begin();
}

void Roster::require_length(std::size_t length) const {
  if (length != size()) internal::throw_wrong_length("a column of the crowd", length, size());
}

void Roster::append(std::size_t count) {
  if (count > (std::uint64_t{1} << 32) - given_) throw Error("a roster has only 4294967296 ids");
  for (; count > 0; --count) ids_.push_back(static_cast<BodyId>(given_++));
}

std::vector<std::size_t> Roster::rows_of(std::span<const BodyId> ids) const {
  std::vector<std::size_t> rows;
  for (const BodyId id : ids) {
    const std::optional<std::size_t> row = index_of(id);
    if (!row) throw Error("no body has the id " + std::to_string(id));
    rows.push_back(*row);
  }
  internal::remove_repeats(rows);
  return rows;
}

}  // namespace talus
