// A packed brick is its number of materials, those materials, and then one mask for each bit of an
// index among them. A brick of one material has instead the number of like bricks that follow.
#include "talus/core/voxel/internal/tree/chunk.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace talus::internal {
namespace {

constexpr int kMostMasks = 6;

int mask_count(std::size_t materials) { return std::bit_width(materials - 1); }

}  // namespace

PackedChunk pack_chunk(std::span<const Material> voxels) {
  PackedChunk packed;
  std::vector<Material> materials;
  bool after_uniform = false;
  for_each_cube(cube_at({}, kChunkLevel), kBrickLevel, [&](const Cell& corner) {
    materials.clear();
    std::array<std::uint64_t, kMostMasks> masks{};
    for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
      const Material material = voxels[dense_index(voxel_cell(corner, voxel))];
      const auto index =
          static_cast<std::uint64_t>(std::ranges::find(materials, material) - materials.begin());
      if (index == materials.size()) materials.push_back(material);
      for (int bit = 0; index >> bit != 0; ++bit) masks[bit] |= (index >> bit & 1) << voxel;
    }
    const bool uniform = materials.size() == 1;
    if (uniform && after_uniform && packed[packed.size() - 2] == materials[0] &&
        packed.back() < 255) {
      ++packed.back();
      return true;
    }
    after_uniform = uniform;
    packed.push_back(static_cast<std::uint8_t>(materials.size()));
    packed.insert(packed.end(), materials.begin(), materials.end());
    const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof masks>>(masks);
    const int rest = uniform ? 1 : 8 * mask_count(materials.size());
    packed.insert(packed.end(), bytes.begin(), bytes.begin() + rest);
    return true;
  });
  packed.shrink_to_fit();
  return packed;
}

void unpack_chunk(const PackedChunk& packed, std::span<Material> voxels) {
  const std::uint8_t* next = packed.data();
  const Material* materials = nullptr;
  int repeats = 0;
  for_each_cube(cube_at({}, kChunkLevel), kBrickLevel, [&](const Cell& corner) {
    std::array<std::uint64_t, kMostMasks> masks{};
    int bits = 0;
    if (repeats > 0) {
      --repeats;
    } else {
      const std::size_t count = *next++;
      materials = next;
      next += count;
      bits = mask_count(count);
      if (count == 1) repeats = *next++;
      for (int bit = 0; bit < bits; ++bit, next += 8) std::memcpy(&masks[bit], next, 8);
    }
    for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
      std::uint64_t index = 0;
      for (int bit = 0; bit < bits; ++bit) index |= (masks[bit] >> voxel & 1) << bit;
      voxels[dense_index(voxel_cell(corner, voxel))] = materials[index];
    }
    return true;
  });
}

}  // namespace talus::internal
