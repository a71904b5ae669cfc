#include "talus/core/voxel/internal/edit/dense_brush.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/tree/bytes.h"

namespace talus::internal {
namespace {

using Pairs [[gnu::vector_size(16)]] = std::uint16_t;

/// Eight bricks in a line along x, as the rows of the array: row `y + 4z`, in two halves.
using Rows = std::array<std::array<Bytes, 2>, 16>;

/// The same bricks, each as its four slices along z.
using Bricks = std::array<std::array<Bytes, 4>, 8>;

/// Interleaves the four rows of each slice, since y runs fastest in a brick.
void transpose(const Rows& rows, Bricks& bricks) {
  const auto low = [](Bytes a, Bytes b) {
    return Pairs(
        __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  };
  const auto high = [](Bytes a, Bytes b) {
    return Pairs(__builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30,
                                         15, 31));
  };
#pragma GCC unroll 4
  for (std::size_t z = 0; z < 4; ++z) {
    const auto emit = [&](std::size_t brick, Pairs a, Pairs b) {
      bricks[brick][z] = Bytes(__builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11));
      bricks[brick + 1][z] = Bytes(__builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15));
    };
#pragma GCC unroll 2
    for (std::size_t half = 0; half < 2; ++half) {
      const auto row = [&](std::size_t y) { return rows[y + 4 * z][half]; };
      emit(4 * half, low(row(0), row(1)), low(row(2), row(3)));
      emit(4 * half + 2, high(row(0), row(1)), high(row(2), row(3)));
    }
  }
}

/// `target[i] |= source[i]`.
void merge_into(Material* target, const Material* source, std::size_t count) {
  if (count < sizeof(Bytes)) {
    for (std::size_t index = 0; index < count; ++index) target[index] |= source[index];
    return;
  }
  // The last step overlaps the one before, and both are read before either is written.
  const std::size_t last = count - sizeof(Bytes);
  const Bytes tail = load_bytes(target + last) | load_bytes(source + last);
  for (std::size_t index = 0; index < last; index += sizeof(Bytes)) {
    const Bytes merged = load_bytes(target + index) | load_bytes(source + index);
    std::memcpy(target + index, &merged, sizeof merged);
  }
  std::memcpy(target + last, &tail, sizeof tail);
}

/// A row of which only `count` materials from place `skipped` on are wanted. `source` is the first.
std::array<Bytes, 2> load_partial_row(const Material* source, int skipped, int count,
                                      std::span<const Material> array) {
  std::array<Bytes, 2> row = {};
  const std::ptrdiff_t start = source - array.data() - skipped;
  if (start < 0 || start + 32 > std::ssize(array)) {
    std::memcpy(reinterpret_cast<Material*>(&row) + skipped, source, count);
    return row;
  }
  // Reading the neighbours too and masking them off is quicker than a copy of odd length.
  constexpr Bytes kPlaces = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  for (int half = 0; half < 2; ++half) {
    const Bytes places = kPlaces + static_cast<std::uint8_t>(16 * half - skipped);
    row[half] = load_bytes(array.data() + start + 16 * half) &
                Bytes(places < static_cast<std::uint8_t>(count));
  }
  return row;
}

/// What stays in cache is as quickly read chunk by chunk.
constexpr std::size_t kFitsCache = std::size_t{1} << 19;

std::size_t index_in(const CellBox& box, const Cell& cell) {
  const auto origin = vector_cast<std::ptrdiff_t>(box.min);
  const auto size = vector_cast<std::ptrdiff_t>(box.max) - origin;
  const auto step = vector_cast<std::ptrdiff_t>(cell) - origin;
  return static_cast<std::size_t>(step.x + size.x * (step.y + size.y * step.z));
}

std::uint64_t line_bit(int y, int z) {
  return std::uint64_t{1} << ((y >> 2 & 7) + 8 * (z >> 2 & 7));
}

}  // namespace

void require_dense(const CellBox& box, std::size_t count) {
  const Point size = vector_cast<double>(box.max) - vector_cast<double>(box.min);
  if ((box.empty() ? 0 : size.x * size.y * size.z) != static_cast<double>(count)) {
    throw Error("a dense array of " + std::to_string(count) +
                " materials is not one for each cell of its box");
  }
}

