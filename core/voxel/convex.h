// Boxes, capsules and convex hulls at any rotation, and robots made of many spheres or capsules.
// talus/simd/voxel/convex.h has the batch forms, which give the same bits.
//
// These read the voxels, and need no activation. Touching is not overlapping, and the limits are
// those of `cast_shape`; a shape thinner than 6e-5 voxel is grown by 3e-5. Each call throws `Error`
// for an item that a batch would mark invalid or not loaded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "talus/core/geometry/shape.h"
#include "talus/core/voxel/contacts.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/pose.h"
#include "talus/core/voxel/query_options.h"

namespace talus {

namespace internal {
struct Access;
struct HullShape;
}  // namespace internal

inline constexpr std::size_t kMaxHullPoints = 256;

/// The convex hull of some points, in world units from the position of its pose. They may lie in a
/// plane or on a line. It never changes, so copies are cheap, and threads may share it.
class Hull {
 public:
  /// Throws `Error` for no points, more than `kMaxHullPoints`, or one that is not finite.
  explicit Hull(std::span<const Vec3> points);

 private:
  friend struct internal::Access;

  std::shared_ptr<const internal::HullShape> state_;
};

/// A shape that a pose can turn: pass a `Box`, `Sphere`, `Capsule`, `Shape` or `Hull`. A capsule
/// that is not turned stands along the up axis.
struct Convex {
  /// Unused if there is a hull.
  Shape shape;
  std::optional<Hull> hull;

  Convex() = default;
  Convex(const Shape& any) : shape(any) {}
  Convex(const Box& box) : shape(box) {}
  Convex(const Sphere& sphere) : shape(sphere) {}
  Convex(const Capsule& capsule) : shape(capsule) {}
  Convex(Hull points) : hull(std::move(points)) {}
};

/// The shapes of a batch: `all`, unless a column gives each item its own size, as in a
/// `ShapeBatch`. A hull takes no columns.
struct ConvexBatch {
  Convex all = {};
  Columns3<const float> half_extents = {};
  std::span<const float> radius = {};
};

/// A sphere of a robot, or a capsule from `centre - half_axis` to `centre + half_axis`. It is in
/// world units, in the frame of the link that carries it.
struct RobotPart {
  Vec3 centre;
  float radius = 0;
  Vec3 half_axis = {};
  std::uint32_t link = 0;
};

/// Where a batch of robots puts its answers.
struct RobotOverlapBatch {
  std::span<OverlapStatus> status = {};
  /// The index of the first part that overlaps, or -1. It may be left empty.
  std::span<std::int32_t> part = {};
};

/// Whether a shape is more than 1e-5 voxel into the terrain.
bool convex_overlaps(VoxelTerrainRef terrain, const Convex& shape, const Pose& pose,
                     const QueryOptions& options = {});

/// The first impact of a shape that moves from `pose` by `motion`, without turning on the way.
std::optional<Hit> cast_convex(VoxelTerrainRef terrain, const Convex& shape, const Pose& pose,
                               const Vec3& motion, const QueryOptions& options = {});

/// The contacts of a shape, deepest first.
///
/// Each plane gives up to four, each with its own depth. Only faces, and edges and corners that jut
/// out, give any: seams never do. A shape whose centre is in solid is also pushed the shortest way
/// out along an axis.
std::vector<Contact> find_convex_contacts(VoxelTerrainRef terrain, const Convex& shape,
                                          const Pose& pose, const ContactOptions& options = {});

/// The materials, solid or not, that a shape overlaps or is within 1e-3 voxel of. Air is left out.
MaterialSet find_materials(VoxelTerrainRef terrain, const Convex& shape, const Pose& pose);

/// The index of the first of `parts` that overlaps the terrain. `links` has a pose for each link: a
/// rigid robot has one. It also throws if a part's link has no pose, or its size is impossible.
std::optional<std::size_t> find_robot_overlap(VoxelTerrainRef terrain,
                                              std::span<const RobotPart> parts,
                                              const PoseBatch& links,
                                              const QueryOptions& options = {});

}  // namespace talus
