#include "talus/core/voxel/internal/tree/clear_box.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "talus/core/voxel/internal/tree/bytes.h"

namespace talus::internal {
namespace {

constexpr int kEdge = 1 << kGroupBits;

constexpr std::uint32_t fields_of(const Cell& counts) {
  return static_cast<std::uint32_t>(counts.x | counts.y << kGroupBits | counts.z << 2 * kGroupBits);
}

/// How a cube's place in its group adds to the fields that count down, and takes from the others.
constexpr auto kPlaces = [] {
  std::array<std::uint32_t, kChunkEntries> places{};
  for (int index = 0; index < kChunkEntries; ++index) {
    const std::uint32_t place =
        fields_of({index >> kGroupBits & 7, index & 7, index >> 2 * kGroupBits});
    places[index] = (place << kDownShift) - (place << kUpShift);
  }
  return places;
}();

GroupBits blocked_cubes(const Entry* group) {
  std::array<std::uint8_t, kChunkEntries> bytes;
  for (int index = 0; index < kChunkEntries; ++index)
    bytes[index] = group[index].is_clear() ? 0 : 1;
  GroupBits blocked{};
  for (std::size_t z = 0; z < blocked.size(); ++z)
    blocked[z] = equal_bytes(&bytes[64 * z], std::uint8_t{1});
  return blocked;
}

/// A rectangle of a slice, through a run of slices.
struct Prism {
  std::uint64_t face;
  int first_z;
  int last_z;

  /// By a cube on each side in turn. Boxes that are near to cubes serve rays of any direction.
  void grow(const GroupBits& blocked) {
    std::uint64_t obstacles = blocked[first_z];
    const auto widen = [&](std::uint64_t more) { face |= (more & obstacles) == 0 ? more : 0; };
    const auto deepen = [&](int& end, int z) {
      const bool fits = (blocked[z] & face) == 0;
      end = fits ? z : end;
      obstacles |= fits ? blocked[z] : 0;
    };
    for (Prism before = {}; *this != before;) {
      before = *this;
      widen(face << kEdge);
      widen(face >> kEdge);
      deepen(last_z, std::min(last_z + 1, kEdge - 1));
      deepen(first_z, std::max(first_z - 1, 0));
      widen(face << 1 & 0xFEFEFEFEFEFEFEFEU);
      widen(face >> 1 & 0x7F7F7F7F7F7F7F7FU);
    }
  }

  /// The fields that the cube at the group's corner would have.
  std::uint32_t fields() const {
    const int first = std::countr_zero(face);
    const int last = std::bit_width(face) - 1;
    return (fields_of({last >> kGroupBits, last & 7, last_z}) << kUpShift) -
           (fields_of({first >> kGroupBits, first & 7, first_z}) << kDownShift);
  }

  bool operator==(const Prism&) const = default;
};

/// Gives a box's `fields` to those of four entries in a row that `chosen` has a bit for.
TALUS_INLINE void write_four(Entry* group, int first, std::uint32_t chosen, std::uint32_t fields) {
  using Four [[gnu::vector_size(16)]] = std::uint32_t;
  Four entries;
  Four places;
  std::memcpy(&entries, group + first, sizeof entries);
  std::memcpy(&places, &kPlaces[first], sizeof places);
  const Four replaced = Four((chosen & Four{1, 2, 4, 8}) == Four{1, 2, 4, 8}) << kUpShift;
  entries ^= (entries ^ (fields + places)) & replaced;
  std::memcpy(static_cast<void*>(group + first), &entries, sizeof entries);
}

}  // namespace

// Grows a box from each cube that no box has reached yet. Choosing the largest box for each cube
// saved rays only one step in a hundred.
GroupBits refresh_clear_boxes(Entry* group, int level) {
  const GroupBits blocked = blocked_cubes(group);
  GroupBits done = blocked;
  for (int seed_z = 0; seed_z < kEdge; ++seed_z) {
    for (std::uint64_t left = ~done[seed_z]; left != 0; left = ~done[seed_z]) {
      Prism box = {left & -left, seed_z, seed_z};
      box.grow(blocked);
      const std::uint32_t fields = Entry::clear(level, kAir).bits() + box.fields();
      for (int z = seed_z; z <= box.last_z; ++z) {
        for (std::uint64_t bits = box.face & ~done[z]; bits != 0;) {
          const int first = std::countr_zero(bits) & ~3;
          write_four(group, first + kEdge * kEdge * z, bits >> first & 15, fields);
          bits &= ~(std::uint64_t{15} << first);
        }
        done[z] |= box.face;
      }
    }
  }
  return blocked;
}

void refresh_clear_boxes(Entry* first, int stride_x, int stride_z, const CellBox& stored_cubes,
                         int level) {
  std::array<Entry, kChunkEntries> group{};
  const auto for_each_entry = [&](const auto& visit) {
    for_each_cube(stored_cubes, 0, [&](const Cell& cube) {
      const auto step = vector_cast<std::ptrdiff_t>(cube - stored_cubes.min);
      visit(first[step.y + step.x * stride_x + step.z * stride_z],
            group[child_index(cube, 0, kGroupBits)]);
      return true;
    });
  };
  for_each_entry([](Entry stored, Entry& copy) { copy = stored; });
  refresh_clear_boxes(group.data(), level);
  for_each_entry([](Entry& stored, Entry copy) { stored = copy; });
}

bool has_stale_boxes(const Entry* chunk) {
  // A crater clears a few. Refreshing after each would nearly double its cost.
  constexpr int kMostAlone = 32;
  int alone = 0;
  for (int index = 0; index < kChunkEntries; ++index)
    alone += chunk[index].bits() >> kUpShift == 0 ? 1 : 0;
  return alone > kMostAlone;
}

}  // namespace talus::internal