void read_dense(const Occupancy& voxels, const CellBox& box, std::span<Material> materials,
                RunRanges run) {
  require_dense(box, materials.size());
  if (box.empty()) return;
  const auto size = vector_cast<std::size_t>(vector_cast<std::int64_t>(box.max) -
                                             vector_cast<std::int64_t>(box.min));
  const std::size_t slice = size.x * size.y;
  run(size.z, std::max<std::size_t>(kFitsCache / slice, 16), [&](Range range) {
    std::ranges::fill(materials.subspan(range.begin * slice, (range.end - range.begin) * slice),
                      kAir);
    CellBox slab = box;
    slab.min.z = static_cast<int>(box.min.z + static_cast<std::int64_t>(range.begin));
    slab.max.z = static_cast<int>(box.min.z + static_cast<std::int64_t>(range.end));
    voxels.walk(slab, kBrickLevel, [&](const Cell& corner, int level, Entry entry) {
      if (entry.is_all(kAir)) return true;
      const CellBox cells = intersect(cube_at(corner, level), slab);
      const int width = cells.max.x - cells.min.x;
      const BrickMaterials brick = materials_of(voxels, entry);
      for (int z = cells.min.z; z < cells.max.z; ++z) {
        Material* row = &materials[index_in(box, {cells.min.x, cells.min.y, z})];
        for (int y = cells.min.y; y < cells.max.y; ++y, row += size.x) {
          const Material* const first = &brick[voxel_index(Cell{cells.min.x, y, z})];
          if (level > kBrickLevel) {
            std::fill_n(row, width, *first);
          } else if (width == 4) {
            std::ranges::copy(std::array{first[0], first[4], first[8], first[12]}, row);
          } else {
            for (std::ptrdiff_t x = 0; x < width; ++x) row[x] = first[4 * x];
          }
        }
      }
      return true;
    });
  });
}

DenseBrush::DenseBrush(const CellBox& world, const CellBox& box,
                       std::span<const Material> materials, RunRanges run, bool with_air)
    : Brush(intersect(world, box), kVaried), box_(box), materials_(materials), with_air_(with_air) {
  require_dense(box, materials.size());
  const CellBox& cells = bounds();
  if (cells.empty() || materials.size() <= kFitsCache) return;
  lines_.assign(chunk_index(cells.max - Cell{1, 1, 1}) + 1, 0);
  const auto chunks = vector_cast<std::size_t>(cubes_reached(cells, kChunkLevel));
  run(chunks.y * chunks.z, 1, [&](Range range) {
    for (std::size_t row = range.begin; row < range.end; ++row) {
      const Cell steps = {0, static_cast<int>(row % chunks.y), static_cast<int>(row / chunks.y)};
      CellBox along =
          cube_at(corner_of(cells.min, kChunkLevel) + steps * (1 << kChunkLevel), kChunkLevel);
      along.max.x = cells.max.x;
      find_filled_lines(intersect(along, cells));
    }
  });
}

const Material* DenseBrush::address_of(const Cell& cell) const {
  return &materials_[index_in(box_, cell)];
}

std::size_t DenseBrush::chunk_index(const Cell& cell) const {
  const auto chunk = [&](const Cell& of) {
    return per_axis(TALUS_AXIS(axis) {
      return static_cast<std::size_t>((of[axis] >> kChunkLevel) -
                                      (bounds().min[axis] >> kChunkLevel));
    });
  };
  const auto last = chunk(bounds().max - Cell{1, 1, 1});
  return chunk(cell).x + (last.x + 1) * (chunk(cell).y + (last.y + 1) * chunk(cell).z);
}

