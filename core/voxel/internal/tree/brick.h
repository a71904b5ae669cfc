// A brick's materials, unpacked.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "talus/core/voxel/internal/tree/bytes.h"
#include "talus/core/voxel/internal/tree/entry.h"

namespace talus::internal {

/// In the order of its mask's bits.
using BrickMaterials = std::array<Material, kBrickVoxels>;

constexpr std::uint64_t kEveryVoxel = ~std::uint64_t{0};

/// What a brick's materials come to.
struct BrickContent {
  /// The voxels that are not air, and the material of the first.
  std::uint64_t present;
  Material first;
  /// Whether the others have that material too.
  bool plain;

  /// Such a brick needs no node: its entry says everything.
  bool uniform() const { return plain && (present == 0 || present == kEveryVoxel); }
};

TALUS_INLINE BrickContent brick_content(const BrickMaterials& materials) {
  const std::uint64_t present = ~equal_bytes(materials.data(), kAir);
  const Material first = present == 0 ? kAir : materials[std::countr_zero(present)];
  return {present, first, (present & ~equal_bytes(materials.data(), first)) == 0};
}

TALUS_INLINE BrickMaterials all_of(Material material) {
  BrickMaterials materials;
  materials.fill(material);
  return materials;
}

/// `chosen` at the voxels of `bits`, and `others` at the rest.
TALUS_INLINE BrickMaterials blend(std::uint64_t bits, const BrickMaterials& chosen,
                                  BrickMaterials others) {
#pragma GCC unroll 4
  for (int first = 0; first < kBrickVoxels; first += 16) {
    const Bytes other = load_bytes(&others[first]);
    const Bytes mixed = other ^ ((other ^ load_bytes(&chosen[first])) & spread_bits(bits >> first));
    std::memcpy(&others[first], &mixed, sizeof mixed);
  }
  return others;
}

/// Calls `visit(material, voxels)` for each material among the voxels of `bits`.
template <class Visit>
void for_each_material(const BrickMaterials& materials, std::uint64_t bits, const Visit& visit) {
  while (bits != 0) {
    const Material material = materials[std::countr_zero(bits)];
    const std::uint64_t voxels = equal_bytes(materials.data(), material) & bits;
    visit(material, voxels);
    bits &= ~voxels;
  }
}

/// Of a brick or uniform cube in `arrays`, which are an `Occupancy` or an arena's.
TALUS_INLINE BrickMaterials materials_of(const auto& arrays, Entry brick) {
  BrickMaterials materials = all_of(static_cast<Material>(brick.material()));
  if (!brick.is_node()) return materials;
  if (!brick.is_mixed()) return blend(arrays.masks[brick.slot()], materials, {});
  const std::ptrdiff_t block = arrays.blocks[brick.slot()];
  std::memcpy(materials.data(), arrays.materials + block * kBrickVoxels, sizeof materials);
  return materials;
}

}  // namespace talus::internal
