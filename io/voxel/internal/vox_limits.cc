#include "talus/io/voxel/internal/vox_limits.h"

#include <algorithm>
#include <bitset>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/tree/chunk.h"
#include "talus/io/internal/budget.h"

namespace talus::internal {
namespace {

constexpr std::size_t kMaxVoxels = work_limit(28);

CellBox checked_bounds(std::span<const VoxInstance> instances, const CellBox& world) {
  CellBox all;
  std::size_t voxels = 0;
  for (const VoxInstance& instance : instances) {
    const CellBox& bounds = instance.model->bounds;
    if (bounds.empty()) continue;
    voxels += instance.model->voxels.size() / 4;
    for (const Vector3<std::int64_t>& cell :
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

/// Counts the nodes that instances within the world will make, and throws `Error` at a limit.
class NodeCensus {
 public:
  explicit NodeCensus(const OctreeLoader& loader) : loader_(loader) {}

  /// It places only one voxel of each brick, since placing takes several times as long as reading.
  void add(const VoxInstance& instance) {
    const Cell phase = instance.phase(1 << kBrickLevel);
    const std::uint32_t number = ++instances_;
    voxels_ += instance.model->voxels.size() / 4;
    instance.for_each_voxel([&](const Cell& voxel, Material /*material*/) {
      const auto brick = [&](int axis) { return (voxel[axis] + phase[axis]) >> kBrickLevel; };
      std::uint32_t& last = last_instance_[(brick(2) * kAcross + brick(1)) * kAcross + brick(0)];
      if (std::exchange(last, number) == number) return;
      reach(vector_cast<std::int32_t>(instance.place(voxel)));
    });
  }

 private:
  using Bricks = std::bitset<kChunkEntries>;

  /// The most bricks that a model reaches along an axis.
  static constexpr std::size_t kAcross = (256 >> kBrickLevel) + 1;

  void reach(const Cell& cell) {
    const ChunkKey key = chunk_key(cell);
    if (std::exchange(key_, key) != key) enter_chunk(cell);
    Bricks::reference reached = (*chunk_)[child_index(cell, kBrickLevel, kChunkBits)];
    if (reached) return;
    reached = true;
    bricks_.spend(1);
  }

  void enter_chunk(const Cell& cell) {
    const auto [chunk, is_new] = chunks_.try_emplace(key_);
    chunk_ = &chunk->second;
    if (is_new) tables_.insert(chunk_key(corner_of(cell, kCountedTableLevel)));
    // A brick that fills up may be no node.
    const std::uint64_t bricks = bricks_.spent();
    const auto unfilled = static_cast<double>(bricks - std::min(bricks, voxels_ / kBrickVoxels));
    loader_.expect({.tables = static_cast<double>(tables_.size()),
                    .chunks = static_cast<double>(chunks_.size()),
                    .bricks = unfilled});
  }

  const OctreeLoader& loader_;
  std::uint32_t instances_ = 0;
  /// For each brick, counted from a model's corner, the last instance to have a voxel there.
  std::vector<std::uint32_t> last_instance_ =
      std::vector<std::uint32_t>(kAcross * kAcross * kAcross);
  std::uint64_t voxels_ = 0;
  Budget bricks_{"the scene reaches", work_limit(23), "bricks of 4 x 4 x 4 voxels"};
  std::unordered_set<ChunkKey> tables_;
  std::unordered_map<ChunkKey, Bricks> chunks_;
  /// The chunk that was reached last.
  ChunkKey key_ = 0;
  Bricks* chunk_ = nullptr;
};

}  // namespace

CellBox check_vox_limits(std::span<const VoxInstance> instances, const OctreeLoader& loader) {
  const CellBox bounds = checked_bounds(instances, loader.world());
  NodeCensus census(loader);
  for (const VoxInstance& instance : instances) census.add(instance);
  return bounds;
}

}  // namespace talus::internal
