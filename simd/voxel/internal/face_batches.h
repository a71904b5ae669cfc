// The batches of bvh.h and contacts.h, run range by range as those of query_batches.h are.
#pragma once

#include <cstddef>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/bvh_search.h"
#include "talus/core/voxel/internal/contact_search.h"
#include "talus/simd/internal/dispatch.h"

namespace talus::internal {

// Each is about 100 microseconds of work on `hills`.
constexpr std::size_t kSearchGrain = 1024;
constexpr std::size_t kContactGrain = 512;

template <class Batch>
void run_search(RunRanges run, const BvhView& bvh, const Batch& items, const PartBatch& parts,
                Isa isa) {
  check_batch(bvh, items, parts);
  const auto table = kernels<BvhKernels>(isa);
  run(items.size(), kSearchGrain,
      [&](Range range) { find_parts(table, bvh, items, parts, range); });
}

template <class Answers>
void run_contacts(RunRanges run, const ContactQuery& query, const Answers& answers, Isa isa) {
  check_batch(query, answers);
  const auto table = kernels<ContactKernels>(isa);
  run(query.at.size(), kContactGrain, [&](Range range) { answer(table, query, answers, range); });
}

}  // namespace talus::internal
