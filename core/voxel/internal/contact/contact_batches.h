// Turns what contact_search.h finds into the columns of a batch.
#pragma once

#include <span>

#include "talus/core/voxel/internal/contact/contact_search.h"

namespace talus::internal {

/// Each throws `Error` unless the query is sound and the answers fit it.
void check_batch(const ContactQuery& query, const ContactBatch& contacts);
void check_batch(const ContactQuery& query, std::span<OverlapStatus> overlaps);

/// Each answers some items of a batch that has been checked.
void answer(const ContactKernels& kernels, const ContactQuery& query, const ContactBatch& contacts,
            Range range);
void answer(const ContactKernels& kernels, const ContactQuery& query,
            std::span<OverlapStatus> overlaps, Range range);

}  // namespace talus::internal
