// Moving platforms, which bodies and boxes ride and are pushed by.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "talus/core/tile/map.h"

namespace talus {

namespace internal {
struct Access;
struct PlatformStore;
}  // namespace internal

/// What a body reports when it stands on no platform.
inline constexpr std::int32_t kNoPlatform = -1;

/// A box, and its motion in one frame. Like the terrain it is made of whole pixels: its size, and
/// its top left corner at either end, are rounded to the nearest.
struct TilePlatform {
  /// From the centre to the edges: 0.5 to 2,048.
  Vec2 half;
  /// The centre as the frame starts and ends: within 131,072 pixels of the origin, and 1,024 of
  /// each other. Start each frame exactly where the last one ended.
  Vec2 from;
  Vec2 to = from;
  /// It is a floor and nothing else, like a top-only tile.
  bool one_way = false;
  Material material = 1;
  Layers layers = Layers::kAll;

  friend bool operator==(const TilePlatform&, const TilePlatform&) = default;
};

/// One frame's platforms, indexed so that a body tests only those near it. Results name a platform
/// by its place in the list. Any number of threads may use it at once, between calls of `assign`.
class TilePlatforms {
 public:
  static constexpr std::size_t kMaxCount = 1'000'000;
  static constexpr float kMaxPosition = 131'072;

  explicit TilePlatforms(std::span<const TilePlatform> platforms = {});
  TilePlatforms(TilePlatforms&& other) noexcept;
  TilePlatforms& operator=(TilePlatforms&& other) noexcept;
  ~TilePlatforms();

  /// Copies the list, into the memory of the last one. Throws `Error`, and changes nothing, if a
  /// platform has a NaN or a value out of range.
  void assign(std::span<const TilePlatform> platforms);

  std::size_t size() const;

 private:
  friend struct internal::Access;

  std::unique_ptr<internal::PlatformStore> store_;
};

}  // namespace talus
