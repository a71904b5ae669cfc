// Runs the rules of bvh_rules.h, with any kernels, and holds their scratch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/core/internal/columns.h"
#include "talus/core/voxel/internal/bvh/bvh_rules.h"

namespace talus::internal {

/// Finds the leaves that a wave of queries meets in any number of trees. It keeps its memory.
class LeafSearch {
 public:
  void clear() { searches_.clear(); }

  /// Adds a search, which takes the next index. `nodes` is not empty.
  void add(std::span<const BvhNode> nodes, int query) {
    searches_.push_back({nodes.data(), static_cast<std::int32_t>(nodes.size()) - 1, query});
  }

  int query_of(std::int32_t search) const { return searches_[search].query; }

  /// Hands the leaves to `found`, some at a time.
  void run(VisitNodes visit_nodes, const QueryWave& wave,
           FunctionRef<void(const VisitList&)> found);

 private:
  struct Storage {
    std::vector<std::int32_t> searches;
    std::vector<std::int32_t> places;

    /// Keeps what `list` holds, and points it at room for `more`.
    void make_room(VisitList& list, std::size_t more);
  };

  std::vector<TreeSearch> searches_;
  Storage queue_;
  Storage leaves_;
};

/// Each throws `Error` unless the columns and the view fit together.
void check_view(const BvhView& bvh);
void check_batch(const BvhView& bvh, const AabbBatch& boxes, const PartBatch& parts);
void check_batch(const BvhView& bvh, const PathBatch& rays, const PartBatch& parts);

/// Answers some items of a batch that has been checked.
void find_parts(const BvhKernels& kernels, const BvhView& bvh, const AabbBatch& boxes,
                const PartBatch& parts, Range range);
void find_parts(const BvhKernels& kernels, const BvhView& bvh, const PathBatch& rays,
                const PartBatch& parts, Range range);

/// All the parts for a batch of one item. Throws `Error` if it is invalid.
std::vector<std::uint64_t> find_all_parts(const BvhView& bvh, const AabbBatch& box);
std::vector<std::uint64_t> find_all_parts(const BvhView& bvh, const PathBatch& ray);

}  // namespace talus::internal
