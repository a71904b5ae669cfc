#include "talus/io/voxel/vox.h"

#include <algorithm>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/chunk.h"
#include "talus/io/internal/budget.h"
#include "talus/io/internal/file.h"
#include "talus/io/voxel/internal/loader.h"
#include "talus/io/voxel/internal/vox_chunks.h"

namespace talus {
namespace {

using internal::OctreeLoader;
using internal::VoxChunks;
using internal::VoxModel;
using internal::VoxNode;
using internal::VoxTransform;
using Wide = Vector3<std::int64_t>;

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;
constexpr std::size_t kMaxVoxels = internal::work_limit(28);
constexpr std::size_t kMaxNesting = 256;

VoxTransform compose(const VoxTransform& parent, const VoxTransform& child) {
  VoxTransform both;
  for (int row = 0; row < 3; ++row) {
    const int from = parent.column[row];
    both.column[row] = child.column[from];
    both.sign[row] = parent.sign[row] * child.sign[from];
    both.translation[row] = parent.sign[row] * child.translation[from] + parent.translation[row];
  }
  return both;
}

/// One use of a model.
struct Instance {
  const VoxModel* model;
  VoxTransform transform;
  /// The corner in the model that `transform` turns about.
  Cell pivot;

  /// The world cell of one of the model's voxels.
  Wide place(const Cell& voxel) const {
    Wide z_up;
    for (int row = 0; row < 3; ++row) {
      const int offset = voxel[transform.column[row]] - pivot[transform.column[row]];
      // It is the voxel's centre that is mirrored, so cell i becomes cell -1 - i.
      z_up[row] = transform.translation[row] + (transform.sign[row] > 0 ? offset : -1 - offset);
    }
    return {z_up.x, z_up.z, -1 - z_up.y};
  }
};

/// Flattens the scene graph into the visible instances, in the file's order.
class SceneWalk {
 public:
  explicit SceneWalk(const VoxChunks& file) : file_(file) {}

  std::vector<Instance> instances() && {
    if (file_.nodes.empty()) return {{.model = &file_.models.front()}};
    visit(0, {});
    return std::move(instances_);
  }

 private:
  void visit(int id, const VoxTransform& parent) {
    const VoxNode& node = enter(id);
    if (node.hidden || file_.hidden_layers.contains(node.layer)) return;
    const VoxTransform transform = compose(parent, node.transform);
    if (node.model) {
      const int index = *node.model;
      if (index < 0 || index >= std::ssize(file_.models)) {
        throw Error("the scene uses model " + std::to_string(index) + ", which is missing");
      }
      const VoxModel& model = file_.models[index];
      const Cell middle = {model.size.x / 2, model.size.y / 2, model.size.z / 2};
      instances_.push_back({&model, transform, middle});
    }
    ancestors_.push_back(id);
    for (const int child : node.children) visit(child, transform);
    ancestors_.pop_back();
  }

  const VoxNode& enter(int id) {
    const auto found = file_.nodes.find(id);
    if (found == file_.nodes.end()) {
      throw Error("the scene uses node " + std::to_string(id) + ", which is missing");
    }
    if (std::ranges::find(ancestors_, id) != ancestors_.end()) {
      throw Error("the scene graph has a cycle through node " + std::to_string(id));
    }
    if (ancestors_.size() == kMaxNesting) {
      throw Error("the scene graph is nested more than " + std::to_string(kMaxNesting) + " deep");
    }
    // A few groups that each use the next twice describe billions of instances.
    uses_.spend(1);
    return found->second;
  }

