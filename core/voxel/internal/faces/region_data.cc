#include "talus/core/voxel/region_data.h"

#include <memory>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/bvh/bvh_tree.h"
#include "talus/core/voxel/internal/edit/store.h"
#include "talus/core/voxel/internal/faces/faces.h"
#include "talus/core/voxel/internal/faces/region_cells.h"
#include "talus/core/voxel/internal/faces/region_faces.h"
#include "talus/core/voxel/octree.h"

namespace talus {

std::optional<RegionCollisionData> RegionCollisionData::extract(const VoxelOctree& octree,
                                                                const RegionId& id,
                                                                double world_size,
                                                                const Point& origin) {
  RegionCollisionData region;
  region.id_ = id;
  region.world_size_ = world_size;
  region.origin_ = origin;
  region.octree_depth_ = octree.depth();
  internal::require_in_world(id.bounds(), region.octree_depth_);
  internal::require_world_size(world_size);

  thread_local std::vector<internal::FloatBox> boxes;
  thread_local std::vector<std::uint32_t> tags;
  boxes.clear();
  tags.clear();
  const auto keep = [](const internal::Face& face) {
    boxes.push_back(internal::to_float_box(face.min, face.max));
    tags.push_back(face.tag);
    return tags.size() <= kMaxRegionTriangles / 2;
  };
  const CellBox cells = internal::cells_of(id, region.octree_depth_);
  if (!internal::extract_faces(internal::occupancy_of(octree), cells, keep)) return std::nullopt;

  const auto tree = std::make_shared<internal::BuiltTree>(internal::build_tree(boxes));
  for (std::uint32_t& tag : tree->order) tag = tags[tag];
  region.nodes_ = tree->nodes;
  region.tags_ = tree->order;
  region.owner_ = tree;
  return region;
}

internal::Face internal::cell_face(const RegionCollisionData& region, int face) {
  const FloatBox box = leaf_box(nodes_of(region), face);
  return {vector_cast<std::int32_t>(box.min), vector_cast<std::int32_t>(box.max),
          tag_of(region, face)};
}

FaceInfo RegionCollisionData::face(int index) const {
  return internal::info_of(internal::cell_face(*this, index), octree_depth_);
}

Aabb RegionCollisionData::aabb() const {
  return internal::shifted(id_.world_aabb(world_size_), origin_);
}

Triangle RegionCollisionData::triangle(int index) const {
  return internal::shifted(face(index / 2).triangles(world_size_)[index % 2], origin_);
}

std::uint64_t RegionCollisionData::area() const {
  std::uint64_t sum = 0;
  for (int index = 0; index < face_count(); ++index)
    sum += internal::cell_face(*this, index).area();
  return sum;
}

std::size_t RegionCollisionData::memory_bytes() const {
  return std::span(nodes_).size_bytes() + std::span(tags_).size_bytes();
}

}  // namespace talus
