#pragma once

namespace talus {

namespace internal {
struct Access;
}

class VoxelTerrainCollider;

/// The terrain that a query is given: pass a `VoxelTerrainCollider`.
///
/// On a streamed world it matters whether that is `const`. If it is not, the query loads what it
/// needs, and needs the terrain to itself. If it is, an item that lacks something is marked not
/// loaded. On any other world a query changes nothing, and many threads may ask at once.
class VoxelTerrainRef {
 public:
  VoxelTerrainRef(const VoxelTerrainCollider& terrain) : terrain_(&terrain) {}
  VoxelTerrainRef(VoxelTerrainCollider& terrain) : terrain_(&terrain), changeable_(&terrain) {}

  /// The collider that it borrows.
  const VoxelTerrainCollider& get() const { return *terrain_; }

 private:
  friend struct internal::Access;

  /// Null if the terrain was `const`.
  VoxelTerrainCollider* changeable() const { return changeable_; }

  const VoxelTerrainCollider* terrain_;
  VoxelTerrainCollider* changeable_ = nullptr;
};

}  // namespace talus
