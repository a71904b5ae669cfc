// Parses a Tiled map, and the tilesets and templates that it names.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "talus/io/internal/budget.h"
#include "talus/io/tile/internal/tiled_node.h"

namespace talus::internal {

/// Each call throws `Error`, naming the file and the cause.
class TiledFiles {
 public:
  /// Parses a file unless that has been done, and counts one use of it against the limits. A use
  /// costs as much as the file's text would in its place.
  void count_use(const std::filesystem::path& path);

  /// Of a file that has been counted. It lives as long as this does.
  TiledNode root(const std::filesystem::path& path) const;

  /// Whether a call has thrown for a limit on all the files together, rather than for one file.
  bool passed_limits() const { return passed_limits_; }

 private:
  struct File {
    std::shared_ptr<const nlohmann::json> root;
    std::size_t bytes = 0;
    std::size_t parts = 0;
  };

  void spend(Budget& budget, std::size_t amount);
  File parse(const std::filesystem::path& path);

  static constexpr std::string_view kSubject =
      "the map, with each use of a tileset or a template, has";

  std::map<std::string, File> files_;
  Budget bytes_{kSubject, work_limit(28), "bytes"};
  Budget parts_{kSubject, work_limit(23), "parts"};
  bool passed_limits_ = false;
};

}  // namespace talus::internal
