// The shapes that a level author draws. A pixel belongs to a closed one if its centre is inside.
#pragma once

#include <cstdint>
#include <vector>

#include "talus/core/tile/geometry.h"
#include "talus/io/tile/internal/bitmap.h"

namespace talus::internal {

struct Vertex {
  double x = 0;
  double y = 0;
};

/// Turns a shape clockwise about its origin, then puts that origin at a point.
class Placement {
 public:
  Placement() = default;
  Placement(const Vertex& origin, double degrees);

  Vertex to_world(const Vertex& local) const;
  Vertex to_local(const Vertex& world) const;

 private:
  Vertex origin_;
  double cosine_ = 1;
  double sine_ = 0;
};

struct Outline {
  enum class Kind : std::uint8_t {
    /// Filled by the even-odd rule.
    kPolygon,
    /// Inside the parallelogram of 4 corners.
    kEllipse,
    /// The pixels that it runs through, with no diagonal gaps.
    kLine,
  };

  std::vector<Vertex> corners;
  Kind kind = Kind::kPolygon;

  /// A box around its pixels.
  CellBox2 pixels() const;

  /// How often its edges cross the rows of a box of pixels, which is the work of drawing them.
  std::uint64_t crossings(const CellBox2& box) const;

  /// Sets its pixels in a bitmap whose top left is at `corner`.
  void draw(Bitmap& bitmap, const Cell2& corner) const;
};

/// The first pixel whose centre is at or after a coordinate.
int first_pixel_from(double coordinate);

}  // namespace talus::internal
