// Tiled's two syntaxes as one. XML is rearranged into the form that Tiled gives its JSON, except
// that numbers stay text; `TiledNode` reads either.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

namespace talus::internal {

/// A map, tileset or template. Throws `Error`, naming the file and the cause.
nlohmann::json read_tiled_file(const std::filesystem::path& path);

/// A borrowed value of such a file, which may be missing. Each reader throws `Error`, naming the
/// key, for a value of the wrong kind, or for a missing one if it is given no fallback.
class TiledNode {
 public:
  explicit TiledNode(const nlohmann::json* value, std::string_view name = "the file")
      : value_(value), name_(name) {}

  bool present() const { return value_ != nullptr; }
  bool is_list() const { return present() && value_->is_array(); }
  const nlohmann::json& json() const { return *value_; }

  /// `key` must outlive the result.
  TiledNode operator[](std::string_view key) const;

  /// A custom property, whose name matches in any letter case.
  TiledNode property(std::string_view name) const;

  /// None if it is missing.
  std::vector<TiledNode> items() const;

  /// Empty if it is missing. A number is spelled out.
  std::string text() const;

  /// Finite, and within 1e10.
  double number(std::optional<double> fallback = std::nullopt) const;
  int integer(int low, int high, std::optional<int> fallback = std::nullopt) const;
  std::uint32_t gid() const;
  bool flag(bool fallback = false) const;

  [[noreturn]] void reject(const std::string& complaint) const;

 private:
  const nlohmann::json* value_;
  std::string_view name_;
};

std::string lower_case(std::string text);

}  // namespace talus::internal
