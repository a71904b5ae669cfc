#include "talus/io/voxel/internal/vox_packed.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <span>

#include <zlib.h>

#include "talus/core/error.h"

namespace talus::internal {
namespace {

/// A voxel's coordinates in a part are bytes.
constexpr int kPartEdge = 256;

/// Shows `visit` the `count` bytes that a stream unpacks to, a piece at a time.
template <class Visit>
void inflate_exactly(std::string_view packed, std::uint64_t count, const Visit& visit) {
  z_stream stream = {.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                     .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> cleanup(&stream, &inflateEnd);
  std::array<Bytef, 1 << 14> piece;
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = piece.data();
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (stream.total_out > count) break;
    visit(std::span(piece).first(piece.size() - stream.avail_out));
  }
  if (status != Z_STREAM_END || stream.total_out != count) {
    throw Error("a TDCZ chunk does not unpack to a colour index for each of its cells");
  }
}

}  // namespace

std::vector<VoxModel> VoxUnpacker::unpack(const Cell& size, std::string_view stream) {
  const double volume = 1.0 * size.x * size.y * size.z;
  const auto count = static_cast<std::uint64_t>(std::min(volume, 0x1p62));
  cells_.spend(count);

  struct Part {
    CellBox bounds;
    std::string voxels;
  };
  std::map<std::array<int, 3>, Part> parts;
  auto part = parts.end();
  const auto add = [&](const Cell& cell, Material material) {
    voxels_.spend(1);
    const std::array offset = {cell.x & -kPartEdge, cell.y & -kPartEdge, cell.z & -kPartEdge};
    if (part == parts.end() || part->first != offset) part = parts.try_emplace(offset).first;
    const Cell local = cell - Cell{offset[0], offset[1], offset[2]};
    part->second.bounds = join(part->second.bounds, {local, local + Cell{1, 1, 1}});
    for (const int byte : {local.x, local.y, local.z, int{material}})
      part->second.voxels += static_cast<char>(byte);
  };
  int index = 0;
  inflate_exactly(stream, count, [&](std::span<const Material> materials) {
    for (const Material material : materials) {
      if (material != kAir)
        add({index % size.x, index / size.x % size.y, index / size.x / size.y}, material);
      ++index;
    }
  });

  std::vector<VoxModel> models;
  for (auto& [offset, filled] : parts) {
    models.push_back({size,
                      {offset[0], offset[1], offset[2]},
                      filled.bounds,
                      store_.emplace_back(std::move(filled.voxels))});
  }
  return models;
}

}  // namespace talus::internal
