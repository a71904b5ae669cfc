// The terrain's surface as engines want it: small faces, found under a box or along a path. The
// adapters see the terrain through this alone.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "talus/core/function_ref.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/internal/base/cubes.h"
#include "talus/core/voxel/internal/base/face.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus::internal {

class TerrainReader;

/// Faces are cut at the borders of aligned cubes of this level, since engines lose precision on
/// triangles far larger than their bodies.
constexpr int kFaceTileLevel = 5;

/// One of the two triangles of a face.
struct FaceHalf {
  /// In cells, counter-clockwise seen from outside. The first and last are the diagonal's ends.
  std::array<Cell, 3> vertices;

  /// Bit 0 is set if the first edge is convex, and bit 1 if the second is.
  std::uint8_t convex_edges = 0;
};

/// `half` is 0 or 1.
FaceHalf half_of(const Face& face, int half);

/// Triangles for an engine.
struct FaceHalves {
  Face face;
  /// Bit `half` is set for each half that is wanted.
  unsigned halves = 3;
  /// The voxel that their ids name.
  Cell voxel = face.voxels().min;
  /// It stands for a plane that reaches past the shape on every side.
  bool is_plane = false;
};

/// The shortest way out for a point in solid.
struct WayOut {
  /// The cell that holds the point.
  Cell cell;
  FaceDirection direction = FaceDirection::kTop;
  /// Where the surface is on that axis, in world units.
  double surface = 0;
};

/// The faces of the voxels in one window of the terrain. Boxes and points are in world units,
/// counted from the terrain's origin.
/// It is as safe for threads as the terrain's `const` calls, and a box with a NaN finds nothing.
class Surface {
 public:
  /// The whole world. `terrain` outlives this, and its copies.
  explicit Surface(const VoxelTerrainCollider& terrain);
  /// The same terrain through another window, whose sides are on the borders of tiles.
  Surface within(const CellBox& window) const;

  /// An engine cannot take an exception. So a chunk that fails to load is left as air, and the
  /// first such failure, in any window, is kept until this throws it.
  void throw_failure();
  /// Keeps an `Error` for that, from inside an engine.
  void defer_error(const char* message) const;

  /// Holds all the terrain's solid, in this window or not.
  const CellBox& solid_bounds() const;
  /// False only if the terrain is not streamed, and `cells` hold none.
  bool may_have_solid(const CellBox& cells) const;
  /// Its own origin is zero.
  const VoxelScale& scale() const { return scale_; }
  Point origin() const;
  const CellBox& window() const { return window_; }
  double voxel_size() const { return scale_.size; }

  /// Visits each face that touches `box`.
  void visit_under(const Aabb& box, FunctionRef<void(const Face&)> visit) const;

  /// Visits what a convex shape within `box` may be in contact with. If the shape is a core grown
  /// by a radius, `core` is a box around that; or else `box` again.
  ///
  /// Contacts with seams trip bodies, so few are shown. Faces of one plane that cover all of the
  /// core become one triangle, and a face is left out if the core is beyond one of its seams.
  /// Returns whether there is any solid in reach.
  bool visit_near_contact(const Aabb& box, const Aabb& core,
                          FunctionRef<void(const FaceHalves&)> visit) const;

  /// Visits each face that `box` touches as it moves by `motion`, once, with the time from 0 to 1
  /// at which it first does. `visit` returns the time after which no more are wanted; `limit` is
  /// that time at the start. The cost follows the length of the path, not its bounds.
  void visit_along(const Aabb& box, const Point& motion, double limit,
                   FunctionRef<double(const Face&, double time)> visit) const;

  /// Visits boxes that make up the solid, if they touch `box`. They do not depend on that.
  void visit_boxes(const Aabb& box, FunctionRef<void(const CellBox&)> visit) const;

  /// The face on one side of a voxel, if that side is exposed.
  std::optional<Face> face_at(const Cell& cell, FaceDirection direction) const;

  /// The voxel under `point` in the plane of that face, or else the nearest on the face itself.
  Cell cell_under(const Cell& cell, FaceDirection direction, const Point& point) const;

  /// The cell that holds `point`, if it is solid and in the window.
  std::optional<Cell> solid_cell_at(const Point& point) const;

  /// Nothing unless `solid_cell_at` finds a cell.
  std::optional<WayOut> way_out(const Point& point) const;

  /// These see all the terrain, in this window or not. An invalid ray misses.
  std::optional<Hit> cast_ray(const Path& ray) const;
  bool has_solid(const CellBox& cells) const;
  Material material_at(const Cell& cell) const;

 private:
  void visit_cells(const CellBox& cells, const CellBox& window,
                   FunctionRef<void(const Face&)> visit) const;

  std::shared_ptr<TerrainReader> reader_;
  CellBox window_;
  VoxelScale scale_;
};

}  // namespace talus::internal
