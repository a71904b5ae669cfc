// The batches of bvh.h and contacts.h, run range by range as those of query_batches.h are.
#pragma once

#include <cstddef>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/bvh/bvh_search.h"
#include "talus/core/voxel/internal/contact/contact_batches.h"
#include "talus/core/voxel/internal/world/streamed_items.h"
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

inline WaitingItems waiting_in(const ContactBatch& contacts) {
  return WaitingItems(contacts.status);
}
inline WaitingItems waiting_in(std::span<OverlapStatus> overlaps) { return WaitingItems(overlaps); }

template <class Answers>
void run_contacts(RunRanges run, VoxelTerrainRef terrain, const ContactQuery& query,
                  const Answers& answers, Isa isa) {
  check_batch(query, answers);
  const auto table = kernels<ContactKernels>(isa);
  run(query.at.size(), kContactGrain, [&](Range range) { answer(table, query, answers, range); });
  const StreamedItems items = {
      .waiting = waiting_in(answers), .from = query.at, .reach = kContactReach};
  answer_waiting(terrain, items, run, [&](std::size_t item, CellBox* wanted) {
    answer(table, {query.faces, query.shapes, query.at, query.options, wanted}, answers,
           {item, item + 1});
  });
}

}  // namespace talus::internal
