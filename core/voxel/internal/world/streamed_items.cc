#include "talus/core/voxel/internal/world/streamed_items.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/bvh/bvh_search.h"
#include "talus/core/voxel/internal/faces/region_cells.h"

namespace talus::internal {
namespace {

/// Touching one item's chunks costs about as much as stepping it. So a large batch touches for one
/// item in this many, and for all of them only before it evicts.
constexpr std::size_t kSparsestSample = 64;
constexpr std::size_t kSmallestSample = 16;

/// Waiting items are answered in groups, each of whose chunks fit the budget together.
constexpr std::size_t kLargestGroup = 4096;
constexpr std::size_t kAttemptGrain = 64;

/// Paths are followed in strides of this many voxels.
constexpr double kStride = kChunkSize / 2.0;
constexpr int kMostStridesTouched = 64;

/// An item that is still stopped after this many rounds has a long way to go. From then on, each
/// round loads twice as far ahead, so that it is not walked again for every chunk.
constexpr int kPatientRounds = 3;
constexpr int kMostDoublings = 9;

class Loader {
 public:
  Loader(ColliderState& state, const StreamedItems& items, RunRanges run, Attempt attempt)
      : state_(state), stream_(*state.stream), items_(items), run_(run), attempt_(attempt) {}

  void answer_all() {
    const std::size_t every =
        std::clamp<std::size_t>(count() / kSmallestSample, 1, kSparsestSample);
    // Scattered, since the host's calls come in a pattern of their own.
    touch_items((stream_.begin_epoch() * 0x9E3779B97F4A7C15U >> 32) % every, every);

    std::vector<Waiting> waiting = list_waiting();
    std::size_t group_size = kLargestGroup;
    for (std::span left = waiting; !left.empty();) {
      const std::size_t size = std::min(group_size, left.size());
      const std::size_t answered = answer_group(left.first(size));
      group_size = answered < size ? (size + 1) / 2 : std::min(size + size / 4 + 1, kLargestGroup);
      left = left.subspan(size == 1 ? 1 : answered);
      stream_.begin_epoch();
    }
  }

 private:
  struct Waiting {
    ChunkKey near;
    std::size_t item;
    CellBox wanted;
  };

  std::size_t count() const { return items_.from.size(); }

  /// Empty if the point is not finite.
  CellBox cells_at(const Point& point) const {
    const Aabb box = {point, point};
    return is_ordered_and_finite(box) ? cells_under(box, state_.faces.view.scale) : CellBox{};
  }

  /// One stride along an item's path in world units, and how many make up all of it.
  std::pair<Point, double> strides_of(std::size_t item) const {
    if (items_.motion.empty()) return {};
    const Point motion = vector_cast<double>(items_.motion[item]);
    const double strides = sqrt(dot(motion, motion)) * state_.faces.view.scale.inverse / kStride;
    return {strides > 0 ? motion * (1 / strides) : Point{}, strides};
  }

  void touch_items(std::size_t first, std::size_t every) {
    for (std::size_t item = first; item < count(); item += every) {
      const auto [stride, strides] = strides_of(item);
      const double travelled = items_.t.empty() ? strides : strides * items_.t[item];
      for (int step = 0; step < kMostStridesTouched && step - 1 < travelled; ++step) {
        const CellBox cells = cells_at(items_.from[item] + stride * min<double>(step, travelled));
        if (!cells.empty()) stream_.touch(grow(cells, items_.reach));
      }
    }
  }

  /// Neighbours come together, so that few chunks are loaded for two groups.
  std::vector<Waiting> list_waiting() const {
    std::vector<Waiting> waiting;
    const auto& [column, mark] = items_.waiting;
    for (std::size_t item = 0; item < column.size(); ++item) {
      const void* const next =
          std::memchr(&column[item], static_cast<int>(mark), column.size() - item);
      if (next == nullptr) break;
      item = static_cast<std::size_t>(static_cast<const std::byte*>(next) - column.data());
      waiting.push_back({chunk_key(cells_at(items_.from[item]).min), item});
    }
    std::ranges::sort(waiting, {}, &Waiting::near);
    return waiting;
  }

