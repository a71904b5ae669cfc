// The container format of a .talus file: a header, a checksum and tagged sections.
// docs/talus-files.md gives every byte.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "talus/core/function_ref.h"
#include "talus/io/internal/file.h"
#include "talus/io/internal/open_file.h"
#include "talus/io/internal/section.h"
#include "talus/io/talus_file.h"

namespace talus::internal {

/// A reader must know each section whose tag starts with a capital, and skips others that it does
/// not know.
namespace tag {
inline constexpr std::string_view kName = "name";
inline constexpr std::string_view kVoxelWorld = "VOXW";
inline constexpr std::string_view kFrame = "FRAM";
inline constexpr std::string_view kVoxelTree = "TREE";
inline constexpr std::string_view kStream = "STRM";
inline constexpr std::string_view kPalette = "palt";
inline constexpr std::string_view kFloors = "flor";
inline constexpr std::string_view kVoxelBodies = "vbod";
inline constexpr std::string_view kVoxelCrowd = "vcrw";
inline constexpr std::string_view kCrowdAims = "vaim";
inline constexpr std::string_view kTileRuns = "TRUN";
inline constexpr std::string_view kTileSet = "TSET";
inline constexpr std::string_view kTileMixtures = "TMIX";
inline constexpr std::string_view kSwitchLines = "SWCH";
inline constexpr std::string_view kTileBodies = "tbod";
inline constexpr std::string_view kTileCrowd = "tcrw";
}  // namespace tag

class ArchiveWriter {
 public:
  explicit ArchiveWriter(const std::filesystem::path& path);

  void take_columns_from(ColumnSource source) { source_ = std::move(source); }

  void write(std::string_view tag, FunctionRef<void(SectionWriter&)> fill);

  /// Writes the host's name for the world as a section, unless it is empty.
  void write_name(const std::string& name);

  /// Until this is called, whatever was at the path stays as it was.
  void commit();

 private:
  ReplacementFile file_;
  std::uint64_t size_;
  /// The oldest that has every section so far, so that older readers open what they can.
  std::uint32_t version_ = 1;
  ColumnSource source_;
};

class ArchiveReader {
 public:
  /// Checks the header and the checksum, and lists the sections.
  explicit ArchiveReader(const std::filesystem::path& path, ColumnFilter filter = {});

  TerrainKind kind() const;
  void require_kind(TerrainKind wanted) const;

  bool has(std::string_view tag) const { return sections_.contains(tag); }

  /// Throws `Error` if the section is missing.
  const SectionExtent& extent(std::string_view tag) const;

  /// Throws `Error` if the section is missing, or `parse` does not take all of it.
  void read(std::string_view tag, FunctionRef<void(SectionReader&)> parse) const;

  std::string read_name() const;

 private:
  OpenFile file_;
  ColumnFilter filter_;
  std::map<std::string, SectionExtent, std::less<>> sections_;
};

/// Saves the sections that `fill` writes. Any `Error` is given the file's name.
void write_archive(const std::filesystem::path& path, FunctionRef<void(ArchiveWriter&)> fill);

/// Returns `parse(archive)`. Any `Error` is given the file's name.
template <class Parse>
auto read_archive(const std::filesystem::path& path, const Parse& parse,
                  const ColumnFilter& filter = {}) {
  return in_context(path, [&] { return parse(ArchiveReader(path, filter)); });
}

}  // namespace talus::internal
