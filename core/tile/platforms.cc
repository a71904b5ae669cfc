#include "talus/core/tile/platforms.h"

#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/grid.h"
#include "talus/core/tile/internal/platform_store.h"

namespace talus {
namespace internal {
namespace {

bool is_within(const Vec2& value, float low, float high) {
  return low <= value.x && value.x <= high && low <= value.y && value.y <= high;
}

void check_platforms(std::span<const TilePlatform> platforms) {
  if (platforms.size() > TilePlatforms::kMaxCount) {
    throw Error("a frame has at most " + std::to_string(TilePlatforms::kMaxCount) + " platforms");
  }
  for (const TilePlatform& platform : platforms) {
    // A motion of 1,024 stays valid however its two ends were rounded.
    if (is_within(platform.half, 0.5F, 2048) &&
        is_within(platform.from, -TilePlatforms::kMaxPosition, TilePlatforms::kMaxPosition) &&
        is_within(platform.to - platform.from, -1024.5F, 1024.5F)) {
      continue;
    }
    throw Error("platform " + std::to_string(&platform - platforms.data()) +
                " needs half extents from 0.5 to 2048, a centre within 131072 pixels and a motion "
                "within 1024");
  }
}

CellBox2 pixels_of(const Vec2& centre, const Vec2& half) {
  const auto nearest = [](const Vec2& value) {
    return Cell2{floor_to_int(value.x + 0.5F), floor_to_int(value.y + 0.5F)};
  };
  const Cell2 corner = nearest(centre - half);
  return {corner, corner + nearest(half * 2.0F)};
}

[[gnu::noinline]] void fill(PlatformStore& store, std::span<const TilePlatform> platforms) {
  check_platforms(platforms);
  store.platforms.clear();
  store.index.clear();
  for (const TilePlatform& given : platforms) {
    const Platform& platform = store.platforms.emplace_back(
        Platform{pixels_of(given.from, given.half), pixels_of(given.to, given.half),
                 given.one_way ? kTopOnlyCells : kFullCells, given.material, given.layers});
    const auto [low, high] = join(platform.before, platform.after);
    store.index.add({to_float(low.x), to_float(low.y), to_float(high.x), to_float(high.y)});
  }
}

}  // namespace
}  // namespace internal

TilePlatforms::TilePlatforms(std::span<const TilePlatform> platforms)
    : store_(std::make_unique<internal::PlatformStore>()) {
  assign(platforms);
}

TilePlatforms::TilePlatforms(TilePlatforms&& other) noexcept = default;
TilePlatforms& TilePlatforms::operator=(TilePlatforms&& other) noexcept = default;
TilePlatforms::~TilePlatforms() = default;

void TilePlatforms::assign(std::span<const TilePlatform> platforms) {
  const internal::DefaultFloatMode mode;
  internal::fill(*store_, platforms);
}

std::size_t TilePlatforms::size() const { return store_->platforms.size(); }

}  // namespace talus
