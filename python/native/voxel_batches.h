// What the batches of voxel terrain share.
#pragma once

#include "talus/core/voxel/contacts.h"
#include "talus/core/voxel/queries.h"
#include "talus/python/native/voxels.h"

namespace talus::python {

inline ShapeBatch shapes_of(Block& block) {
  ShapeBatch shapes = {first_shape(block)};
  if (!block.is_uniform("half_extents") || !block.is_uniform("radius")) {
    shapes.half_extents = block.vectors<const float>("half_extents");
    shapes.radius = block.column<const float>("radius");
  }
  return shapes;
}

inline PathBatch paths_of(Block& block) {
  return {block.vectors<const double>("start"), block.vectors<const float>("motion")};
}

inline HitBatch hits_of(Block& block) {
  return {block.column<HitStatus>("status"),   block.column<float>("t"),
          block.vectors<double>("point"),      block.vectors<float>("normal"),
          block.vectors<std::int32_t>("cell"), block.column<Material>("material")};
}

inline ContactBatch contacts_of(Block& block) {
  return {block.column<ListStatus>("status"), block.column<std::uint32_t>("count"),
          block.column<float>("depth"),       block.vectors<float>("normal"),
          block.vectors<double>("point"),     block.vectors<std::int32_t>("cell"),
          block.column<Material>("material")};
}

/// Each calls `work(block, where...)`, with the arguments that tell a batch its terrain.
///
/// Loading must not happen inside a parallel loop, so a streamed world takes its batch whole.
template <class Work>
void query(Voxels& self, const Batch& batch, const Work& work) {
  self.ask([&](auto& terrain) {
    const auto answer = [&](Block& block) { work(block, VoxelTerrainRef(terrain)); };
    self.loads() ? batch.whole(answer) : batch.in_blocks(answer);
  });
}

template <class Work>
void query(Worlds& self, const Batch& batch, const Work& work) {
  self.turns.take(Turns::Use::kRead, [&] {
    batch.in_blocks([&](Block& block) { work(block, self.set, worlds_of(block)); });
  });
}

}  // namespace talus::python
