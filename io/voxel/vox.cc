#include "talus/io/voxel/vox.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "talus/core/error.h"
#include "talus/io/internal/budget.h"
#include "talus/io/internal/file.h"
#include "talus/io/voxel/internal/loader.h"
#include "talus/io/voxel/internal/vox_chunks.h"
#include "talus/io/voxel/internal/vox_instance.h"
#include "talus/io/voxel/internal/vox_limits.h"

namespace talus {
namespace {

using internal::OctreeLoader;
using internal::VoxChunks;
using internal::VoxInstance;
using internal::VoxModel;
using internal::VoxNode;
using internal::VoxTransform;

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;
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

/// Flattens the scene graph into the visible instances, in the file's order.
class SceneWalk {
 public:
  explicit SceneWalk(const VoxChunks& file) : file_(file) {}

  std::vector<VoxInstance> instances(UpAxis up) && {
    // An instance turns Z up into Y up. This undoes that.
    constexpr VoxTransform kKeepZUp = {.column = {0, 2, 1}, .sign = {1, -1, 1}};
    const VoxTransform root = up == UpAxis::kZ ? kKeepZUp : VoxTransform();
    if (!file_.nodes.empty()) {
      visit(0, root);
    } else if (!file_.models.empty()) {
      for (const VoxModel& part : file_.models.front())
        instances_.push_back({&part, root, -part.offset});
    }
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
      for (const VoxModel& part : file_.models[index]) {
        if (part.offset != Cell{}) uses_.spend(1);
        const Cell middle = {part.size.x / 2, part.size.y / 2, part.size.z / 2};
        instances_.push_back({&part, transform, middle - part.offset});
      }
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
  std::vector<VoxInstance> instances_;
  std::vector<int> ancestors_;
  internal::Budget uses_{"the scene graph expands to", internal::work_limit(20), "nodes"};
};

Material material_of(Material index, const VoxChunks& file, const VoxOptions& vox) {
  return vox.shown_indices ? file.shown[index] : index;
}

void load(const VoxChunks& file, const VoxOptions& vox, VoxelOctree& octree) {
  const std::vector<VoxInstance> instances = SceneWalk(file).instances(vox.up);
  OctreeLoader loader(octree);
  loader.reserve(internal::check_vox_limits(instances, loader));
  for (const VoxInstance& instance : instances) {
    instance.for_each_voxel([&](const Cell& voxel, Material index) {
      loader.set(vector_cast<std::int32_t>(instance.place(voxel)), material_of(index, file, vox));
    });
  }
  loader.finish();
}

/// Passes a file's chunks to `visit`, and puts the file's name before any error.
template <class Visit>
void with_chunks(const std::filesystem::path& path, Visit visit) {
  const std::string bytes = internal::read_file(path, kMaxFileBytes);
  internal::in_context(path, [&] { visit(internal::parse_vox_chunks(bytes)); });
}

}  // namespace

VoxelOctree read_vox(const std::filesystem::path& path, const OctreeOptions& options,
                     const VoxOptions& vox) {
  VoxelOctree octree(options);
  with_chunks(path, [&](const VoxChunks& file) { load(file, vox, octree); });
  return octree;
}

Palette read_vox_palette(const std::filesystem::path& path, const VoxOptions& vox) {
  Palette palette;
  with_chunks(path, [&](const VoxChunks& file) {
    palette = file.palette;
    for (std::size_t index = 1; index < palette.size(); ++index) {
      palette[material_of(static_cast<Material>(index), file, vox)] = file.palette[index];
    }
  });
  return palette;
}

}  // namespace talus
