#pragma once

#include <concepts>
#include <cstdint>

#include "talus/core/function_ref.h"
#include "talus/core/voxel/bvh.h"

namespace talus {

/// A shape made of many parts, which a hierarchy finds and `map_part_at` produces on demand.
/// `PartId` is made from the 64-bit ids in the hierarchy.
template <class T>
concept CompositeShape = std::constructible_from<typename T::PartId, std::uint64_t> &&
                         requires(const T& shape, typename T::PartId id,
                                  FunctionRef<void(const typename T::Part&)> callback) {
                           shape.map_part_at(id, callback);
                           { shape.bvh() } -> std::same_as<BvhView>;
                         };

/// What a physics engine should file a shape under.
enum class ShapeType : std::uint8_t { kCustom };

struct MassProperties {
  /// Zero for a static shape.
  double mass = 0;
  Point centre;
};

/// In world units.
struct BoundingSphere {
  Point centre;
  double radius = 0;
};

}  // namespace talus
