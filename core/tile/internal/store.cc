#include "talus/core/tile/internal/store.h"

#include <utility>

namespace talus::internal {
namespace {

/// The largest bounds, in cells, that are stored as one array: 2 MB, plus room to grow.
constexpr std::int32_t kMaxCompactArea = 1 << 18;

/// Leaves a margin, so that a map built tile by tile is copied only a few times.
CellBox2 with_margin(const CellBox2& box) {
  const Cell2 margin = {box.width() / 4 + 4, box.height() / 4 + 4};
  return {{box.min.x - margin.x, box.min.y - margin.y},
          {box.max.x + margin.x, box.max.y + margin.y}};
}

}  // namespace

TileStore::Layout TileStore::Layout::rows(const CellBox2& box) {
  const auto places = static_cast<std::size_t>(box.width() + 1) * (box.height() + 1);
  return {box, std::vector<std::int32_t>(places * kTileLayerCount), {}};
}

TileGrid TileStore::Layout::grid() const {
  return {.cells = chunks ? chunks->cells() : cells.data(),
          .origin = box.min,
          .width = box.width(),
          .height = box.height(),
          .chunks = chunks ? chunks->chunks() : nullptr};
}

void TileStore::Layout::change(const CellBox2& wanted, bool fills,
                               FunctionRef<void(std::int32_t*)> work) {
  chunks ? chunks->change(wanted, fills, work) : work(cells.data());
}

TileStore::TileStore()
    : layout_(Layout::rows({})),
      column_counts_(kTileWorld.width()),
      row_counts_(kTileWorld.height()) {}

TileStore::TileStore(const TileStore& other)
    : table_(other.table_),
      layout_(other.layout_),
      bounds_(other.bounds_),
      switch_lines_(other.switch_lines_),
      switch_index_(other.switch_index_),
      column_counts_(other.column_counts_),
      row_counts_(other.row_counts_) {}

void TileStore::stop_sharing() {
  if (layout_.chunks) layout_.chunks = layout_.chunks->unshared();
}

TileGrid TileStore::grid() const {
  TileGrid view = layout_.grid();
  table_.lend_to(view);
  view.bounds = bounds_;
  view.switch_lines = switch_lines_.data();
  view.switch_index = switch_index_.view();
  return view;
}

void TileStore::add_switch_line(const SwitchLine& line) {
  switch_lines_.push_back(line);
  switch_index_.add({min(line.from.x, line.to.x), min(line.from.y, line.to.y),
                     max(line.from.x, line.to.x), max(line.from.y, line.to.y)});
}

void TileStore::clear_switch_lines() {
  switch_lines_.clear();
  switch_index_.clear();
}

CellBox2 TileStore::fill(const CellBox2& box, std::span<const Tile> tiles, Layers layers) {
  if (box.empty()) return {};
  CellBox2 changed;
  if (tiles.empty()) {
    const CellBox2 used = intersect(box, bounds_);
    if (used.empty()) return {};
    layout_.change(used, false,
                   [&](std::int32_t* cells) { changed = write(cells, used, 0, layers); });
  } else {
    make_room(box);
    layout_.change(box, true, [&](std::int32_t* cells) {
      const std::int32_t cell = table_.acquire(tiles);
      changed = write(cells, box, cell, layers);
      table_.release(cell);
    });
    bounds_ = join(bounds_, box);
  }
  tighten_bounds();
  return changed;
}

void TileStore::make_room(const CellBox2& box) {
  if (intersect(box, layout_.box) == box) return;
  const CellBox2 needed = join(bounds_, box);
  Layout larger = needed.width() * needed.height() <= kMaxCompactArea
                      ? Layout::rows(with_margin(needed))
                      : Layout{kTileWorld, {}, SharedChunks()};
  const TileGrid old = layout_.grid();
  for (int y = bounds_.min.y; y < bounds_.max.y; ++y) {
    for (int x = bounds_.min.x; x < bounds_.max.x; ++x) {
      if (old.cell(x, y, 0) == 0 && old.cell(x, y, 1) == 0) continue;
      larger.change({{x, y}, {x + 1, y + 1}}, true, [&](std::int32_t* cells) {
        for (int layer = 0; layer < kTileLayerCount; ++layer)
          cells[larger.grid().place(x, y) * kTileLayerCount + layer] = old.cell(x, y, layer);
      });
    }
  }
  layout_ = std::move(larger);
}

CellBox2 TileStore::write(std::int32_t* cells, const CellBox2& box, std::int32_t cell,
                          Layers layers) {
  CellBox2 changed;
  const TileGrid view = layout_.grid();
  for (int y = box.min.y; y < box.max.y; ++y) {
    for (int x = box.min.x; x < box.max.x; ++x) {
      for (int layer = 0; layer < kTileLayerCount; ++layer) {
        std::int32_t& target = cells[view.place(x, y) * kTileLayerCount + layer];
        if (target == cell || !has(layers, static_cast<Layers>(1 << layer))) continue;
        const int change = (cell != 0 ? 1 : 0) - (target != 0 ? 1 : 0);
        for (std::int16_t* count :
             {&column_counts_[x + kMaxTileCoordinate], &row_counts_[y + kMaxTileCoordinate]}) {
          *count = static_cast<std::int16_t>(*count + change);
        }
        table_.retain(cell);
        table_.release(std::exchange(target, cell));
        changed = join(changed, {{x, y}, {x + 1, y + 1}});
      }
    }
  }
  return changed;
}

void TileStore::tighten_bounds() {
  const auto tighten = [](const std::vector<std::int16_t>& counts, int& low, int& high) {
    while (low < high && counts[low + kMaxTileCoordinate] == 0) ++low;
    while (low < high && counts[high - 1 + kMaxTileCoordinate] == 0) --high;
  };
  tighten(column_counts_, bounds_.min.x, bounds_.max.x);
  tighten(row_counts_, bounds_.min.y, bounds_.max.y);
  if (bounds_.empty()) bounds_ = {};
}

std::size_t TileStore::memory_bytes() const {
  return sizeof *this + table_.memory_bytes() + switch_index_.memory_bytes() +
         switch_lines_.capacity() * sizeof(SwitchLine) +
         layout_.cells.capacity() * sizeof(std::int32_t) +
         (layout_.chunks ? layout_.chunks->memory_bytes() : 0) +
         (column_counts_.capacity() + row_counts_.capacity()) * sizeof(std::int16_t);
}

}  // namespace talus::internal
