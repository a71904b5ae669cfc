#include "talus/core/tile/internal/shared_chunks.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/tile/internal/grid.h"

namespace talus::internal {
namespace {

constexpr std::int32_t kChunkPlaces = TileGrid::kChunkEdge * TileGrid::kChunkEdge;
constexpr std::size_t kChunkCells = std::size_t{kChunkPlaces} * kTileLayerCount;

/// A gather's index is 32 bits.
constexpr std::size_t kMostChunks = INT32_MAX / kChunkCells;

std::shared_ptr<std::int32_t[]> allocate(std::size_t chunks) {
  return std::make_unique_for_overwrite<std::int32_t[]>(chunks * kChunkCells);
}

}  // namespace

/// A chunk is named by its first place.
struct SharedChunks::Pool {
  std::mutex mutex;
  std::size_t capacity = 1;
  std::shared_ptr<std::int32_t[]> cells = allocate(capacity);
  /// For each chunk, the maps that have it. The empty one is never given back.
  std::vector<std::int32_t> users = {1};
  std::vector<std::int32_t> unused;

  Pool() { std::fill_n(cells.get(), kChunkCells, 0); }

  std::int32_t& users_of(std::int32_t chunk) { return users[chunk / kChunkPlaces]; }

  void release(std::int32_t chunk) {
    if (chunk != 0 && --users_of(chunk) == 0) unused.push_back(chunk);
  }

  /// A new chunk, with the cells that `chunk` has in `source`.
  std::int32_t copy_of(const std::int32_t* source, std::int32_t chunk) {
    if (unused.empty()) add_chunk();
    const std::int32_t copy = unused.back();
    unused.pop_back();
    users_of(copy) = 1;
    std::copy_n(source + std::ptrdiff_t{chunk} * kTileLayerCount, kChunkCells,
                cells.get() + std::ptrdiff_t{copy} * kTileLayerCount);
    return copy;
  }

  void add_chunk() {
    if (users.size() == kMostChunks) throw Error("a map and its forks have too many chunks");
    if (users.size() == capacity) {
      const std::size_t more = std::min(2 * capacity, kMostChunks);
      unused.reserve(more);  // So that `release` cannot throw.
      std::shared_ptr<std::int32_t[]> larger = allocate(more);
      std::copy_n(cells.get(), capacity * kChunkCells, larger.get());
      cells = std::move(larger);
      capacity = more;
    }
    users.push_back(0);
    unused.push_back(static_cast<std::int32_t>(users.size() - 1) * kChunkPlaces);
  }
};

SharedChunks::SharedChunks()
    : pool_(std::make_shared<Pool>()),
      cells_(pool_->cells),
      chunks_(std::size_t{TileGrid::kChunksAcross} * TileGrid::kChunksAcross) {}

SharedChunks::SharedChunks(const SharedChunks& other)
    : pool_(other.pool_), cells_(other.cells_), chunks_(other.chunks_) {
  const std::scoped_lock lock(pool_->mutex);
  for (const std::int32_t chunk : chunks_) {
    if (chunk != 0) ++pool_->users_of(chunk);
  }
}

SharedChunks& SharedChunks::operator=(SharedChunks other) {
  std::swap(pool_, other.pool_);
  std::swap(cells_, other.cells_);
  std::swap(chunks_, other.chunks_);
  return *this;
}

SharedChunks::~SharedChunks() {
  const std::scoped_lock lock(pool_->mutex);
  for (const std::int32_t chunk : chunks_) pool_->release(chunk);
}

SharedChunks SharedChunks::unshared() const {
  SharedChunks copy;
  for (std::size_t i = 0; i < chunks_.size(); ++i) {
    if (chunks_[i] != 0) copy.chunks_[i] = copy.pool_->copy_of(cells(), chunks_[i]);
  }
  copy.cells_ = copy.pool_->cells;
  return copy;
}

void SharedChunks::change(const CellBox2& box, bool fills, FunctionRef<void(std::int32_t*)> work) {
  // Held throughout, since another copy's edit may move the array.
  const std::scoped_lock lock(pool_->mutex);
  cells_ = pool_->cells;
  constexpr int kEdge = TileGrid::kChunkEdge;
  const Cell2 origin = kTileWorld.min;
  for (int row = (box.min.y - origin.y) & -kEdge; row < box.max.y - origin.y; row += kEdge) {
    for (int column = (box.min.x - origin.x) & -kEdge; column < box.max.x - origin.x;
         column += kEdge) {
      std::int32_t& chunk = chunks_[TileGrid::chunk_of(column, row)];
      if (chunk == 0 ? !fills : pool_->users_of(chunk) == 1) continue;
      pool_->release(std::exchange(chunk, pool_->copy_of(cells(), chunk)));
      cells_ = pool_->cells;
    }
  }
  work(cells_.get());
}

std::size_t SharedChunks::memory_bytes() const {
  const std::scoped_lock lock(pool_->mutex);
  return (pool_->users.size() * kChunkCells + chunks_.size()) * sizeof(std::int32_t);
}

}  // namespace talus::internal
