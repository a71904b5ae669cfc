// Bodies that overlap push each other apart. That alone would let a queue crush itself, since each
// body goes on walking into the one ahead. So a body also slows for whoever is in its way, and
// steps aside for one that stands or comes toward it.
//
// Sums are of whole numbers, so they do not depend on the order of the neighbours.
#include <array>
#include <cmath>
#include <memory>

#include "talus/core/crowd/internal/body_grid.h"
#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus::internal {
namespace {

constexpr std::size_t kGrain = 512;

/// Of two radii: an overlap that is left alone, so that a crowd comes to rest.
constexpr float kSlop = 0.01F;
/// The share of an overlap that one step takes out. With all of it, a row of bodies would shake.
constexpr float kStiffness = 0.8F;
/// Of its speed: what a body keeps when it has the right of way, so that no two wait for each
/// other.
constexpr float kLeastPace = 0.3F;
/// Of two radii: bodies that meet this nearly head on both keep to their right.
constexpr float kHeadOn = 0.25F;
/// Of its speed: the fastest that a body steps aside.
constexpr float kSideStep = 0.7F;

constexpr float kUnit = 0x1p20F;

/// For two bodies on one spot.
constexpr auto kWays = std::to_array<Vector2<float>>({{1, 0},
                                                      {0.8F, 0.6F},
                                                      {0.6F, 0.8F},
                                                      {0, 1},
                                                      {-0.6F, 0.8F},
                                                      {-0.8F, 0.6F},
                                                      {0.96F, 0.28F},
                                                      {-0.28F, 0.96F}});

/// The level part of a velocity: a unit vector, and a speed.
struct Wish {
  float x;
  float z;
  float speed;
};

/// In the grid's order. A velocity that is not finite stands still.
[[gnu::noinline]] void gather_wishes(const BodyGrid& grid, Range range,
                                     const Columns3<const float>& velocity, Wish* wishes) {
  const std::span<const float> across = grid.up() == UpAxis::kY ? velocity.z : velocity.y;
  for (std::size_t place = range.begin; place < range.end; ++place) {
    const std::uint32_t index = grid.bodies()[place].index;
    wishes[place] = velocity.empty() ? Wish{} : Wish{velocity.x[index], across[index], 0};
  }
  for (Wish& wish : std::span(wishes + range.begin, wishes + range.end)) {
    const float speed = std::sqrt(wish.x * wish.x + wish.z * wish.z);
    wish = speed > 1e-12F && speed < 1e18F ? Wish{wish.x / speed, wish.z / speed, speed} : Wish{};
  }
}

/// What the neighbours of one body do to it.
class Jostle {
 public:
  /// `wish` is in an array that runs beside that of `body`.
  Jostle(const GridBody& body, const Wish* wish, UpAxis up, float time_gap)
      : body_(body),
        wishes_(wish),
        up_(up),
        wish_(*wish),
        look_(min(wish_.speed * time_gap, 2 * body.radius)) {}

  /// Holds the centre of any body of a level that can affect it.
  Aabb reach(const BodyGrid::Level& level) const {
    const double touch = (body_.radius + level.radius) * 1.00001;
    const Point half = {touch, (body_.half_height + level.half_height) * 1.00001, touch};
    const Point ahead = {wish_.x * look_, 0, wish_.z * look_};
    return {body_.at - half + Point{min(ahead.x, 0.0), 0, min(ahead.z, 0.0)},
            body_.at + half + Point{max(ahead.x, 0.0), 0, max(ahead.z, 0.0)}};
  }

  TALUS_INLINE void meet(const GridBody& other) {
    const Vec3 apart = vector_cast<float>(other.at - body_.at);
    const float touch = body_.radius + other.radius;
    const float ahead = wish_.x * apart.x + wish_.z * apart.z;
    // From the nearest point of what it looks along.
    const float along = min(max(ahead, 0.0F), look_);
    const float off_x = apart.x - wish_.x * along;
    const float off_z = apart.z - wish_.z * along;
    if (!((off_x * off_x + off_z * off_z < touch * touch) &
          (abs(apart.y) < body_.half_height + other.half_height) & (&other != &body_))) {
      return;
    }
    push_from(other, apart, touch);
    if (ahead > 0 && look_ > 0) give_way_to(other, apart, touch, ahead);
  }

  /// In upright axes.
  Vec3 carry(float dt) const {
    const float gain = kStiffness / kUnit / max(1.0F, 0.5F * to_float(contacts_));
    Vec3 push = {static_cast<float>(push_x_) * gain, 0, static_cast<float>(push_z_) * gain};
    const float radii = std::sqrt(dot(push, push));
    push = push * (radii > 0.5F ? 0.5F / radii * body_.radius : body_.radius);
    const float stride = wish_.speed * dt;
    const float aside =
        min(max(static_cast<float>(aside_) / kUnit, -1.0F), 1.0F) * kSideStep * (1 - pace_);
    return push + Vec3{wish_.x, 0, wish_.z} * ((pace_ - 1) * stride) +
           right_of(wish_) * (aside * stride);
  }

