// Routes for walking bodies, over storeys, stairs and caves. talus/parallel/crowd/routes.h has the
// threaded forms, which give the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/geometry/shape.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/terrain_ref.h"

namespace talus {

namespace internal {
struct Access;
class DistanceField;
}  // namespace internal

struct MaterialCost {
  Material material = kAir;
  /// Multiplies the distance walked on it; or through it, if it is not solid. From 0.1 to 100, or
  /// infinite to keep off it.
  float cost = 1;
};

/// Who walks, and where. Lengths are in world units.
struct RouteOptions {
  /// It is routed as the box around it, which is less than 64 voxels wide and 1,024 tall.
  Shape shape = {};
  /// The highest step that it climbs, and the deepest that it drops down: by default the same.
  float step_height = 0;
  std::optional<float> max_drop = {};
  /// Any other material costs 1.
  std::vector<MaterialCost> costs = {};
  /// The cells that routes keep to: by default all, but a streamed world must be given some. They,
  /// or else the solid bounds, have at most 2^26 columns and 2^36 cells.
  std::optional<CellBox> bounds = {};
};

enum class RouteStatus : std::uint8_t {
  kOnTheWay,
  /// It stands at a goal.
  kArrived,
  /// No goal can be reached from there, or there is no standing room under it.
  kNoRoute,
  /// Its position is not finite.
  kInvalid,
};

struct Heading {
  RouteStatus status = RouteStatus::kNoRoute;
  /// A level unit vector while it is on the way, and otherwise zero.
  Vec3 direction = {};
  /// The level distance that is left, times its costs. It is infinite with no route.
  float distance = 0;

  friend bool operator==(const Heading&, const Heading&) = default;
};

/// `direction` and `distance` may be left empty.
struct HeadingBatch {
  std::span<RouteStatus> status = {};
  Columns3<float> direction = {};
  std::span<float> distance = {};
};

struct Route {
  /// Places for the body's centre, from where it is to the goal.
  std::vector<Point> path;
  /// Of the path, seen from above.
  double length = 0;
};

/// The way to the nearest of some goals, from everywhere that a body can stand. It keeps no
/// reference to the terrain. Any number of threads may make `const` calls at once.
class RouteField {
 public:
  /// Each goal moves to the nearest standing room within twice the body's height and two voxels.
  /// Throws `Error` if one has none, or an option is out of range.
  RouteField(VoxelTerrainRef terrain, const RouteOptions& options, std::span<const Point> goals);
  RouteField(RouteField&& other) noexcept;
  RouteField& operator=(RouteField&& other) noexcept;
  ~RouteField();

  /// Throws as the constructor does, and then keeps the old ones.
  void set_goals(std::span<const Point> goals);

  /// Takes up edits, given the boxes that they returned. It redoes only what those affect, and ends
  /// as a new field would, but that a goal with no standing room waits for some. Throws `Error` if
  /// the terrain has another frame, or is too large. If loading fails, the field has no routes
  /// until an update succeeds.
  void update(VoxelTerrainRef terrain, std::span<const CellBox> changed);

  /// For a body whose centre is at a point, on the ground or above it.
  Heading heading(const Point& at) const;
  void headings(const Columns3<const double>& at, const HeadingBatch& headings) const;
  std::optional<Route> route_from(const Point& at) const;

  std::size_t memory_bytes() const;

 private:
  friend struct internal::Access;

  explicit RouteField(std::unique_ptr<internal::DistanceField> state);

  std::unique_ptr<internal::DistanceField> state_;
};

/// One route. It makes a whole field, so give it bounds in a large world, and keep a `RouteField`
/// for more than one.
std::optional<Route> find_route(VoxelTerrainRef terrain, const RouteOptions& options,
                                const Point& from, const Point& goal);

}  // namespace talus