  const VoxChunks& file_;
  std::vector<Instance> instances_;
  std::vector<int> ancestors_;
  internal::Budget uses_{"the scene graph expands to", internal::work_limit(20), "nodes"};
};

/// A box around the scene. Throws `Error` if that leaves the world, or holds too many voxels.
CellBox checked_bounds(const std::vector<Instance>& instances, const CellBox& world) {
  CellBox all;
  std::size_t voxels = 0;
  for (const Instance& instance : instances) {
    const CellBox& bounds = instance.model->bounds;
    if (bounds.empty()) continue;
    voxels += instance.model->voxels.size() / 4;
    for (const Wide& cell :
         {instance.place(bounds.min), instance.place(bounds.max - Cell{1, 1, 1})}) {
      for (int axis = 0; axis < 3; ++axis) {
        if (cell[axis] >= world.min[axis] && cell[axis] < world.max[axis]) continue;
        throw Error("a model reaches coordinate " + std::to_string(cell[axis]) +
                    ", outside the world, which ends " + std::to_string(world.max[axis]) +
                    " voxels from the origin");
      }
      const Cell corner = vector_cast<std::int32_t>(cell);
      all = join(all, {corner, corner + Cell{1, 1, 1}});
    }
  }
  if (voxels > kMaxVoxels) {
    throw Error("the scene has " + std::to_string(voxels) + " voxels, and the limit is " +
                std::to_string(kMaxVoxels));
  }
  return all;
}

/// Visits each voxel that is not air, as an edit.
template <class Visit>
void for_each_voxel(const std::vector<Instance>& instances, const Visit& visit) {
  for (const Instance& instance : instances) {
    const std::string_view voxels = instance.model->voxels;
    for (std::size_t i = 0; i < voxels.size(); i += 4) {
      const auto* voxel = reinterpret_cast<const std::uint8_t*>(&voxels[i]);
      if (voxel[3] == kAir) continue;
      const Wide cell = instance.place({voxel[0], voxel[1], voxel[2]});
      visit(PointEdit{vector_cast<std::int32_t>(cell), voxel[3]});
    }
  }
}

/// Tells the loader of each cube that holds a voxel.
void announce_cubes(const std::vector<Instance>& instances, OctreeLoader& loader) {
  constexpr int kTableMask = -(1 << internal::kTableLevel);
  std::unordered_set<internal::ChunkKey> chunks;
  std::unordered_set<internal::ChunkKey> tables;
  internal::ChunkKey last = 0;
  for_each_voxel(instances, [&](const PointEdit& voxel) {
    const internal::ChunkKey key = internal::chunk_key(voxel.cell);
    if (std::exchange(last, key) == key || !chunks.insert(key).second) return;
    loader.expect_divided(internal::kChunkLevel);
    const auto [x, y, z] = voxel.cell;
    if (tables.insert(internal::chunk_key({x & kTableMask, y & kTableMask, z & kTableMask}))
            .second) {
      loader.expect_divided(internal::kTableLevel);
    }
  });
}

void load(const std::vector<Instance>& instances, VoxelOctree& octree) {
  OctreeLoader loader(octree);
  const CellBox bounds = checked_bounds(instances, loader.world());
  announce_cubes(instances, loader);
  loader.reserve(bounds);
  for_each_voxel(instances, [&](const PointEdit& voxel) {
    loader.paint(internal::brush_for(loader.world(), voxel));
  });
  loader.finish();
}

/// Passes a file's chunks to `use`, and puts the file's name before any error.
template <class Use>
void with_chunks(const std::filesystem::path& path, Use use) {
  const std::string bytes = internal::read_file(path, kMaxFileBytes);
  internal::in_context(path, [&] { use(internal::parse_vox_chunks(bytes)); });
}

}  // namespace

VoxelOctree read_vox(const std::filesystem::path& path, const OctreeOptions& options) {
  VoxelOctree octree(options);
  with_chunks(path, [&](const VoxChunks& file) { load(SceneWalk(file).instances(), octree); });
  return octree;
}

Palette read_vox_palette(const std::filesystem::path& path) {
  Palette palette;
  with_chunks(path, [&](const VoxChunks& file) { palette = file.palette; });
  return palette;
}

}  // namespace talus
