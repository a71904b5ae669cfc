#include "talus/io/tile/internal/tiled_node.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <nlohmann/json.hpp>

#include "talus/core/error.h"
#include "talus/io/internal/text.h"
#include "talus/io/tile/internal/layer_data.h"

namespace talus::internal {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kSpace = " \t\r\n";

/// NaN unless the text is one number, with any spaces around it.
double parse_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  const char* end = text.data() + (text.find_last_not_of(kSpace) + 1);
  double value = NAN;
  return std::from_chars(text.data(), end, value).ptr == end ? value : NAN;
}

bool is_in_range(double value) { return std::abs(value) <= 1e10; }

std::vector<Vertex> parse_points(std::string_view text) {
  std::vector<Vertex> points;
  for (std::size_t at = text.find_first_not_of(kSpace); at != std::string_view::npos;) {
    const std::string_view pair = text.substr(at, text.find_first_of(kSpace, at) - at);
    const std::size_t comma = pair.find(',');
    const Vertex point = {parse_number(pair.substr(0, comma)),
                          parse_number(pair.substr(comma + 1))};
    if (comma == std::string_view::npos || !is_in_range(point.x) || !is_in_range(point.y)) {
      throw Error("the point " + in_quotes(pair) + " is not x,y, with numbers within 1e10");
    }
    points.push_back(point);
    at = text.find_first_not_of(kSpace, at + pair.size());
  }
  return points;
}

}  // namespace

bool TiledNode::is_list() const { return present() && value_->is_array(); }

bool TiledNode::is_object() const { return present() && value_->is_object(); }

TiledNode TiledNode::over(const TiledNode& base) const {
  TiledNode both = *this;
  both.base_ = base.value_;
  return both;
}

TiledNode TiledNode::operator[](std::string_view key) const {
  if (!present()) return TiledNode(nullptr, key);
  if (!is_object()) reject("must be an object");
  const TiledNode inherited = TiledNode(base_, name_)[key];
  const auto found = value_->find(key);
  if (found == value_->end() || found->is_null()) return inherited;
  return key == "properties" ? TiledNode(&*found, key).over(inherited) : TiledNode(&*found, key);
}

std::pair<TiledNode, std::string> TiledNode::property(std::string_view name) const {
  if (!present()) return {TiledNode(nullptr, name), ""};
  // Up to Tiled 1.1, they are the members of one object.
  if (is_object()) {
    for (const auto& [key, value] : members()) {
      if (lower_case(std::string(key)) == name) return {TiledNode(value.value_, name), ""};
    }
  } else {
    for (const TiledNode& entry : items()) {
      if (lower_case(entry["name"].text()) != name) continue;
      return {TiledNode(entry["value"].value_, name), entry["type"].text()};
    }
  }
  return TiledNode(base_, name_).property(name);
}

std::vector<TiledNode> TiledNode::items() const {
  std::vector<TiledNode> nodes;
  if (!present()) return nodes;
  if (!is_list()) reject("must be a list");
  for (const Json& item : *value_) {
    // Checked here, as no limit counts the numbers in a list.
    if (!item.is_object()) reject("must be a list of objects");
    nodes.emplace_back(&item, name_);
  }
  return nodes;
}

std::vector<std::pair<std::string_view, TiledNode>> TiledNode::members() const {
  std::vector<std::pair<std::string_view, TiledNode>> nodes;
  if (!present()) return nodes;
  if (!is_object()) reject("must be an object");
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    nodes.emplace_back(key, TiledNode(&value, name_));
  }
  return nodes;
}

std::string TiledNode::text() const {
  if (!present()) return "";
  if (value_->is_structured()) reject("must be text");
  return value_->is_string() ? value_->get<std::string>() : value_->dump();
}

std::filesystem::path TiledNode::path(const std::filesystem::path& folder) const {
  constexpr std::size_t kMostBytes = 4096;
  std::string name = text();
  if (name.empty()) return {};
  if (name.size() > kMostBytes || name.find('\0') != std::string::npos) {
    reject("must be the name of a file");
  }
  // As other tools on Windows write it.
  std::ranges::replace(name, '\\', '/');
  return folder / name;
}

double TiledNode::number(std::optional<double> fallback) const {
  if (!present()) {
    if (!fallback) reject("is missing");
    return *fallback;
  }
  const double value = value_->is_number() ? value_->get<double>() : parse_number(text());
  if (!is_in_range(value)) reject("must be a number within 1e10");
  return value;
}

int TiledNode::integer(int low, int high, std::optional<int> fallback) const {
  if (!present() && fallback) return *fallback;
  const double value = number();
  if (value != std::floor(value) || value < low || value > high) {
    reject("must be a whole number from " + std::to_string(low) + " to " + std::to_string(high));
  }
  return static_cast<int>(value);
}

std::uint32_t TiledNode::gid() const {
  const double value = number(0);
  if (value != std::floor(value) || value < 0 || value > UINT32_MAX) {
    reject("must be a tile number");
  }
  return static_cast<std::uint32_t>(value);
}

bool TiledNode::flag(bool fallback) const {
  if (!present()) return fallback;
  const std::string word = lower_case(text());
  if (word != "true" && word != "1" && word != "false" && word != "0") {
    reject("must be true or false");
  }
  return word == "true" || word == "1";
}

Vertex TiledNode::vertex() const { return {(*this)["x"].number(0), (*this)["y"].number(0)}; }

std::vector<Vertex> TiledNode::vertices() const {
  if (present() && value_->is_string()) return parse_points(value_->get_ref<const std::string&>());
  std::vector<Vertex> points;
  for (const TiledNode& point : items()) points.push_back(point.vertex());
  return points;
}

std::vector<std::uint32_t> TiledNode::gids(std::size_t count) const {
  require_cell_count(value_->size(), count);
  std::vector<std::uint32_t> cells;
  cells.reserve(count);
  for (const Json& cell : *value_) cells.push_back(TiledNode(&cell, "a cell").gid());
  return cells;
}

void TiledNode::reject(const std::string& complaint) const {
  const bool quoted = present() && !value_->is_structured();
  throw Error(std::string(name_) + " " + complaint + (quoted ? ", not " + in_quotes(text()) : ""));
}

}  // namespace talus::internal