 private:
  Vec3 right_of(const Wish& wish) const {
    return Vec3{-wish.z, 0, wish.x} * (up_ == UpAxis::kY ? 1.0F : -1.0F);
  }

  void push_from(const GridBody& other, const Vec3& apart, float touch) {
    const float distance = std::sqrt(apart.x * apart.x + apart.z * apart.z);
    const float depth = touch * (1 - kSlop) - distance;
    if (depth <= 0) return;
    Vector2<float> way = kWays[(body_.id ^ other.id) * 0x9E3779B9U >> 29];
    if (distance > 1e-6F * touch) {
      way = {apart.x / distance, apart.z / distance};
    } else if (((body_.id + other.id) * 0x85EBCA6BU >> 31 != 0) != (body_.id < other.id)) {
      way = {-way.x, -way.y};
    }
    // The lighter moves the more.
    const float ratio = body_.radius / other.radius;
    const float radii = min(depth / body_.radius / (1 + ratio * ratio), 16.0F);
    push_x_ -= static_cast<std::int64_t>(way.x * radii * kUnit);
    push_z_ -= static_cast<std::int64_t>(way.y * radii * kUnit);
    ++contacts_;
  }

  void give_way_to(const GridBody& other, const Vec3& apart, float touch, float ahead) {
    const float beside = dot(right_of(wish_), apart);
    const float free = ahead - std::sqrt(max(touch * touch - beside * beside, 0.0F));
    const float share = min(max(free / look_, 0.0F), 1.0F);
    const Wish& theirs = wishes_[&other - &body_];
    const bool opposed = theirs.speed == 0 || wish_.x * theirs.x + wish_.z * theirs.z < -0.5F;
    // One that follows waits. Of two that are in each other's way, the later id backs off, or they
    // would jam a door.
    const float retreat = theirs.x * apart.x + theirs.z * apart.z;
    const bool yields = retreat < 0 && body_.id > other.id;
    const float least = retreat > 0 ? 0 : yields ? -kLeastPace : kLeastPace;
    pace_ = min(pace_, least + (1 - least) * share);
    if (!opposed) return;
    // Both choose their sides by the path of the earlier id. By its own, each would change sides
    // whenever its route turned it back toward their line, and they would never pass.
    const float side = yields ? -dot(right_of(theirs), apart) : beside;
    aside_ +=
        static_cast<std::int64_t>((side > kHeadOn * touch ? share - 1 : 1 - share) * 4 * kUnit);
  }

  const GridBody& body_;
  const Wish* wishes_;
  UpAxis up_;
  Wish wish_;
  /// How far ahead it looks.
  float look_;

  /// In its own radii, times `kUnit`.
  std::int64_t push_x_ = 0;
  std::int64_t push_z_ = 0;
  int contacts_ = 0;
  /// The share of its speed that it keeps, and how much it wants to step to its right.
  float pace_ = 1;
  std::int64_t aside_ = 0;
};

[[gnu::noinline]] void separate_some(const BodyGrid& grid, Range range, const Wish* wishes,
                                     const Columns3<float>& carry,
                                     const SeparationOptions& options) {
  for (std::size_t place = range.begin; place < range.end; ++place) {
    const GridBody& body = grid.bodies()[place];
    const std::uint32_t later = grid.bodies()[min(place + 8, range.end - 1)].index;
    for (const float* axis : {carry.x.data(), carry.y.data(), carry.z.data()})
      TALUS_PREFETCH(axis + later, 1);
    Jostle jostle(body, wishes + place, grid.up(), options.time_gap);
    for (const BodyGrid::Level& level : grid.levels()) {
      if (body.radius == 0) break;
      grid.for_some_in(level, jostle.reach(level),
                       [&](const GridBody& other) TALUS_INLINE_LAMBDA { jostle.meet(other); });
    }
    // Adding zero leaves no negative zero.
    const Vec3 moved = upright(grid.up(), jostle.carry(options.dt) + Vec3{});
    carry.x[body.index] = moved.x;
    carry.y[body.index] = moved.y;
    carry.z[body.index] = moved.z;
  }
}

}  // namespace

void separate(RunRanges run, const BodyGrid& grid, const Columns3<const float>& velocity,
              const Columns3<float>& carry, const SeparationOptions& options) {
  allow_column("velocity", velocity, grid.count());
  require_column("carry", carry, grid.count());
  for (const float seconds : {options.dt, options.time_gap}) {
    if (!(seconds >= 0 && std::isfinite(seconds)))
      throw Error("dt and time_gap must be finite, and not negative");
  }
  if (grid.bodies().size() < grid.count()) {
    for (const std::span<float> axis : {carry.x, carry.y, carry.z}) std::ranges::fill(axis, 0.0F);
  }
  const auto wishes = std::make_unique_for_overwrite<Wish[]>(grid.bodies().size());
  run(grid.bodies().size(), 8 * kGrain, [&](Range range) {
    const DefaultFloatMode float_mode;
    gather_wishes(grid, range, velocity, wishes.get());
  });
  run(grid.bodies().size(), kGrain, [&](Range range) {
    const DefaultFloatMode float_mode;
    separate_some(grid, range, wishes.get(), carry, options);
  });
}

}  // namespace talus::internal
