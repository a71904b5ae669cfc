// The calls of `RouteField`, shared among the threads of the caller's oneTBB arena. Results do not
// depend on the number of threads. Standing room is found on all of them, and distances on one.
#pragma once

#include "talus/core/crowd/routes.h"

namespace talus::parallel {

RouteField make_route_field(VoxelTerrainRef terrain, const RouteOptions& options,
                            std::span<const Point> goals);

void update(RouteField& field, VoxelTerrainRef terrain, std::span<const CellBox> changed);

void headings(const RouteField& field, const Columns3<const double>& at,
              const HeadingBatch& headings);

}  // namespace talus::parallel
