#include "talus/core/voxel/internal/bvh/bvh_search.h"

#include <algorithm>
#include <memory>
#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/batch_checks.h"

namespace talus::internal {
namespace {

/// A kernel visits at most this many nodes a call, which bounds the room that its lists need.
constexpr std::size_t kVisitsPerCall = 256;

struct Scratch {
  QueryWave wave;
  LeafSearch search;
  LeafSearch subtree_search;
  std::vector<std::uint64_t> first_ids;  // For each search of `subtree_search`.
};

Scratch& thread_scratch() {
  thread_local const auto scratch = std::make_unique<Scratch>();
  return *scratch;
}

template <class T>
WaveColumns<T> columns_at(const Columns3<const T>& columns, std::size_t first) {
  return {&columns.x[first], &columns.y[first], &columns.z[first]};
}

VisitNodes load(const BvhKernels& kernels, const AabbBatch& boxes, std::size_t first, int count,
                const VoxelScale& scale, QueryWave& wave) {
  kernels.load_boxes(columns_at(boxes.min, first), columns_at(boxes.max, first), count, scale,
                     wave);
  return kernels.visit_with_boxes;
}

VisitNodes load(const BvhKernels& kernels, const PathBatch& rays, std::size_t first, int count,
                const VoxelScale& scale, QueryWave& wave) {
  kernels.load_rays(columns_at(rays.from, first), columns_at(rays.motion, first), count, scale,
                    wave);
  return kernels.visit_with_rays;
}

/// Calls `found(query, first_id, count)` for each leaf that the first `queries` of the wave meet.
template <class Found>
void search_wave(const BvhView& bvh, VisitNodes visit_nodes, int queries, Scratch& scratch,
                 const Found& found) {
  if (bvh.nodes.empty()) return;
  LeafSearch& top = scratch.search;
  LeafSearch& below = scratch.subtree_search;
  top.clear();
  below.clear();
  scratch.first_ids.clear();
  for (int query = 0; query < queries; ++query) {
    if (scratch.wave.valid[query] != 0) top.add(bvh.nodes, query);
  }
  top.run(visit_nodes, scratch.wave, [&](const VisitList& leaves) {
    for (std::size_t i = 0; i < leaves.size; ++i) {
      const int query = top.query_of(leaves.searches[i]);
      const auto leaf = static_cast<std::size_t>(leaves.places[i]);
      if (bvh.subtrees.empty()) {
        found(query, bvh.ids[leaf], 1U);
      } else if (!bvh.subtrees[leaf].empty()) {
        below.add(bvh.subtrees[leaf], query);
        scratch.first_ids.push_back(bvh.ids[leaf]);
      }
    }
  });
  const auto per_leaf = static_cast<std::uint32_t>(bvh.parts_per_leaf);
  below.run(visit_nodes, scratch.wave, [&](const VisitList& leaves) {
    for (std::size_t i = 0; i < leaves.size; ++i) {
      const std::uint64_t offset = std::uint64_t{per_leaf} * to_bits(leaves.places[i]);
      found(below.query_of(leaves.searches[i]), scratch.first_ids[leaves.searches[i]] + offset,
            per_leaf);
    }
  });
}

template <class Batch>
void find_in_range(const BvhKernels& kernels, const BvhView& bvh, const Batch& batch,
                   const PartBatch& parts, Range range) {
  if (range.begin == range.end) return;
  const DefaultFloatMode float_mode;
  Scratch& scratch = thread_scratch();
  const VoxelScale scale = VoxelScale::of(bvh.unit, bvh.origin);
  const std::size_t capacity = parts.ids.size() / batch.size();
  for (std::size_t first = range.begin; first < range.end; first += QueryWave::kSize) {
    const int count = static_cast<int>(std::min<std::size_t>(QueryWave::kSize, range.end - first));
    const VisitNodes visit_nodes = load(kernels, batch, first, count, scale, scratch.wave);
    std::size_t totals[QueryWave::kSize] = {};
    std::uint64_t* const ids = parts.ids.data() + first * capacity;
    search_wave(bvh, visit_nodes, count, scratch,
                [&, ids, capacity](int query, std::uint64_t id, std::uint32_t in_leaf) {
                  std::uint64_t* const share = ids + static_cast<std::size_t>(query) * capacity;
                  const std::size_t begin = totals[query];
                  totals[query] = begin + in_leaf;
                  const std::size_t end = std::min(begin + in_leaf, capacity);
                  for (std::size_t place = begin; place < end; ++place) share[place] = id++;
                });
    for (int query = 0; query < count; ++query) {
      const std::size_t item = first + static_cast<std::size_t>(query);
      const ListStatus status =
          totals[query] > capacity ? ListStatus::kFull : ListStatus::kComplete;
      parts.status[item] = scratch.wave.valid[query] != 0 ? status : ListStatus::kInvalid;
      parts.count[item] = static_cast<std::uint32_t>(std::min(totals[query], capacity));
    }
  }
}

void check_parts(const PartBatch& parts, std::size_t count) {
  require_column("status", parts.status, count);
  require_column("count", parts.count, count);
  require_shares("ids", parts.ids.size(), count);
}

template <class Batch>
std::vector<std::uint64_t> find_all(const BvhView& bvh, const Batch& item, const char* if_invalid) {
  const DefaultFloatMode float_mode;
  check_view(bvh);
  Scratch& scratch = thread_scratch();
  const VisitNodes visit_nodes =
      load(plain_bvh_kernels(), item, 0, 1, VoxelScale::of(bvh.unit, bvh.origin), scratch.wave);
  if (scratch.wave.valid[0] == 0) throw Error(if_invalid);
  std::vector<std::uint64_t> ids;
  search_wave(bvh, visit_nodes, 1, scratch, [&](int, std::uint64_t id, std::uint32_t in_leaf) {
    for (std::uint32_t part = 0; part < in_leaf; ++part) ids.push_back(id + part);
  });
  return ids;
}

}  // namespace

const BvhKernels& plain_bvh_kernels() { return BvhRules<PlainLanes>::kKernels; }

void LeafSearch::Storage::make_room(VisitList& list, std::size_t more) {
  if (list.size + more > searches.size()) {
    places.resize(2 * (list.size + more));
    searches.resize(places.size());
  }
  list.searches = searches.data();
  list.places = places.data();
}

void LeafSearch::run(VisitNodes visit_nodes, const QueryWave& wave,
                     FunctionRef<void(const VisitList&)> found) {
  Visits visits = {.searches = searches_.data()};
  queue_.make_room(visits.queue, searches_.size());
  for (; visits.queue.size < searches_.size(); ++visits.queue.size) {
    visits.queue.searches[visits.queue.size] = static_cast<std::int32_t>(visits.queue.size);
    visits.queue.places[visits.queue.size] = 0;
  }
  for (; visits.next < visits.queue.size; visits.next = visits.end) {
    visits.end = std::min(visits.queue.size, visits.next + kVisitsPerCall);
    const std::size_t boxes = (visits.end - visits.next) * BvhNode::kWidth;
    visits.leaves.size = 0;
    queue_.make_room(visits.queue, boxes);
    leaves_.make_room(visits.leaves, boxes);
    visit_nodes(wave, visits);
    found(visits.leaves);
  }
}

void check_view(const BvhView& bvh) {
  if (!(bvh.unit >= 1 / kBvhLimit && bvh.unit <= kBvhLimit) || bvh.parts_per_leaf < 1) {
    throw Error("a BVH needs a unit from 1e-30 to 1e30, and at least one part in a leaf");
  }
  if (!is_within(bvh.origin, kBvhLimit)) throw Error("a BVH needs an origin within 1e30");
  allow_column("subtrees", bvh.subtrees, bvh.ids.size());
}

void check_batch(const BvhView& bvh, const AabbBatch& boxes, const PartBatch& parts) {
  check_view(bvh);
  require_column("min", boxes.min, boxes.size());
  require_column("max", boxes.max, boxes.size());
  check_parts(parts, boxes.size());
}

void check_batch(const BvhView& bvh, const PathBatch& rays, const PartBatch& parts) {
  check_view(bvh);
  check_columns(rays);
  check_parts(parts, rays.size());
}

void find_parts(const BvhKernels& kernels, const BvhView& bvh, const AabbBatch& boxes,
                const PartBatch& parts, Range range) {
  find_in_range(kernels, bvh, boxes, parts, range);
}

void find_parts(const BvhKernels& kernels, const BvhView& bvh, const PathBatch& rays,
                const PartBatch& parts, Range range) {
  find_in_range(kernels, bvh, rays, parts, range);
}

std::vector<std::uint64_t> find_all_parts(const BvhView& bvh, const AabbBatch& box) {
  return find_all(bvh, box, "a box's numbers must be within 1e30, and its min not past its max");
}

std::vector<std::uint64_t> find_all_parts(const BvhView& bvh, const PathBatch& ray) {
  return find_all(bvh, ray, "a ray's numbers must be within 1e30");
}

}  // namespace talus::internal
