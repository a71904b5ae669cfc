// What the checkpoints of the voxel and tile crowds share.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "talus/io/internal/archive.h"
#include "talus/simulation/crowd_rules.h"

namespace talus::internal {

/// Writes a crowd's section: what both kinds have, and then `write_rest(section)`.
template <class State, class WriteRest>
void write_crowd(ArchiveWriter& archive, std::string_view tag, const State& crowd,
                 const WriteRest& write_rest) {
  require_resumable(crowd);
  archive.write(tag, [&](SectionWriter& out) {
    out.put(std::uint64_t{crowd.options.bodies});
    out.put(std::uint64_t{crowd.options.seed});
    out.put(std::int32_t{crowd.options.craters});
    out.put(std::uint64_t{crowd.steps});
    out.put_column(crowd.ids);
    write_rest(out);
  });
}

/// Reads that section, and moves the bodies from `world` to `crowd`.
template <class State, class World, class ReadRest>
void read_crowd(const ArchiveReader& archive, std::string_view tag, World& world, State& crowd,
                const ReadRest& read_rest) {
  if (!archive.has(tag) || !world.bodies)
    throw Error("the file has a world, but no crowd to resume");
  crowd.bodies = *std::exchange(world.bodies, std::nullopt);
  archive.read(tag, [&](SectionReader& in) {
    crowd.options.bodies = in.get<std::uint64_t>();
    crowd.options.seed = in.get<std::uint64_t>();
    crowd.options.craters = in.get<std::int32_t>();
    crowd.steps = in.get<std::uint64_t>();
    in.get_column(crowd.ids);
    read_rest(in);
  });
  require_resumable(crowd);
}

inline ColumnFilter filter_of(const Shard& shard) {
  return [shard](std::size_t length) { return range_of(shard, length); };
}

}  // namespace talus::internal
