#pragma once

#include <optional>
#include <span>

#include "talus/core/geometry/bounds.h"

namespace talus {

/// Tells when a group of bodies has left the box that was last activated for it. For scattered
/// bodies, use `VoxelTerrainCollider::activate_around`.
class ActiveRegionTracker {
 public:
  /// `margin`, in world units, should cover how far bodies move between updates. Throws `Error` if
  /// it is negative or not finite.
  explicit ActiveRegionTracker(double margin);

  /// Nothing while all the bodies are inside the stored box. Otherwise it stores and returns the
  /// box around them plus the margin. A box that is inside out or not finite is ignored.
  std::optional<Aabb> update(std::span<const Aabb> bodies);

  const std::optional<Aabb>& stored_box() const { return stored_; }

  /// Forgets the stored box, so the next update returns one. Call it after an edit.
  void reset() { stored_.reset(); }

 private:
  double margin_;
  std::optional<Aabb> stored_;
};

}  // namespace talus
