#include "talus/adapters/jolt/internal/edge_filter.h"

#include <algorithm>
#include <climits>
#include <utility>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/ActiveEdges.h>

namespace talus::internal {
namespace {

/// In world units. A shape that is sunk deeper, or is farther off, may well meet what is behind.
constexpr float kDeepest = 0.05F;
constexpr float kFarthest = 0.15F;
/// The cosine of a degree.
constexpr float kFlat = 0.99985F;

/// How far a face reaches in a direction.
int reach_of(const Face& face, FaceDirection direction) {
  const int axis = axis_of(direction);
  return sign_of(direction) > 0 ? face.max[axis] : -face.min[axis];
}

}  // namespace

thread_local std::vector<EdgeFilter::Held> EdgeFilter::spare;

EdgeFilter::EdgeFilter(const JoltShape& terrain, JPH::Vec3Arg scale, JPH::Mat44Arg placement,
                       JPH::Vec3Arg centre, const JPH::CollideShapeSettings& settings,
                       JPH::CollideShapeCollector& out)
    : terrain_(terrain),
      scale_(scale),
      placement_(placement),
      centre_(centre),
      settings_(settings),
      out_(out),
      held_(std::move(spare)) {
  SetContext(out.GetContext());
  UpdateEarlyOutFraction(out.GetEarlyOutFraction());
  held_.clear();
  supports_.fill(INT_MIN);
}

EdgeFilter::~EdgeFilter() { spare = std::move(held_); }

void EdgeFilter::add_support(const Face& face, float depth) {
  if (depth > kDeepest || depth < -kFarthest) return;
  int& plane = supports_[static_cast<std::size_t>(face.direction())];
  plane = std::max(plane, reach_of(face, face.direction()));
}

void EdgeFilter::set_triangle(const Face& face, const FaceHalf& triangle) {
  face_ = face;
  triangle_ = triangle;
}

void EdgeFilter::AddHit(const JPH::CollideShapeResult& hit) {
  const JPH::Mat44 to_local = placement_.InversedRotationTranslation();
  const JPH::Vec3 axis = to_local.Multiply3x3(hit.mPenetrationAxis);
  const JPH::Vec3 outward = jolt_normal(face_.direction()) * scale_.GetSign();
  Held& held = held_.emplace_back(face_, hit, -axis.Dot(outward) > kFlat * axis.Length());
  if (settings_.mActiveEdgeMode != JPH::EActiveEdgeMode::CollideOnlyWithActive) return;
  const auto [a, b, c] = terrain_.local_vertices(triangle_);
  held.hit.mPenetrationAxis = placement_.Multiply3x3(
      JPH::ActiveEdges::FixNormal(a * scale_, b * scale_, c * scale_,
                                  outward.Dot(centre_ - a * scale_) >= 0 ? -outward : outward,
                                  triangle_.convex_edges, to_local * hit.mContactPointOn2, axis,
                                  to_local.Multiply3x3(settings_.mActiveEdgeMovementDirection)));
}

bool EdgeFilter::is_hidden(const Held& held) const {
  if (settings_.mActiveEdgeMode != JPH::EActiveEdgeMode::CollideOnlyWithActive) return false;
  for (std::size_t index = 0; index < supports_.size(); ++index) {
    const auto direction = static_cast<FaceDirection>(index);
    if (held.is_flat && held.face.direction() == direction) continue;
    if (reach_of(held.face, direction) <= supports_[index]) return true;
  }
  return false;
}

void EdgeFilter::finish() {
  // Deepest first, and only what remains hides the rest, so no two hide each other.
  for (Held* next = nullptr;; add_support(next->face, next->hit.mPenetrationDepth)) {
    next = nullptr;
    for (Held& held : held_) {
      const bool is_new = held.is_flat && !is_hidden(held) && !held.supports;
      if (is_new && (next == nullptr || held.hit.mPenetrationDepth > next->hit.mPenetrationDepth))
        next = &held;
    }
    if (next == nullptr) break;
    next->supports = true;
  }
  for (const Held& held : held_) {
    if ((held.supports || !is_hidden(held)) &&
        -held.hit.mPenetrationDepth < out_.GetEarlyOutFraction())
      out_.AddHit(held.hit);
  }
}

}  // namespace talus::internal
