#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "talus/core/geometry/columns.h"
#include "talus/core/geometry/shape.h"
#include "talus/io/image.h"
#include "talus/simd/isa.h"

namespace talus {

class VoxelTerrainCollider;

struct VoxelPictureOptions {
  /// Pixels, from 1 to `kMaxImageEdge`.
  int width = 1280;
  int height = 720;
  /// Light paths a pixel, from 1 to 1,024. More give smoother edges and shade.
  int samples = 16;
  /// Where the camera stands, in degrees: around the up axis towards +X, from +Z if Y is up and
  /// from -Y if Z is; and above level (from -89 to 89).
  float yaw = 35;
  float pitch = 27;
  /// 1 frames all of the terrain, and more moves in on the middle of its top. From 0.01 to 10,000.
  float zoom = 1;
  /// The centres of bodies to draw with the terrain, in equally long columns, and their shape. Both
  /// are in world units.
  Columns3<const double> bodies = {};
  Shape body_shape = {};
  /// A body's colour follows its id; or, if this is empty, its index.
  std::span<const std::uint32_t> body_ids = {};
  /// In world units. The camera stands at `eye`, in place of `yaw` and `pitch`, and looks or zooms
  /// toward `target`: by default the middle of the terrain's top.
  std::optional<Point> eye = {};
  std::optional<Point> target = {};
  /// Leaves out the terrain above this height, and the bodies that stand there.
  std::optional<double> cut = {};
};

/// A picture of the solid voxels under a sun and sky, ray-cast on the caller's oneTBB arena. It is
/// the same for every instruction set and thread count. Throws `Error` if an option is out of
/// range. Of a streamed world, it shows what is loaded. It makes only `const` calls on the terrain.
Image render(const VoxelTerrainCollider& terrain, const Palette& palette,
             const VoxelPictureOptions& options = {}, const BatchOptions& batch = {});

}  // namespace talus
