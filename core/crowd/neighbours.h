// Bodies among other bodies: who is near, who is on a ray, and keeping apart. It knows no terrain.
// talus/parallel/crowd/neighbours.h has the threaded forms, which give the same bits.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/crowd/roster.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/list_status.h"
#include "talus/core/voxel/up_axis.h"

namespace talus {

namespace internal {
struct Access;
class BodyGrid;
}  // namespace internal

/// In place of a body's index.
inline constexpr std::uint32_t kNoBody = UINT32_MAX;

/// A body with a NaN, a negative size, or a size or position past 1e12 is left out.
struct CrowdBatch {
  ShapeBatch shapes = {};
  Columns3<const double> position = {};
  /// Distinct. They break ties, so that no answer depends on the bodies' order. If this is left
  /// empty, the indices do.
  std::span<const BodyId> ids = {};
  UpAxis up = UpAxis::kY;
};

/// A list for each item. `body` is divided equally among the items.
struct NeighbourBatch {
  std::span<ListStatus> status = {};
  std::span<std::uint32_t> count = {};
  std::span<std::uint32_t> body = {};
};

struct BodyHit {
  /// Zero for a ray that starts inside it.
  float t = 0;
  std::uint32_t body = kNoBody;

  friend bool operator==(const BodyHit&, const BodyHit&) = default;
};

/// A ray with no hit has `t` 1 and `kNoBody`.
struct BodyHitBatch {
  std::span<HitStatus> status = {};
  std::span<float> t = {};
  std::span<std::uint32_t> body = {};
};

/// Seconds: finite, and not negative.
struct SeparationOptions {
  /// That of the step which is to follow.
  float dt = 1.0F / 60;
  /// A body slows for another that it would reach within this time, and within its own width. With
  /// zero, bodies only push.
  float time_gap = 0.5F;
};

/// A copy of where some bodies are, sorted into a grid. Answers name bodies by their indices.
///
/// Any number of threads may make `const` calls at once. A call throws `Error` if its columns
/// differ in length, or an option is out of range.
class Neighbours {
 public:
  explicit Neighbours(const CrowdBatch& crowd = {});
  Neighbours(Neighbours&& other) noexcept;
  Neighbours& operator=(Neighbours&& other) noexcept;
  ~Neighbours();

  /// Starts again, in the same memory. Call it once a step.
  void assign(const CrowdBatch& crowd);

  /// The bodies whose centres are within `distance`, nearest first, but for the one to `ignore`.
  /// The batch takes one to ignore for each item, or none.
  std::vector<std::uint32_t> find_near(const Point& at, float distance,
                                       std::uint32_t ignore = kNoBody) const;
  void find_near(const Columns3<const double>& at, float distance, const NeighbourBatch& found,
                 std::span<const std::uint32_t> ignore = {}) const;

  /// The first body on a ray. A box with a radius is met as the box around it.
  std::optional<BodyHit> cast_ray(const Path& ray, std::uint32_t ignore = kNoBody) const;
  void cast_rays(const PathBatch& rays, const BodyHitBatch& hits,
                 std::span<const std::uint32_t> ignore = {}) const;

  /// Gives each body the level displacement that keeps it clear of the others, as the `carry` of
  /// its next step. `velocity` is what each wants, and may be left empty for bodies that stand. A
  /// body is taken for an upright cylinder, as wide as its widest side.
  void separate(const Columns3<const float>& velocity, const Columns3<float>& carry,
                const SeparationOptions& options = {}) const;

 private:
  friend struct internal::Access;

  std::unique_ptr<internal::BodyGrid> state_;
};

/// `separate` is affected only by bodies that are within this many of the largest body's widths, on
/// each level axis.
inline constexpr double kSeparationReach = 4.001;

}  // namespace talus
