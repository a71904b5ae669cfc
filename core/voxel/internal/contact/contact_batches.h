// Turns what contact_search.h finds into the columns of a batch.
#pragma once

#include <span>

#include "talus/core/voxel/internal/contact/contact_search.h"

namespace talus::internal {

/// Each throws `Error` unless the query is sound and the answers fit it.
void check_batch(const ContactQuery& query, const ContactBatch& contacts);
void check_batch(const ContactQuery& query, std::span<OverlapStatus> overlaps);

/// Throws `Error` unless the columns fit so many items.
void check_columns(const ContactBatch& contacts, std::size_t count);

/// Gives an item as many of `found` as it has room for.
void store_contacts(const ContactBatch& contacts, std::size_t item, ListStatus status,
                    std::span<const Contact> found);

/// Each answers some items of a batch that has been checked.
void answer(const ContactKernels& kernels, const ContactQuery& query, const ContactBatch& contacts,
            Range range);
void answer(const ContactKernels& kernels, const ContactQuery& query,
            std::span<OverlapStatus> overlaps, Range range);

}  // namespace talus::internal
