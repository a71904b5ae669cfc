// The batches of neighbours.h and routes.h.
#include "talus/core/crowd/internal/body_grid.h"
#include "talus/core/crowd/internal/distance_field.h"
#include "talus/core/internal/access.h"
#include "talus/core/internal/float_mode.h"
#include "talus/parallel/crowd/neighbours.h"
#include "talus/parallel/crowd/routes.h"
#include "talus/parallel/internal/for_each_range.h"

namespace talus::parallel {

using internal::for_each_range;
using internal::state_of;

void assign(Neighbours& neighbours, const CrowdBatch& crowd) {
  state_of(neighbours).assign(crowd, for_each_range);
}

void find_near(const Neighbours& neighbours, const Columns3<const double>& at, float distance,
               const NeighbourBatch& found, std::span<const std::uint32_t> ignore) {
  internal::find_near(for_each_range, state_of(neighbours), at, distance, found, ignore);
}

void cast_rays(const Neighbours& neighbours, const PathBatch& rays, const BodyHitBatch& hits,
               std::span<const std::uint32_t> ignore) {
  internal::cast_rays(for_each_range, state_of(neighbours), rays, hits, ignore);
}

void separate(const Neighbours& neighbours, const Columns3<const float>& velocity,
              const Columns3<float>& carry, const SeparationOptions& options) {
  internal::separate(for_each_range, state_of(neighbours), velocity, carry, options);
}

RouteField make_route_field(VoxelTerrainRef terrain, const RouteOptions& options,
                            std::span<const Point> goals) {
  const internal::DefaultFloatMode float_mode;
  return internal::Access::make<RouteField>(
      std::make_unique<internal::DistanceField>(terrain, options, goals, for_each_range));
}

void update(RouteField& field, VoxelTerrainRef terrain, std::span<const CellBox> changed) {
  const internal::DefaultFloatMode float_mode;
  state_of(field).update(terrain, changed, for_each_range);
}

void headings(const RouteField& field, const Columns3<const double>& at,
              const HeadingBatch& headings) {
  internal::find_headings(for_each_range, state_of(field), at, headings);
}

}  // namespace talus::parallel
