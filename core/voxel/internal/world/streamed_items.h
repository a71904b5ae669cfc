// Finishing the items of a query that a gap in a streamed world has stopped.
#pragma once

#include <cstddef>
#include <span>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/core/voxel/terrain_ref.h"

namespace talus::internal {

// About how many voxels around its place an item of usual size reads.
constexpr int kBodyReach = 2;
constexpr int kContactReach = 17;

/// A column of statuses or flags, and the value that marks an item that was stopped.
struct WaitingItems {
  std::span<const std::byte> column;
  std::byte mark;

  template <class Status>
  explicit WaitingItems(std::span<Status> statuses)
      : column(std::as_bytes(statuses)), mark(static_cast<std::byte>(Status::kNotLoaded)) {
    static_assert(sizeof(Status) == 1);
  }
};

/// A batch that has been run once. Its places and paths, in world units, only guide which chunks
/// are kept and which are loaded early.
struct StreamedItems {
  WaitingItems waiting;
  Columns3<const double> from;
  /// These may be empty.
  Columns3<const float> motion;
  std::span<const float> t;
  int reach = kBodyReach;
};

/// Answers an item, or sets `wanted` to cells that it lacks. Several may run at once.
using Attempt = FunctionRef<void(std::size_t item, CellBox* wanted)>;

/// If the terrain is streamed and may be changed: marks what the items use, and loads what the
/// waiting ones want until each is answered, or is found to need too much.
void answer_waiting(VoxelTerrainRef terrain, const StreamedItems& items, RunRanges run,
                    Attempt attempt);

/// The same for one item that has not been run. Throws `Error` if it cannot be answered.
void answer_one(VoxelTerrainRef terrain, const Path& path, int reach,
                FunctionRef<void(CellBox* wanted)> attempt);

/// Calls `attempt` on every item, with `wanted` null, and then answers those that wait.
void answer_each(VoxelTerrainRef terrain, const StreamedItems& items, RunRanges run,
                 std::size_t grain, Attempt attempt);

/// Returns `rule(view)` for one item, with what it needs loaded.
template <class Rule>
TALUS_INLINE auto ask(VoxelTerrainRef terrain, const Path& path, const Rule& rule) {
  const TerrainView& view = view_of(terrain.get());
  if (!view.voxels.streamed) return rule(view);
  decltype(rule(view)) answer;
  answer_one(terrain, path, kBodyReach,
             [&](CellBox* wanted) { answer = rule({view.voxels, view.scale, wanted}); });
  return answer;
}

[[noreturn]] void throw_not_loaded();

/// For an item that still waits: says whether the terrain is `const`, or the item needs too much.
[[noreturn]] void throw_unanswered(VoxelTerrainRef terrain);

}  // namespace talus::internal
