#include "talus/cli/tile/operations.h"

#include <algorithm>
#include <array>
#include <memory>

#include "talus/cli/snapshot_operations.h"
#include "talus/cli/tile/fields.h"
#include "talus/cli/tile/movers.h"
#include "talus/parallel/tile/queries.h"

namespace talus::cli {
namespace {

/// In the order of `Direction`.
constexpr std::array<std::string_view, 4> kDirections = {"down", "right", "up", "left"};

Tile read_tile(const Field& query) {
  TileOptions options;
  options.material = read_byte(query, "material", 255, options.material);
  if (query.has("angle")) options.angle = read_byte(query, "angle", 255);
  if (query.has("solidity")) options.solidity = read_solidity(query["solidity"]);
  if (query.has("heights") && query.has("rows")) query.reject("has both heights and rows");
  if (query.has("heights")) {
    TileProfile heights;
    std::ranges::transform(query["heights"].items(kTileSize), heights.begin(),
                           [](const Field& height) { return height.integer(0, kTileSize); });
    return Tile::from_heights(heights, options);
  }
  if (!query.has("rows")) return Tile::full(options);
  TileRows rows;
  std::ranges::transform(query["rows"].items(kTileSize), rows.begin(), [](const Field& row) {
    return static_cast<std::uint16_t>(row.integer(0, 0xFFFF));
  });
  return Tile::from_rows(rows, options);
}

Operation tile_operation(TileMap& map) {
  return immediate(
      {"at", "size", "heights", "rows", "angle", "solidity", "material", "layer", "joins"},
      [&map](const Field& query) {
        const Cell2 at = read_cell(query["at"], -kMaxTileCoordinate, kMaxTileCoordinate);
        const Cell2 size =
            query.has("size") ? read_cell(query["size"], 0, kTileWorld.width()) : Cell2{1, 1};
        Tile tile = read_tile(query);
        tile.joins = read_flag(query, "joins");
        map.fill_box({at, {at.x + size.x, at.y + size.y}}, tile, read_layers(query));
        return Json{{"angle", tile.angle}};
      });
}

Operation switch_operation(TileMap& map) {
  return immediate({"from", "to", "before", "after", "grounded"}, [&map](const Field& query) {
    map.add_switch_line({read_vec2(query["from"]), read_vec2(query["to"]),
                         read_byte(query, "before", 1, 0), read_byte(query, "after", 1, 1),
                         read_flag(query, "grounded")});
    return Json{{"switch_lines", map.switch_lines().size()}};
  });
}

/// A sensor or a ray.
struct Probe {
  Vec2 at;
  Vec2 motion;
  Direction direction = Direction::kDown;
  Sees sees = Sees::kFull;
  std::uint8_t layer = 0;
};

/// Probes with one filter, as columns.
struct ProbeColumns {
  Sees sees = Sees::kFull;
  Array2<float> at{0};
  Array2<float> motion{0};
  std::vector<Direction> direction;
  std::vector<std::uint8_t> layer;
};

/// A batch has one filter, so `answer(columns)` is called for each filter that the probes use.
template <class Answer>
std::vector<Json> answer_by_filter(const std::vector<Probe>& probes, const Answer& answer) {
  return answer_in_groups(probes, &Probe::sees, [&](const std::vector<Probe>& group) {
    ProbeColumns columns = {group.front().sees};
    for (const Probe& probe : group) {
      columns.at.push_back(probe.at);
      columns.motion.push_back(probe.motion);
      columns.direction.push_back(probe.direction);
      columns.layer.push_back(probe.layer);
    }
    return answer(columns);
  });
}

Json sensor_answer(const SensorResults& results, std::size_t index) {
  if (results.status[index] == SensorStatus::kInvalid) return error_answer(kOutOfRange);
  const SensorResult result = results[index];
  if (!result.found) return {{"found", false}};
  return {{"found", true},
          {"distance", result.distance},
          {"tile_angle", result.tile_angle},
          {"buried", result.buried}};
}

Operation sensor_operation(const TileMap& map, const BatchOptions& batch) {
  const auto read = [](const Field& query) {
    return Probe{.at = read_vec2(query["at"]),
                 .direction = static_cast<Direction>(read_choice(query["direction"], kDirections)),
                 .sees = read_sees(query),
                 .layer = read_byte(query, "layer", 1)};
  };
  const auto cast = [&map, batch](const ProbeColumns& in) {
    SensorResults out(in.at.size());
    parallel::cast_sensors(map, {in.at, in.direction, in.sees, in.layer}, out, batch);
    return [results = std::move(out)](std::size_t index) { return sensor_answer(results, index); };
  };
  return batched({"at", "direction", "sees", "layer"}, read,
                 [=](const std::vector<Probe>& probes) { return answer_by_filter(probes, cast); });
}

Json ray_answer(const TileHits& hits, std::size_t index) {
  if (hits.status[index] == HitStatus::kInvalid) return error_answer(kOutOfRange);
  const std::optional<TileHit> hit = hits[index];
  if (!hit) return {{"hit", false}};
  return {{"hit", true},
          {"distance", hit->distance},
          {"inside", hit->inside},
          {"cell", {hit->cell.x, hit->cell.y}},
          {"tile_angle", hit->tile_angle},
          {"material", hit->material},
          {"normal", {hit->normal.x, hit->normal.y}}};
}

Operation ray_operation(const TileMap& map, const BatchOptions& batch) {
  const auto read = [](const Field& query) {
    return Probe{.at = read_vec2(query["from"]),
                 .motion = read_vec2(query["motion"]),
                 .sees = read_sees(query),
                 .layer = read_byte(query, "layer", 1)};
  };
  const auto cast = [&map, batch](const ProbeColumns& in) {
    TileHits out(in.at.size());
    parallel::cast_rays(map, {in.at, in.motion, in.sees, in.layer}, out, batch);
    return [hits = std::move(out)](std::size_t index) { return ray_answer(hits, index); };
  };
  return batched({"from", "motion", "sees", "layer"}, read,
                 [=](const std::vector<Probe>& probes) { return answer_by_filter(probes, cast); });
}

}  // namespace

Json describe_tiles(const TileMap& map) {
  const CellBox2 bounds = map.solid_bounds();
  return {{"solid_pixels", map.solid_count()},
          {"min", {bounds.min.x, bounds.min.y}},
          {"max", {bounds.max.x, bounds.max.y}},
          {"distinct_tiles", map.distinct_tile_count()},
          {"switch_lines", map.switch_lines().size()}};
}

Operations tile_operations(TileMap& map, const BatchOptions& batch) {
  const auto platforms = std::make_shared<Platforms>();
  Operations operations = snapshot_operations(map);
  operations.insert({
      {"platforms", platforms_operation(platforms)},
      {"move", move_operation(map, platforms, batch)},
      {"cast", cast_operation(map, batch)},
      {"overlap", overlap_operation(map, batch)},
      {"tile", tile_operation(map)},
      {"switch", switch_operation(map)},
      {"sensor", sensor_operation(map, batch)},
      {"ray", ray_operation(map, batch)},
      {"resolve", resolve_operation(map, platforms, batch)},
      {"step", step_operation(map, platforms, batch)},
      {"info", immediate({}, [&map](const Field&) { return describe_tiles(map); })},
  });
  return operations;
}

}  // namespace talus::cli
