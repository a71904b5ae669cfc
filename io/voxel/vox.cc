#include "talus/io/voxel/vox.h"

#include <algorithm>
#include <string>
#include <vector>

#include "talus/core/error.h"
#include "talus/io/internal/file.h"
#include "talus/io/voxel/internal/vox_chunks.h"

namespace talus {
namespace {

using internal::VoxChunks;
using internal::VoxModel;
using internal::VoxNode;
using internal::VoxTransform;
using Wide = Vector3<std::int64_t>;

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;
constexpr std::size_t kMaxVoxels = std::size_t{1} << 28;
constexpr std::size_t kMaxNodeUses = std::size_t{1} << 20;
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
    for (const int index : node.models) {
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
    if (++uses_ > kMaxNodeUses) {
      throw Error("the scene graph expands to more than " + std::to_string(kMaxNodeUses) +
                  " nodes");
    }
    return found->second;
  }

  const VoxChunks& file_;
  std::vector<Instance> instances_;
  std::vector<int> ancestors_;
  std::size_t uses_ = 0;
};

void require_room(const std::vector<Instance>& instances, const CellBox& world) {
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
    }
  }
  if (voxels > kMaxVoxels) {
    throw Error("the scene has " + std::to_string(voxels) + " voxels, and the limit is " +
                std::to_string(kMaxVoxels));
  }
}

void load(const std::vector<Instance>& instances, VoxelOctree& octree) {
  constexpr std::size_t kCellsALoad = std::size_t{1} << 20;
  std::vector<Cell> cells;
  std::vector<Material> materials;
  for (const Instance& instance : instances) {
    const std::string_view voxels = instance.model->voxels;
    for (std::size_t i = 0; i < voxels.size(); i += 4) {
      const auto* voxel = reinterpret_cast<const std::uint8_t*>(&voxels[i]);
      if (voxel[3] == kAir) continue;
      cells.push_back(vector_cast<std::int32_t>(instance.place({voxel[0], voxel[1], voxel[2]})));
      materials.push_back(voxel[3]);
      if (cells.size() < kCellsALoad) continue;
      octree.load_cells(cells, materials);
      cells.clear();
      materials.clear();
    }
  }
  octree.load_cells(cells, materials);
}

/// Passes a file's chunks to `use`, and puts the file's name before any error.
template <class Use>
void with_chunks(const std::filesystem::path& path, Use use) {
  const std::string bytes = internal::read_file(path, kMaxFileBytes);
  try {
    use(internal::parse_vox_chunks(bytes));
  } catch (const Error& error) {
    internal::throw_file_error(path, error.what());
  }
}

}  // namespace

VoxelOctree read_vox(const std::filesystem::path& path, const OctreeOptions& options) {
  VoxelOctree octree(options);
  with_chunks(path, [&](const VoxChunks& file) {
    const std::vector<Instance> instances = SceneWalk(file).instances();
    require_room(instances, octree.world_cells());
    load(instances, octree);
  });
  return octree;
}

Palette read_vox_palette(const std::filesystem::path& path) {
  Palette palette;
  with_chunks(path, [&](const VoxChunks& file) { palette = file.palette; });
  return palette;
}

}  // namespace talus
