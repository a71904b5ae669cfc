// The calls of `Neighbours`, shared among the threads of the caller's oneTBB arena. Results do not
// depend on the number of threads.
#pragma once

#include "talus/core/crowd/neighbours.h"

namespace talus::parallel {

void assign(Neighbours& neighbours, const CrowdBatch& crowd);

void find_near(const Neighbours& neighbours, const Columns3<const double>& at, float distance,
               const NeighbourBatch& found, std::span<const std::uint32_t> ignore = {});

void cast_rays(const Neighbours& neighbours, const PathBatch& rays, const BodyHitBatch& hits,
               std::span<const std::uint32_t> ignore = {});

void separate(const Neighbours& neighbours, const Columns3<const float>& velocity,
              const Columns3<float>& carry, const SeparationOptions& options = {});

}  // namespace talus::parallel