void DenseBrush::find_filled_lines(const CellBox& cells) {
  const auto width = static_cast<std::size_t>(cells.max.x - cells.min.x);
  const auto offset = static_cast<std::size_t>(cells.min.x & 31);
  std::vector<Material> merged((offset + width + 31) / 32 * 32);  // Up to 16 rows, in whole chunks.
  for (int z = cells.min.z; z < cells.max.z; z = (z | 3) + 1) {
    for (int y = cells.min.y; y < cells.max.y; y = (y | 3) + 1) {
      for (int row_z = z; row_z < min((z | 3) + 1, cells.max.z); ++row_z) {
        for (int row_y = y; row_y < min((y | 3) + 1, cells.max.y); ++row_y) {
          merge_into(merged.data() + offset, address_of({cells.min.x, row_y, row_z}), width);
        }
      }
      std::uint64_t* line = &lines_[chunk_index({cells.min.x, y, z})];
      for (std::size_t x = 0; x < merged.size(); x += 32, ++line) {
        if (!is_zero(load_bytes(&merged[x]) | load_bytes(&merged[x + 16]))) *line |= line_bit(y, z);
        std::memset(&merged[x], 0, 32);
      }
    }
  }
}

std::uint64_t DenseBrush::filled_lines(const Cell& cell) const {
  return lines_.empty() ? ~std::uint64_t{0} : lines_[chunk_index(cell)];
}

Cover DenseBrush::cover_within(const CellBox& cells) const {
  const auto is_air = [&](const Cell& chunk) { return filled_lines(chunk) == 0; };
  if (!for_each_cube(cells, kChunkLevel, is_air)) return {};
  return {with_air_ ? Coverage::kWhole : Coverage::kNone, kAir};
}

void DenseBrush::paint(ChunkPainter& chunk, const CellBox& cells) const {
  const bool skip_air = chunk.was_air() || !with_air_;
  const std::uint64_t lines = skip_air ? filled_lines(cells.min) : ~std::uint64_t{0};
  for (int z = cells.min.z & ~3; z < cells.max.z; z += 4) {
    for (int y = cells.min.y & ~3; y < cells.max.y; y += 4) {
      if ((lines & line_bit(y, z)) == 0) continue;
      paint_line(chunk, intersect(cells, {{cells.min.x, y, z}, {cells.max.x, y + 4, z + 4}}),
                 skip_air);
    }
  }
}

void DenseBrush::paint_line(ChunkPainter& chunk, const CellBox& cells, bool skip_air) const {
  const Cell size = cells.max - cells.min;
  const auto array = vector_cast<std::ptrdiff_t>(box_.max) - vector_cast<std::ptrdiff_t>(box_.min);
  const Material* const first = address_of(cells.min);
  Rows rows;
  Bytes merged = {};
  const Cell within = cells.min - corner_of(cells.min, kBrickLevel);
#pragma GCC unroll 16
  for (int index = 0; index < 16; ++index) {
    const int y = (index & 3) - within.y;
    const int z = (index >> 2) - within.z;
    auto& row = rows[index];
    if (to_bits(y) >= to_bits(size.y) || to_bits(z) >= to_bits(size.z)) {
      row = {};
    } else if (const Material* const source = first + array.x * (y + array.y * z); size.x == 32) {
      row = {load_bytes(source), load_bytes(source + 16)};
    } else {
      row = load_partial_row(source, cells.min.x & 31, size.x, materials_);
    }
    merged |= row[0] | row[1];
  }
  if (skip_air && is_zero(merged)) return;
  Bricks bricks;
  transpose(rows, bricks);

  for (Cell corner = corner_of(cells.min, kBrickLevel); corner.x < cells.max.x; corner.x += 4) {
    const auto& slices = bricks[corner.x >> 2 & 7];
    const bool was_air = skip_air || chunk.at(corner).is_all(kAir);
    if (was_air && is_zero(slices[0] | slices[1] | slices[2] | slices[3])) continue;
    const auto materials = std::bit_cast<BrickMaterials>(slices);
    // The rows hold air outside `cells`.
    const std::uint64_t chosen = chunk.at(corner).is_all(kAir) ? kEveryVoxel
                                 : with_air_ ? brick_bits(corner, cells)
                                             : ~equal_bytes(materials.data(), kAir);
    chunk.replace(corner, chosen, materials);
  }
}

}  // namespace talus::internal
