// What every engine's adapter does with its terrain between steps.
#pragma once

#include <span>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/internal/surface/surface.h"

namespace talus::internal {

/// World units: more than either engine's contacts span.
constexpr double kContactSpan = 0.1;

class Upkeep {
 public:
  struct Engine {
    const char* name;
    /// Its positions are floats.
    bool is_single_precision;
  };

  /// Throws `Error` if the margin is out of range, or as `require_in_range` does.
  Upkeep(VoxelTerrainCollider& terrain, double margin_voxels, const Engine& engine);

  VoxelTerrainCollider& terrain() const { return terrain_; }
  const Surface& surface() const { return surface_; }

  /// Activates the regions around `others`, and around the boxes that `add_bodies` appends.
  void activate_regions(std::span<const Aabb> others,
                        FunctionRef<void(std::vector<Aabb>& boxes)> add_bodies);

  /// Throws `Error` if there is solid in `cells` too far from the origin for the engine.
  void require_in_range(const CellBox& cells) const;

  /// A box, in world units, around every body that may have rested on the cells of an edit.
  Aabb disturbed_by(const CellBox& changed) const;

 private:
  VoxelTerrainCollider& terrain_;
  Surface surface_;
  double margin_;
  Engine engine_;
  std::vector<Aabb> boxes_;
};

/// Throws `Error` if either is negative or not finite.
void require_friction_and_restitution(double friction, double restitution);

inline constexpr const char* kCannotMove =
    "terrain cannot move or be in a compound: leave its shape on the adapter's bodies, or make a "
    "piece";

}  // namespace talus::internal
