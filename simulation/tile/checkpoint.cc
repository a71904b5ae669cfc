#include "talus/simulation/tile/checkpoint.h"

#include "talus/io/tile/internal/sections.h"
#include "talus/simulation/checkpoint.h"

namespace talus::internal {

void write_checkpoint(ArchiveWriter& archive, const TileMap& map, const TileCrowdState& crowd,
                      TileSaveOptions options) {
  options.bodies = &crowd.bodies;
  write_tiles(archive, map, options);
  write_crowd(archive, tag::kTileCrowd, crowd, [&](SectionWriter& out) {
    out.put_count(crowd.spawns.size());
    for (const TileCrowdState::Spawn& place : crowd.spawns) {
      out.put(place.at.x);
      out.put(place.at.y);
      out.put(place.layer);
    }
  });
}

TileCheckpoint read_tile_checkpoint(const std::filesystem::path& path, TileOpenOptions options,
                                    const Shard& shard) {
  options.bodies = true;
  const auto read = [&](const ArchiveReader& archive) {
    TileCheckpoint checkpoint = {read_tiles(archive, options)};
    TileCrowdState& crowd = checkpoint.crowd;
    const auto read_rest = [&](SectionReader& in) {
      for (std::size_t left = in.get_count(2 * sizeof(float) + 1); left > 0; --left) {
        crowd.spawns.push_back({{in.get<float>(), in.get<float>()}, in.get<std::uint8_t>()});
      }
    };
    read_crowd(archive, tag::kTileCrowd, checkpoint.world, crowd, read_rest);
    return checkpoint;
  };
  return read_archive(path, read, filter_of(shard));
}

}  // namespace talus::internal
