#include "talus/cli/tile/fields.h"

#include <algorithm>

#include "talus/io/tile/internal/solidity_names.h"

namespace talus::cli {

int read_choice(const Field& field, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, field.text());
  if (found != names.end()) return static_cast<int>(found - names.begin());
  field.reject("must be one of " + joined(names));
}

Solidity read_solidity(const Field& field) { return internal::parse_solidity(field.text()); }

Vec2 read_vec2(const Field& field) {
  const std::vector<Field> items = field.items(2);
  return {items[0].single(), items[1].single()};
}

Cell2 read_cell(const Field& field, int low, int high) {
  const std::vector<Field> items = field.items(2);
  return {items[0].integer(low, high), items[1].integer(low, high)};
}

std::uint8_t read_byte(const Field& owner, std::string_view key, int high, int fallback) {
  return static_cast<std::uint8_t>(owner.has(key) ? owner[key].integer(0, high) : fallback);
}

bool read_flag(const Field& owner, std::string_view key) {
  return owner.has(key) && owner[key].boolean();
}

Sees read_sees(const Field& query) {
  if (!query.has("sees")) return Sees::kFull;
  Sees filter = Sees::kNone;
  for (const Field& name : query["sees"].items()) filter = filter | sees(read_solidity(name));
  return filter;
}

Layers read_layers(const Field& query) {
  if (!query.has("layer")) return Layers::kAll;
  return read_byte(query, "layer", 1) == 0 ? Layers::kLayer0 : Layers::kLayer1;
}

}  // namespace talus::cli
