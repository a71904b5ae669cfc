// Many forks of one terrain, for batches in which each item names its world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "talus/core/voxel/collider.h"

namespace talus {

namespace internal {
struct WorldSet;
}

inline constexpr std::size_t kMaxWorlds = std::size_t{1} << 20;

/// How one edit or reset of a batch ended.
enum class EditStatus : std::uint8_t {
  kUnchanged,
  kChanged,
  /// Its world's index is out of range, or it has a NaN, an infinity or a value out of range.
  kInvalid,
  /// It would have passed the memory limit, and was not made.
  kRefused,
};

/// Worlds that share every chunk which they have not changed. In each batch, item `i` is for world
/// `world[i]`. talus/simd/voxel/world_set.h has the queries, and talus/parallel/voxel/world_set.h
/// the threaded forms.
///
/// Any number of threads may make `const` calls at once. Other calls need the set to themselves.
class VoxelWorlds {
 public:
  /// `count` forks of `start`. Throws `Error` if that is streamed, or past `kMaxWorlds`.
  VoxelWorlds(const VoxelTerrainCollider& start, std::size_t count);
  VoxelWorlds(VoxelWorlds&& other) noexcept;
  VoxelWorlds& operator=(VoxelWorlds&& other) noexcept;
  ~VoxelWorlds();

  std::size_t size() const;

  /// One world, for any `const` call. It stays where it is for as long as the set does.
  const VoxelTerrainCollider& operator[](std::size_t index) const;

  /// A snapshot of what every world began as.
  const VoxelTerrainCollider& start() const;

  /// Each world takes its own edits in order. Each edit is made, or not, on its own.
  void apply(std::span<const std::uint32_t> world, std::span<const VoxelEdit> edits,
             std::span<EditStatus> status, const EditOptions& options = {});

  /// Restores some worlds to `snapshot`, and throws as `restore` does. A world that already shares
  /// all of it is `kUnchanged`. If it shares no memory with the set, the call copies it once.
  void reset(std::span<const std::uint32_t> world, const VoxelTerrainCollider& snapshot,
             std::span<EditStatus> status);

  /// The bytes held, counting what is shared once.
  std::size_t memory_bytes() const;

 private:
  friend struct internal::Access;

  std::unique_ptr<internal::WorldSet> state_;
};

}  // namespace talus
