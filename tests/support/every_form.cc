#include "talus/tests/support/every_form.h"

#include <bit>
#include <cmath>
#include <cstdint>

namespace talus::test {
namespace {

/// Unlike `==`, this tells a negative zero from a positive one.
template <class T>
bool same_bits(const Vector3<T>& a, const Vector3<T>& b) {
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  return bits(a.x) == bits(b.x) && bits(a.y) == bits(b.y) && bits(a.z) == bits(b.z);
}

bool same_bits(const MaybeHit& a, const MaybeHit& b) {
  if (!a || !b) return a == b;
  return a == b && same_bits(a->point, b->point) && same_bits(a->normal, b->normal) &&
         std::signbit(a->t) == std::signbit(b->t);
}

template <class One, class Batch>
std::vector<MaybeHit> hits_in_every_form(std::span<const Query> queries, const One& one,
                                         const Batch& batch) {
  std::vector<MaybeHit> answers;
  for (const Query& query : queries) answers.push_back(one(query));
  const QueryColumns columns(queries);
  for (const Isa isa : supported_isas()) {
    Hits hits(queries.size());
    batch(columns, hits, BatchOptions{isa});
    for (std::size_t i = 0; i < queries.size(); ++i) {
      if (same_bits(hits[i], answers[i]) && hits.status[i] != HitStatus::kInvalid) continue;
      ADD_FAILURE() << isa_name(isa) << " differs for " << queries[i];
      break;
    }
  }
  return answers;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Query& query) {
  return out << "half " << query.shape.half_extents << " radius " << query.shape.radius << " from "
             << query.path.from << " by " << query.path.motion;
}

QueryColumns::QueryColumns(std::span<const Query> queries) {
  for (const Query& query : queries) {
    half_extents.push_back(query.shape.half_extents);
    radius.push_back(query.shape.radius);
    from.push_back(query.path.from);
    motion.push_back(query.path.motion);
  }
}

std::vector<MaybeHit> rays(const VoxelTerrainCollider& terrain, std::span<const Query> queries) {
  return hits_in_every_form(
      queries, [&](const Query& query) { return cast_ray(terrain, query.path); },
      [&](const QueryColumns& columns, Hits& hits, const BatchOptions& batch) {
        simd::cast_rays(terrain, columns.paths(), hits, batch);
      });
}

std::vector<MaybeHit> casts(const VoxelTerrainCollider& terrain, std::span<const Query> queries) {
  return hits_in_every_form(
      queries, [&](const Query& query) { return cast_shape(terrain, query.shape, query.path); },
      [&](const QueryColumns& columns, Hits& hits, const BatchOptions& batch) {
        simd::cast_shapes(terrain, columns.shapes(), columns.paths(), hits, batch);
      });
}

std::vector<MoveResult> moves(const VoxelTerrainCollider& terrain, std::span<const Query> queries,
                              const MoveOptions& options) {
  std::vector<MoveResult> answers;
  for (const Query& query : queries)
    answers.push_back(move_shape(terrain, query.shape, query.path, options));
  for (const Isa isa : supported_isas()) {
    QueryColumns columns(queries);
    std::vector<MoveFlags> flags(queries.size());
    std::vector<Material> ground(queries.size());
    simd::move_shapes(terrain, {columns.shapes(), columns.from, columns.motion, flags, ground},
                      options, {isa});
    for (std::size_t i = 0; i < queries.size(); ++i) {
      const MoveResult result = {columns.from[i], flags[i], ground[i]};
      if (result == answers[i] && same_bits(result.position, answers[i].position)) continue;
      ADD_FAILURE() << isa_name(isa) << " differs for " << queries[i] << ": " << result.position
                    << " against " << answers[i].position;
      break;
    }
  }
  return answers;
}

void steps(VoxelTerrainCollider& terrain, std::span<VoxelBody> bodies, const StepOptions& options) {
  std::vector<Query> before;  // With velocity for motion.
  for (VoxelBody& body : bodies) {
    before.push_back({body.shape, {body.position, body.velocity}});
    step(terrain, body, options);
  }
  for (const Isa isa : supported_isas()) {
    QueryColumns columns(before);
    std::vector<MoveFlags> flags(bodies.size());
    std::vector<Material> ground(bodies.size());
    simd::step(terrain, {columns.shapes(), columns.from, columns.motion, flags, ground}, options,
               {isa});
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const VoxelBody& body = bodies[i];
      if (same_bits(columns.from[i], body.position) &&
          same_bits(columns.motion[i], body.velocity) && flags[i] == body.flags &&
          ground[i] == body.ground_material) {
        continue;
      }
      ADD_FAILURE() << isa_name(isa) << " differs for " << before[i];
      break;
    }
  }
}

MaybeHit ray(const VoxelTerrainCollider& terrain, const Point& from, const Vec3& motion) {
  const MaybeHit hit = rays(terrain, {{Query{{}, {from, motion}}}})[0];
  EXPECT_EQ(ray_is_blocked(terrain, {from, motion}), hit.has_value());
  return hit;
}

MaybeHit cast(const VoxelTerrainCollider& terrain, const Shape& shape, const Point& from,
              const Vec3& motion) {
  return casts(terrain, {{Query{shape, {from, motion}}}})[0];
}

MoveResult move(const VoxelTerrainCollider& terrain, const Shape& shape, const Point& from,
                const Vec3& motion, const MoveOptions& options) {
  return moves(terrain, {{Query{shape, {from, motion}}}}, options)[0];
}

VoxelTerrainCollider terrain_of(std::initializer_list<CellBox> solids) {
  VoxelOctree octree;
  for (const CellBox& box : solids) octree.fill_box(box, 1);
  return VoxelTerrainCollider(std::move(octree));
}

::testing::AssertionResult near(const Point& got, const Point& wanted, double within) {
  const Point error = got - wanted;
  if (std::abs(error.x) <= within && std::abs(error.y) <= within && std::abs(error.z) <= within) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << got << " is not within " << within << " of " << wanted;
}

::testing::AssertionResult hits_at(const MaybeHit& hit, double t, const Vec3& normal) {
  if (!hit) return ::testing::AssertionFailure() << "it misses";
  if (hit->inside) return ::testing::AssertionFailure() << "it starts inside";
  if (std::abs(hit->t - t) > 1e-6) return ::testing::AssertionFailure() << "t is " << hit->t;
  return near(vector_cast<double>(hit->normal), vector_cast<double>(normal));
}

::testing::AssertionResult starts_inside(const MaybeHit& hit) {
  if (hit && hit->inside && hit->t == 0 && hit->normal == Vec3{})
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it does not start inside";
}

}  // namespace talus::test
