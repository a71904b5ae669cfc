// Boxes, one to a lane.
#include "talus/core/tile/internal/body/switch_rule.h"
#include "talus/core/tile/internal/box/box_cast.h"
#include "talus/core/tile/internal/box/box_move.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/tile/internal/kernels.h"
#include "talus/simd/tile/internal/lane_queue.h"

namespace talus::internal {
namespace {

using L = Lanes;
using Boxes = BoxLanes<L>;

template <class Source, class T>
TALUS_INLINE auto load_or_zero(const Source& items, std::span<const T> column) {
  using Value = decltype(items.load(column));
  return column.empty() ? Value(0) : items.load(column);
}

template <class Source>
TALUS_INLINE Boxes read_boxes(const TileBoxBatch& boxes, const Source& items) {
  return Boxes::of(items.load(boxes.from.x), items.load(boxes.from.y), items.load(boxes.half.x),
                   items.load(boxes.half.y), load_or_zero(items, boxes.motion.x),
                   load_or_zero(items, boxes.motion.y), load_or_zero(items, boxes.layer),
                   load_or_zero(items, boxes.drop));
}

struct MoveWork {
  const TileGrid& grid;
  const TileBoxBatch& boxes;
  const TileBoxMoveBatch& moves;
  const TileMoveOptions& options;

  /// It keeps where it came from, as the answers may overwrite that.
  struct State {
    Boxes box;
    L::Float from_x;
    L::Float from_y;
    L::Int from_layer;

    TALUS_INLINE L::Mask in_flight() const { return box.in_flight(); }
  };

  /// Boxes are alike if they cover as many pairs of tiles each way, enter one column of tiles or
  /// two, and seem to be in the air, on a slope or on the top of a tile.
  static constexpr int kSizes = 3;
  static constexpr int kKinds = 3 * 2 * kSizes * kSizes;

  TALUS_INLINE L::Int kind(const Items<L>& items) const {
    using Int = L::Int;
    const Boxes box = read_boxes(boxes, items);
    const auto size = [](const BoxAxis<L>& axis) TALUS_INLINE_LAMBDA {
      const Run<L> lines = axis.covered(0.0F);
      return min(((lines.last >> 4) - (lines.first >> 4)) >> 1, Int(kSizes - 1));
    };
    const Int soles = box.y.ahead.first;
    const L::Mask walks = box.y.flip == 0 && to_float(soles) == box.y.start + box.y.half;
    const Int footing = zero_unless(walks, select((soles & 15) == 0, Int(2), Int(1)));
    const Int crosses = zero_unless((box.x.ahead.first >> 4) < (box.x.ahead.last >> 4), Int(1));
    return ((footing * 2 + crosses) * kSizes + size(box.y)) * kSizes + size(box.x);
  }

  template <class Source>
  TALUS_INLINE State start(const Source& items) const {
    State state = {read_boxes(boxes, items), items.load(boxes.from.x), items.load(boxes.from.y),
                   load_or_zero(items, boxes.layer)};
    begin_move(grid, options, state.box);
    return state;
  }

  TALUS_INLINE void advance(State& state) const { move_leg(grid, options.step_height, state.box); }

  template <class Target>
  TALUS_INLINE void finish(const State& state, const Target& target) const {
    const MoveEnd<L> end = end_move(grid, options, state.box, !state.in_flight());
    const L::Mask valid = !state.box.has(MoveFlags::kInvalid);
    target.store(moves.position.x, select(valid, end.x, state.from_x));
    target.store(moves.position.y, select(valid, end.y, state.from_y));
    target.store(moves.flags, end.flags);
    if (!moves.layer.empty()) {
      L::Int layer = state.from_layer;
      switch_layers<L>(grid, zero_unless(valid, state.from_x), zero_unless(valid, state.from_y),
                       end.x, end.y, end.floor_cell != 0, layer);
      target.store(moves.layer, layer);
    }
    if (!moves.ground_material.empty()) {
      target.store(moves.ground_material, material_of(grid, end.floor_cell));
    }
    if (!moves.wall_material.empty()) {
      target.store(moves.wall_material, material_of(grid, state.box.wall_cell));
    }
    target.store(moves.platform, L::Int(kNoPlatform));
  }
};

void move(TileGrid grid, TileBoxBatch boxes, TileBoxMoveBatch moves, TileMoveOptions options,
          Range range) {
  const MoveWork work = {grid, boxes, moves, options};
  L::kWidth == 1 ? run_in_rounds<L>(work, range) : run_sorted_in_rounds<L>(work, range);
}

struct CastWork {
  const TileGrid& grid;
  const TileBoxBatch& boxes;
  const TileBoxHitBatch& hits;

  TALUS_INLINE Boxes start(const Items<L>& items) const {
    Boxes box = read_boxes(boxes, items);
    begin_cast(grid, box);
    return box;
  }

  TALUS_INLINE void advance(Boxes& box) const { cast_leg(grid, box); }

  template <class Target>
  TALUS_INLINE void finish(const Boxes& box, const Target& target) const {
    const CastEnd<L> end = end_cast(grid, box);
    target.store(hits.status, end.status);
    target.store(hits.t, end.t);
    target.store(hits.normal.x, end.normal.x);
    target.store(hits.normal.y, end.normal.y);
    target.store(hits.pixel.x, end.pixel.x);
    target.store(hits.pixel.y, end.pixel.y);
    target.store(hits.material, end.material);
  }
};

void cast(TileGrid grid, TileBoxBatch boxes, TileBoxHitBatch hits, Range range) {
  run_in_rounds<L>(CastWork{grid, boxes, hits}, range);
}

void overlap(TileGrid grid, TileBoxBatch boxes, std::span<OverlapStatus> overlaps, Sees filter,
             Range range) {
  const auto status = [](OverlapStatus value) { return L::Int(static_cast<int>(value)); };
  for (std::size_t first = range.begin; first < range.end; first += L::kWidth) {
    const Items<L> items(first, range.end);
    const Boxes box = read_boxes(boxes, items);
    const L::Int if_not = select(box.has(MoveFlags::kInvalid), status(OverlapStatus::kInvalid),
                                 status(OverlapStatus::kClear));
    items.store(overlaps, select(starts_in<L>(grid, box, cell_bits(filter)),
                                 status(OverlapStatus::kOverlapping), if_not));
  }
}

}  // namespace

template <>
TileBoxKernels kernel_table<TileBoxKernels, kIsa>() {
  return {.move = &move, .cast = &cast, .overlap = &overlap};
}

}  // namespace talus::internal
