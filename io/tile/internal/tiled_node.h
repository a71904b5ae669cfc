// A value of a Tiled file, in either syntax. XML has been rearranged into the form that Tiled gives
// its JSON, except that numbers, cells and lists of points stay text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "talus/io/tile/internal/outline.h"

namespace talus::internal {

/// It borrows the value, which may be missing. Each reader throws `Error`, naming the key, for a
/// value of the wrong kind, or for a missing one if it is given no fallback.
class TiledNode {
 public:
  explicit TiledNode(const nlohmann::json* value, std::string_view name = "the file")
      : value_(value), name_(name) {}

  bool present() const { return value_ != nullptr; }
  bool is_list() const;
  bool is_object() const;

  /// This object, with the keys and properties that it lacks taken from its template's.
  TiledNode over(const TiledNode& base) const;
  TiledNode without_template() const { return TiledNode(value_, name_); }

  /// `key` must outlive the result.
  TiledNode operator[](std::string_view key) const;

  /// One of a set of custom properties, and its type if that is given. Its name matches in any
  /// letter case.
  std::pair<TiledNode, std::string> property(std::string_view name) const;

  /// Of a list, and of an object. None if it is missing.
  std::vector<TiledNode> items() const;
  std::vector<std::pair<std::string_view, TiledNode>> members() const;

  /// Empty if it is missing. A number is spelled out.
  std::string text() const;

  /// The file that it names, from a file in `folder`. Empty if it names none.
  std::filesystem::path path(const std::filesystem::path& folder) const;

  /// Finite, and within 1e10.
  double number(std::optional<double> fallback = std::nullopt) const;
  int integer(int low, int high, std::optional<int> fallback = std::nullopt) const;
  std::uint32_t gid() const;
  bool flag(bool fallback = false) const;

  /// An object's `x` and `y`, each 0 if it is missing.
  Vertex vertex() const;
  /// The points of a polygon or a polyline.
  std::vector<Vertex> vertices() const;
  /// A list of exactly `count` gids.
  std::vector<std::uint32_t> gids(std::size_t count) const;

  [[noreturn]] void reject(const std::string& complaint) const;

 private:
  const nlohmann::json* value_;
  const nlohmann::json* base_ = nullptr;
  std::string_view name_;
};

}  // namespace talus::internal