  /// Returns how many it has answered, which it moves to the front. It stops short if they need too
  /// much between them. One item alone may pass the budget.
  std::size_t answer_group(std::span<Waiting> group) {
    std::span<Waiting> left = group;
    std::size_t loaded = 0;
    for (int round = 0; !(left = attempt(left)).empty(); ++round) {
      gaps_.clear();
      const auto find_gaps = [&](const Waiting& one) {
        return stream_.find_gaps(one.wanted, gaps_);
      };
      if (!std::ranges::all_of(left, find_gaps)) break;
      for (const Waiting& one : left) look_ahead(one, round);
      const bool fitted = stream_.load(gaps_, run_, group.size() > 1, [&] {
        if (!std::exchange(touched_all_, true)) touch_items(0, 1);
      });
      loaded += gaps_.size();
      if (!fitted || loaded > kMaxChunksAtOnce) break;
    }
    return group.size() - left.size();
  }

  /// Returns those that still wait, which it moves to the back.
  std::span<Waiting> attempt(std::span<Waiting> some) const {
    run_(some.size(), kAttemptGrain, [&](Range range) {
      const DefaultFloatMode float_mode;
      for (Waiting& one : some.subspan(range.begin, range.end - range.begin)) {
        one.wanted = {};
        attempt_(one.item, &one.wanted);
      }
    });
    return std::ranges::stable_partition(some, &CellBox::empty, &Waiting::wanted);
  }

  void look_ahead(const Waiting& one, int round) {
    const auto [stride, strides] = strides_of(one.item);
    if (round < kPatientRounds || strides == 0) return;
    const Point from = items_.from[one.item];
    const CellBox path = join(cells_at(from), cells_at(from + stride * strides));
    const int ahead = 2 << std::min(round - kPatientRounds, kMostDoublings);
    for (int step = 1; step <= ahead && gaps_.size() < kMaxChunksAtOnce; ++step) {
      const auto shift =
          vector_cast<std::int32_t>(stride * (step * state_.faces.view.scale.inverse));
      const CellBox cells = {one.wanted.min + shift, one.wanted.max + shift};
      if (!overlap(cells, intersect(path, state_.faces.view.voxels.bounds))) return;
      stream_.find_gaps(cells, gaps_);
    }
  }

  const ColliderState& state_;
  ChunkStream& stream_;
  const StreamedItems& items_;
  RunRanges run_;
  Attempt attempt_;
  std::vector<ChunkKey> gaps_;
  bool touched_all_ = false;
};

}  // namespace

void throw_not_loaded() {
  throw Error(
      "the query reaches a chunk that is not loaded: load it, or pass a terrain that is not const");
}

void answer_waiting(VoxelTerrainRef terrain, const StreamedItems& items, RunRanges run,
                    Attempt attempt) {
  if (Access::changeable(terrain) == nullptr || !state_of(terrain.get()).stream) return;
  const DefaultFloatMode float_mode;
  Loader(state_of(*Access::changeable(terrain)), items, run, attempt).answer_all();
}

void answer_one(VoxelTerrainRef terrain, const Path& path, int reach,
                FunctionRef<void(CellBox* wanted)> attempt) {
  HitStatus status{};
  const auto attempt_item = [&](std::size_t /*item*/, CellBox* wanted) {
    attempt(wanted);
    status = wanted->empty() ? HitStatus::kHit : HitStatus::kNotLoaded;
  };
  CellBox wanted;
  attempt_item(0, &wanted);
  const StreamedItems items = {.waiting = WaitingItems(std::span(&status, 1)),
                               .from = one_item(path.from),
                               .motion = one_item(path.motion),
                               .reach = reach};
  answer_waiting(terrain, items, in_one_range, attempt_item);
  if (status == HitStatus::kNotLoaded) throw_unanswered(terrain);
}

void answer_each(VoxelTerrainRef terrain, const StreamedItems& items, RunRanges run,
                 std::size_t grain, Attempt attempt) {
  run(items.waiting.column.size(), grain, [&](Range range) {
    const DefaultFloatMode float_mode;
    for (std::size_t item = range.begin; item < range.end; ++item) attempt(item, nullptr);
  });
  answer_waiting(terrain, items, run, attempt);
}

void throw_unanswered(VoxelTerrainRef terrain) {
  if (Access::changeable(terrain) == nullptr) throw_not_loaded();
  throw_too_many_chunks();
}

}  // namespace talus::internal
