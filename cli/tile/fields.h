// What the operations on tiles share.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "talus/cli/operation.h"
#include "talus/core/tile/map.h"

namespace talus::cli {

inline constexpr std::string_view kOutOfRange = "a position, motion or speed is out of range";

/// The index of its text in `names`.
int read_choice(const Field& field, std::span<const std::string_view> names);

Solidity read_solidity(const Field& field);
Vec2 read_vec2(const Field& field);
Cell2 read_cell(const Field& field, int low, int high);

// These read a key that may be left out.

std::uint8_t read_byte(const Field& owner, std::string_view key, int high, int fallback = 0);
bool read_flag(const Field& owner, std::string_view key);
Sees read_sees(const Field& query);
Layers read_layers(const Field& query);

/// Items with the same `key` make one batch. `run(group)` returns a function from an index in the
/// group to its answer.
template <class Item, class Key, class Run>
std::vector<Json> answer_in_groups(const std::vector<Item>& items, const Key& key, const Run& run) {
  std::map<std::decay_t<std::invoke_result_t<Key, const Item&>>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < items.size(); ++i) groups[std::invoke(key, items[i])].push_back(i);
  std::vector<Json> answers(items.size());
  for (const auto& [shared, members] : groups) {
    std::vector<Item> group;
    group.reserve(members.size());
    for (const std::size_t member : members) group.push_back(items[member]);
    const auto answer_at = run(group);
    for (std::size_t i = 0; i < members.size(); ++i) answers[members[i]] = answer_at(i);
  }
  return answers;
}

}  // namespace talus::cli
