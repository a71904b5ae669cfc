// Reading terrain from an engine's threads, which may ask about any part of it at any time.
#pragma once

#include <cstdint>
#include <exception>
#include <list>
#include <mutex>

#include "talus/core/function_ref.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/internal/tree/terrain_view.h"

namespace talus::internal {

/// A streamed terrain cannot load while other threads read it. So a query that reaches a gap
/// borrows a *copy*: a streamed terrain of its own, whose chunks come from the original. Its origin
/// is zero, so paths here count from the original's.
///
/// It is as safe for threads as the terrain's `const` calls, and a callback may query it again.
class TerrainReader {
 public:
  /// Answers a query, or sets `wanted` to cells that it lacks.
  using Attempt = FunctionRef<void(const TerrainView& view, CellBox* wanted)>;

  explicit TerrainReader(const VoxelTerrainCollider& terrain)
      : terrain_(terrain), is_streamed_(terrain.streamed_bounds().has_value()) {}

  const VoxelTerrainCollider& terrain() const { return terrain_; }

  /// Calls `visit` with a terrain that has `cells`, and the faces over them. For more than
  /// `kMostChunks`, as when an engine draws the whole world, that has only what is loaded.
  template <class Visit>
  void read(const CellBox& cells, const Visit& visit) const {
    if (is_streamed_) {
      read_streamed(cells, visit);
    } else {
      visit(terrain_);
    }
  }

  /// For a query along `path` that finds out as it goes what it needs.
  void answer(const Path& path, Attempt attempt) const;

  /// As in `Surface`.
  void throw_failure();
  void defer(const std::exception_ptr& failure) const;

 private:
  static constexpr int kMostChunks = 4096;

  using Visitor = FunctionRef<void(const VoxelTerrainCollider&)>;
  using Copies = std::list<VoxelTerrainCollider>;

  void read_streamed(const CellBox& cells, Visitor visit) const;

  /// Calls `load` with a copy, and then `visit`: with that, or with the original if `load` threw.
  void borrow(FunctionRef<void(VoxelTerrainCollider&)> load, Visitor visit) const;

  const VoxelTerrainCollider& terrain_;
  bool is_streamed_;

  /// It guards the rest.
  mutable std::mutex mutex_;
  /// The copies that are not lent, and the version of the terrain that they show.
  mutable Copies idle_;
  mutable std::uint64_t version_ = 0;
  mutable std::exception_ptr failure_;
};

}  // namespace talus::internal
