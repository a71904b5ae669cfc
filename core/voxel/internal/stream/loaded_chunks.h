#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <unordered_map>
#include <utility>
#include <vector>

#include "talus/core/voxel/internal/tree/chunk.h"

namespace talus::internal {

/// The chunks that a streamed world has loaded, least recently used first.
class LoadedChunks {
 public:
  struct Chunk {
    ChunkKey key = 0;
    std::uint64_t last_epoch = 0;
    /// Loading it again would not give these voxels.
    bool edited = false;
    bool pinned = false;
  };

  /// The same chunks, none of them pinned. Snapshots are made often and load nothing, so a copy is
  /// a plain list until its first epoch.
  LoadedChunks copy() const {
    LoadedChunks made;
    made.dormant_ = dormant_;
    made.dormant_.reserve(size());
    for (const std::list<Chunk>* chunks : {&by_age_, &pinned_}) {
      for (const Chunk& chunk : *chunks)
        made.dormant_.push_back({.key = chunk.key, .edited = chunk.edited});
    }
    return made;
  }

  std::size_t size() const { return places_.size() + dormant_.size(); }

  /// A node in a list and one in a table, as the allocator rounds them, and a bucket.
  std::size_t memory_bytes() const { return size() * 96; }

  /// Returns the new epoch's number. The chunks that it touches are not evicted until the next.
  std::uint64_t begin_epoch() {
    for (const Chunk& chunk : std::exchange(dormant_, {})) add(chunk.key).edited = chunk.edited;
    return ++epoch_;
  }

  /// Marks a chunk as used in this epoch, and adds it if need be.
  Chunk& add(ChunkKey key) {
    if (Chunk* const chunk = touch(key)) return *chunk;
    return *(places_[key] = by_age_.insert(by_age_.end(), {key, epoch_}));
  }

  /// The same, but null if it is not loaded.
  Chunk* touch(ChunkKey key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return nullptr;
    const Place place = found->second;
    if (place->last_epoch != epoch_ && !place->pinned)
      by_age_.splice(by_age_.end(), by_age_, place);
    place->last_epoch = epoch_;
    return &*place;
  }

  /// Keeps a chunk, if it is loaded, from being `oldest` until `unpin_all`.
  void pin(ChunkKey key) {
    const auto found = places_.find(key);
    if (found == places_.end() || found->second->pinned) return;
    found->second->pinned = true;
    pinned_.splice(pinned_.end(), by_age_, found->second);
  }

  void unpin_all() {
    for (Chunk& chunk : pinned_) chunk.pinned = false;
    by_age_.splice(by_age_.end(), pinned_);
  }

  /// The next to evict, or null if none may be.
  const Chunk* oldest() const {
    return by_age_.empty() || by_age_.front().last_epoch == epoch_ ? nullptr : &by_age_.front();
  }

  void remove(ChunkKey key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return;
    (found->second->pinned ? pinned_ : by_age_).erase(found->second);
    places_.erase(found);
  }

  void mark_unedited() {
    begin_epoch();
    for (const auto& [key, place] : places_) place->edited = false;
  }

  /// In no particular order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [key, place] : places_) visit(*place);
    for (const Chunk& chunk : dormant_) visit(chunk);
  }

 private:
  using Place = std::list<Chunk>::iterator;

  std::list<Chunk> by_age_;
  std::list<Chunk> pinned_;
  std::unordered_map<ChunkKey, Place> places_;
  std::vector<Chunk> dormant_;
  std::uint64_t epoch_ = 1;
};

}  // namespace talus::internal
