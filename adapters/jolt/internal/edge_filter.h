// Removes contacts with internal edges, which Jolt's active edges let through.
//
// A convex edge may run into more solid, as a step's does into the side of its stair. A shape that
// slides along that side meets the edge, or the riser behind it, and stops. But a shape that lies
// flat against a plane is wholly in front of it, so nothing behind that plane can be in its way.
#pragma once

#include <array>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/CollideShape.h>

#include "talus/adapters/jolt/internal/shape.h"

namespace talus::internal {

/// Holds the contacts of one convex shape until it has them all.
class EdgeFilter final : public JPH::CollideShapeCollector {
 public:
  /// `centre` is the shape's, in the terrain's scaled coordinates.
  EdgeFilter(const JoltShape& terrain, JPH::Vec3Arg scale, JPH::Mat44Arg placement,
             JPH::Vec3Arg centre, const JPH::CollideShapeSettings& settings,
             JPH::CollideShapeCollector& out);
  ~EdgeFilter() override;

  /// The shape lies flat against this face, and that contact has been reported.
  void add_support(const Face& face, float depth);

  /// What the next hits are on. Give Jolt every edge as active, so that their normals are true.
  void set_triangle(const Face& face, const FaceHalf& triangle);
  void AddHit(const JPH::CollideShapeResult& hit) override;

  /// Passes on the contacts that remain.
  void finish();

 private:
  struct Held {
    Face face;
    JPH::CollideShapeResult hit;
    bool is_flat;
    bool supports = false;
  };

  bool is_hidden(const Held& held) const;

  const JoltShape& terrain_;
  JPH::Vec3 scale_;
  JPH::Mat44 placement_;
  JPH::Vec3 centre_;
  const JPH::CollideShapeSettings& settings_;
  JPH::CollideShapeCollector& out_;
  Face face_;
  FaceHalf triangle_;
  std::vector<Held> held_;
  /// By direction, the outermost plane that the shape lies against, in cells along its normal.
  std::array<int, 6> supports_;

  /// The thread's last list, for its memory.
  static thread_local std::vector<Held> spare;
};

}  // namespace talus::internal
