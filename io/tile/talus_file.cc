#include "talus/io/tile/talus_file.h"

#include <array>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/body_columns.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/store.h"
#include "talus/io/internal/budget.h"
#include "talus/io/tile/internal/sections.h"

namespace talus {
namespace internal {
namespace {

constexpr std::size_t kTileBytes = 35;
constexpr std::size_t kSwitchLineBytes = 19;
constexpr std::size_t kMaxSwitchLines = 1 << 24;

/// Places are numbered row by row over this square, which the format fixes.
constexpr int kReach = 4096;
constexpr std::uint64_t kPlacesARow = 2 * kReach + 1;
static_assert(kReach == kMaxTileCoordinate && kTileLayerCount == 2 && kTileSize == 16);

/// What a map's cells hold, in the order of first use. A cell of several tiles is a mixture.
struct Contents {
  std::vector<Tile> tiles;
  std::unordered_map<Tile, std::uint32_t, TileHash> tile_numbers;
  std::vector<std::vector<std::uint32_t>> mixtures;

  /// From 1.
  std::uint32_t number_of(const Tile& tile) {
    const auto [entry, is_new] = tile_numbers.try_emplace(tile, tiles.size() + 1);
    if (is_new) tiles.push_back(tile);
    return entry->second;
  }
};

/// In a run, the number of a mixture has this bit.
constexpr std::uint32_t kMixture = 1U << 31;

/// Writes the runs of equal places, and returns what they number.
Contents write_runs(SectionWriter& section, const TileStore& store) {
  Contents contents;
  std::unordered_map<std::int32_t, std::uint32_t> numbers = {{0, 0}};
  const auto add = [&](std::int32_t cell) {
    std::vector<std::uint32_t> tiles;
    store.table().for_each_tile(
        cell, [&](const Tile& tile) { tiles.push_back(contents.number_of(tile)); });
    if (tiles.size() == 1) return tiles.front();
    contents.mixtures.push_back(std::move(tiles));
    return kMixture | static_cast<std::uint32_t>(contents.mixtures.size() - 1);
  };
  const TileGrid grid = store.grid();
  std::uint64_t written = 0;
  for (int y = grid.bounds.min.y; y < grid.bounds.max.y; ++y) {
    const auto cells_at = [&](int x) { return std::array{grid.cell(x, y, 0), grid.cell(x, y, 1)}; };
    for (int x = grid.bounds.min.x, end = x; x < grid.bounds.max.x; x = end) {
      const auto cells = cells_at(x);
      while (end < grid.bounds.max.x && cells_at(end) == cells) ++end;
      if (cells[0] == 0 && cells[1] == 0) continue;
      const std::uint64_t place = (y + kReach) * kPlacesARow + (x + kReach);
      section.put(static_cast<std::uint32_t>(place - written));
      section.put(static_cast<std::uint32_t>(end - x));
      written = place + (end - x);
      for (const std::int32_t cell : cells) {
        const auto [entry, is_new] = numbers.try_emplace(cell);
        if (is_new) entry->second = add(cell);
        section.put(entry->second);
      }
    }
  }
  return contents;
}

const Tile& tile_numbered(SectionReader& section, const std::vector<Tile>& tiles,
                          std::uint32_t number) {
  if (number == 0 || number > tiles.size()) {
    section.reject("uses a missing tile, " + std::to_string(number));
  }
  return tiles[number - 1];
}

using Mixtures = std::vector<std::vector<Tile>>;

Budget mixed_tile_budget() { return {"the cells of several tiles have", work_limit(23), "tiles"}; }

void write_mixtures(SectionWriter& section, const Contents& contents) {
  section.put_count(contents.mixtures.size());
  Budget total = mixed_tile_budget();
  for (const std::vector<std::uint32_t>& numbers : contents.mixtures) {
    total.spend(numbers.size());
    section.put_list(numbers);
  }
}

Mixtures read_mixtures(SectionReader& section, const std::vector<Tile>& tiles) {
  Mixtures mixtures(section.get_count(sizeof(std::uint64_t), TileMap::kMaxDistinctTiles));
  Budget total = mixed_tile_budget();
  for (std::vector<Tile>& mixture : mixtures) {
    std::vector<std::uint32_t> numbers;
    section.get_list(numbers, std::uint64_t{kTileSize} * kTileSize);
    total.spend(numbers.size());
    for (const std::uint32_t number : numbers)
      mixture.push_back(tile_numbered(section, tiles, number));
    mixture = as_one_cell(mixture);
  }
  return mixtures;
}

void read_runs(SectionReader& section, const std::vector<Tile>& tiles, const Mixtures& mixtures,
               TileMap& map) {
  for (std::uint64_t place = 0; !section.at_end();) {
    place += section.get<std::uint32_t>();
    const std::uint64_t length = section.get<std::uint32_t>();
    if (length == 0 || place / kPlacesARow >= kPlacesARow ||
        place % kPlacesARow + length > kPlacesARow) {
      section.reject("has a run that is empty or leaves the world");
    }
    const Cell2 first = {static_cast<int>(place % kPlacesARow) - kReach,
                         static_cast<int>(place / kPlacesARow) - kReach};
    const CellBox2 run = {first, {first.x + static_cast<int>(length), first.y + 1}};
    for (const Layers layer : {Layers::kLayer0, Layers::kLayer1}) {
      const auto number = section.get<std::uint32_t>();
      if (number >= kMixture && number - kMixture < mixtures.size()) {
        store_of(map).fill(run, mixtures[number - kMixture], layer);
      } else if (number != 0) {
        map.fill_box(run, tile_numbered(section, tiles, number), layer);
      }
    }
    place += length;
  }
}

void write_tile_set(SectionWriter& section, const std::vector<Tile>& tiles) {
  section.put_count(tiles.size());
  for (const Tile& tile : tiles) {
    for (const std::uint16_t row : tile.rows) section.put(row);
    section.put(tile.angle);
    section.put(tile.solidity);
    section.put(tile.material);
  }
}

std::vector<Tile> read_tile_set(SectionReader& section) {
  std::vector<Tile> tiles(section.get_count(kTileBytes, TileMap::kMaxDistinctTiles));
  for (Tile& tile : tiles) {
    for (std::uint16_t& row : tile.rows) row = section.get<std::uint16_t>();
    tile.angle = section.get<ByteAngle>();
    tile.solidity = section.get<Solidity>();
    tile.material = section.get<Material>();
  }
  return tiles;
}

void write_switch_lines(SectionWriter& section, std::span<const SwitchLine> lines) {
  section.put_count(lines.size(), kMaxSwitchLines);
  for (const SwitchLine& line : lines) {
    for (const float end : {line.from.x, line.from.y, line.to.x, line.to.y}) section.put(end);
    section.put(line.before);
    section.put(line.after);
    section.put(std::uint8_t{line.grounded_only});
  }
}

void read_switch_lines(SectionReader& section, TileMap& map) {
  for (std::size_t left = section.get_count(kSwitchLineBytes, kMaxSwitchLines); left > 0; --left) {
    map.add_switch_line({.from = {section.get<float>(), section.get<float>()},
                         .to = {section.get<float>(), section.get<float>()},
                         .before = section.get<std::uint8_t>(),
                         .after = section.get<std::uint8_t>(),
                         .grounded_only = section.get<std::uint8_t>() != 0});
  }
}

/// Visits the columns in the file's order, and then checks their lengths.
void visit_columns(auto& bodies, const auto& visit) {
  for_each_column(bodies, visit);
  check_columns(const_cast<TileBodies&>(bodies));  // It only reads, through a mutable view.
}

}  // namespace

void write_tiles(ArchiveWriter& archive, const TileMap& map, const TileSaveOptions& options) {
  Contents contents;
  archive.write(tag::kTileRuns,
                [&](SectionWriter& out) { contents = write_runs(out, store_of(map)); });
  archive.write(tag::kTileSet, [&](SectionWriter& out) { write_tile_set(out, contents.tiles); });
  if (!contents.mixtures.empty()) {
    archive.write(tag::kTileMixtures, [&](SectionWriter& out) { write_mixtures(out, contents); });
  }
  archive.write(tag::kSwitchLines,
                [&](SectionWriter& out) { write_switch_lines(out, map.switch_lines()); });
  archive.write_name(options.name);
  if (options.bodies == nullptr) return;
  archive.write(tag::kTileBodies, [&](SectionWriter& out) {
    visit_columns(*options.bodies, [&](const auto& column) { out.put_column(column); });
  });
}

SavedTiles read_tiles(const ArchiveReader& archive, const TileOpenOptions& options) {
  const DefaultFloatMode float_mode;
  archive.require_kind(TerrainKind::kTiles);
  SavedTiles saved = {.name = archive.read_name()};
  std::vector<Tile> tiles;
  archive.read(tag::kTileSet, [&](SectionReader& in) { tiles = read_tile_set(in); });
  Mixtures mixtures;
  if (archive.has(tag::kTileMixtures)) {
    archive.read(tag::kTileMixtures,
                 [&](SectionReader& in) { mixtures = read_mixtures(in, tiles); });
  }
  archive.read(tag::kTileRuns,
               [&](SectionReader& in) { read_runs(in, tiles, mixtures, saved.map); });
  archive.read(tag::kSwitchLines, [&](SectionReader& in) { read_switch_lines(in, saved.map); });
  if (options.bodies && archive.has(tag::kTileBodies)) {
    archive.read(tag::kTileBodies, [&](SectionReader& in) {
      visit_columns(saved.bodies.emplace(0), [&](auto& column) { in.get_column(column); });
    });
  }
  return saved;
}

}  // namespace internal

void write_talus(const std::filesystem::path& path, const TileMap& map,
                 const TileSaveOptions& options) {
  internal::write_archive(
      path, [&](internal::ArchiveWriter& archive) { write_tiles(archive, map, options); });
}

SavedTiles read_talus_tiles(const std::filesystem::path& path, const TileOpenOptions& options) {
  return internal::read_archive(
      path, [&](const internal::ArchiveReader& archive) { return read_tiles(archive, options); });
}

}  // namespace talus
