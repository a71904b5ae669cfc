// The kinds of file that `import_terrain` reads.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "talus/core/voxel/up_axis.h"
#include "talus/io/internal/file.h"

namespace talus::internal {

struct Format {
  enum class Kind : std::uint8_t { kMesh, kPly, kPointText, kOctomap, kGeoTiff, kHeightPng };

  std::string_view extension;
  Kind kind;
  UpAxis up = UpAxis::kZ;

  bool is_raster() const { return kind == Kind::kGeoTiff || kind == Kind::kHeightPng; }
};

inline constexpr auto kFormats = std::to_array<Format>({
    {".obj", Format::Kind::kMesh, UpAxis::kY},
    {".gltf", Format::Kind::kMesh, UpAxis::kY},
    {".glb", Format::Kind::kMesh, UpAxis::kY},
    {".stl", Format::Kind::kMesh},
    {".ply", Format::Kind::kPly},
    {".xyz", Format::Kind::kPointText},
    {".pts", Format::Kind::kPointText},
    {".csv", Format::Kind::kPointText},
    {".txt", Format::Kind::kPointText},
    {".bt", Format::Kind::kOctomap},
    {".tif", Format::Kind::kGeoTiff},
    {".tiff", Format::Kind::kGeoTiff},
    {".png", Format::Kind::kHeightPng},
});

/// Null if the name has none of their extensions.
inline const Format* format_of(const std::filesystem::path& path) {
  for (const Format& format : kFormats) {
    if (has_extension(path, format.extension)) return &format;
  }
  return nullptr;
}

}  // namespace talus::internal
