#include "talus/core/voxel/bvh.h"

#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/bvh/bvh_search.h"

namespace talus {
namespace {

internal::FloatBox round_outward(const Aabb& box, std::size_t index) {
  internal::FloatBox rounded;
  for (int axis = 0; axis < 3; ++axis) {
    if (!(-internal::kBvhLimit <= box.min[axis] && box.min[axis] <= box.max[axis] &&
          box.max[axis] <= internal::kBvhLimit)) {
      throw Error("box " + std::to_string(index) +
                  " is inside out, or has a NaN or a number past 1e30");
    }
    rounded.min[axis] = internal::round_down(box.min[axis]);
    rounded.max[axis] = internal::round_up(box.max[axis]);
  }
  return rounded;
}

}  // namespace

Bvh::Bvh(std::span<const Aabb> boxes, std::span<const std::uint64_t> ids, double unit)
    : unit_(unit) {
  const internal::DefaultFloatMode float_mode;
  internal::check_view(view());
  internal::require_column("ids", ids, boxes.size());
  std::vector<internal::FloatBox> rounded;
  rounded.reserve(boxes.size());
  for (const Aabb& box : boxes) rounded.push_back(round_outward(box, rounded.size()));
  internal::BuiltTree tree = internal::build_tree(rounded);
  nodes_ = std::move(tree.nodes);
  ids_.reserve(ids.size());
  for (const std::uint32_t index : tree.order) ids_.push_back(ids[index]);
}

std::size_t Bvh::memory_bytes() const {
  return std::span(nodes_).size_bytes() + std::span(ids_).size_bytes();
}

std::vector<std::uint64_t> find_parts(const BvhView& bvh, const Aabb& box) {
  return internal::find_all_parts(
      bvh, AabbBatch{internal::one_item(box.min), internal::one_item(box.max)});
}

std::vector<std::uint64_t> find_parts_on_ray(const BvhView& bvh, const Path& ray) {
  return internal::find_all_parts(
      bvh, PathBatch{internal::one_item(ray.from), internal::one_item(ray.motion)});
}

}  // namespace talus
