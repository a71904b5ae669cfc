// What each reader finds in a file. Each throws `Error` with the cause, and the caller adds the
// file's name.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "talus/io/internal/budget.h"
#include "talus/readers/import.h"

namespace talus::internal {

/// Triangles, vertices or points.
constexpr std::uint64_t kMaxItems = work_limit(27);

/// One file's import.
struct Reading {
  const std::filesystem::path& path;
  const ImportOptions& options;
  std::vector<std::string> warnings;

  /// The whole file. One past the limit is refused unread.
  std::string bytes() const;

  /// How far the import is: from 0 to 1 as the file is read, and on to 2 as the world is built.
  void report(double done) const {
    if (options.progress) options.progress(done / 2);
  }
};

/// A mesh; or, with no triangles, a cloud of its vertices.
struct Model {
  std::vector<Point> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  /// One for each triangle or point; or none, and then all are material 1.
  std::vector<Material> materials;
  /// From material 1 on. Either may be empty.
  std::vector<Color> colors;
  std::vector<std::string> names;
};

/// Gives colours the materials of a model, alike ones the same.
class ColorMaterials {
 public:
  Material add(const Color& color);

  /// The mean of those that each material was given for.
  std::vector<Color> colors() const;

 private:
  struct Sum {
    Point channels;
    double count = 0;
  };

  /// For each of 6 by 7 by 6 levels of red, green and blue: its material, or 0 until it has one.
  std::array<Material, 252> materials_ = {};
  std::vector<Sum> sums_;
};

/// Rows that run east, with a NaN for no data. The second axis is north.
struct Raster {
  std::vector<float> heights;
  int width = 0;
  Vector2<double> corner;
  Vector2<double> spacing;

  /// Throws `Error` if a picture of that size passes the limits.
  static void require_size(std::uint64_t width, std::uint64_t height);

  /// For a picture that does not say where it is: north is at its top, and zero at its lower left.
  void place_at_zero(double pixel_size);
};

struct OccupancyMap {
  double resolution = 0;
  /// Cubes, in cells of that size.
  std::vector<CellBox> occupied;
  std::vector<CellBox> free;
};

/// `exact` may have the vertices of a PLY file, which assimp would round to floats.
Model read_mesh(Reading& reading, std::string bytes, std::vector<Point> exact = {});
Model read_ply(Reading& reading);
Model read_point_text(Reading& reading);
OccupancyMap read_octomap(Reading& reading);
Raster read_geotiff(Reading& reading);
Raster read_height_png(Reading& reading);

}  // namespace talus::internal
