#include "talus/cli/tile/operations.h"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "talus/io/tile/internal/solidity_names.h"
#include "talus/parallel/tile/queries.h"

namespace talus::cli {
namespace {

constexpr std::string_view kOutOfRange = "a position, motion or speed is out of range";
constexpr int kMaxFrames = 1'000'000;

// Each list is in the order of its enumeration's values, or of its bits.
constexpr std::array<std::string_view, 4> kDirections = {"down", "right", "up", "left"};
constexpr std::array<std::string_view, 4> kButtons = {"left", "right", "down", "jump"};
constexpr std::array<std::string_view, 6> kEvents = {"landed",  "left_ground", "wall",
                                                     "ceiling", "stuck",       "left_map"};

int read_choice(const Field& field, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, field.text());
  if (found != names.end()) return static_cast<int>(found - names.begin());
  field.reject("must be one of " + joined(names));
}

Solidity read_solidity(const Field& field) { return internal::parse_solidity(field.text()); }

Vec2 read_vec2(const Field& field) {
  const std::vector<Field> items = field.items(2);
  return {items[0].single(), items[1].single()};
}

Cell2 read_cell(const Field& field, int low, int high) {
  const std::vector<Field> items = field.items(2);
  return {items[0].integer(low, high), items[1].integer(low, high)};
}

std::uint8_t read_byte(const Field& owner, std::string_view key, int high, int fallback = 0) {
  return static_cast<std::uint8_t>(owner.has(key) ? owner[key].integer(0, high) : fallback);
}

bool read_flag(const Field& owner, std::string_view key) {
  return owner.has(key) && owner[key].boolean();
}

Sees read_sees(const Field& query) {
  if (!query.has("sees")) return Sees::kFull;
  Sees filter = Sees::kNone;
  for (const Field& name : query["sees"].items()) filter = filter | sees(read_solidity(name));
  return filter;
}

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
      {"at", "size", "heights", "rows", "angle", "solidity", "material", "layer"},
      [&map](const Field& query) {
        const Cell2 at = read_cell(query["at"], -kMaxTileCoordinate, kMaxTileCoordinate);
        const Cell2 size =
            query.has("size") ? read_cell(query["size"], 0, kTileWorld.width()) : Cell2{1, 1};
        const Layers one = read_byte(query, "layer", 1) == 0 ? Layers::kLayer0 : Layers::kLayer1;
        const Tile tile = read_tile(query);
        map.fill_box({at, {at.x + size.x, at.y + size.y}}, tile,
                     query.has("layer") ? one : Layers::kAll);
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
  std::map<Sees, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < probes.size(); ++i) groups[probes[i].sees].push_back(i);
  std::vector<Json> answers(probes.size());
  for (const auto& [filter, members] : groups) {
    ProbeColumns columns = {filter};
    for (const std::size_t member : members) {
      const Probe& probe = probes[member];
      columns.at.push_back(probe.at);
      columns.motion.push_back(probe.motion);
      columns.direction.push_back(probe.direction);
      columns.layer.push_back(probe.layer);
    }
    const auto answer_at = answer(columns);
    for (std::size_t i = 0; i < members.size(); ++i) answers[members[i]] = answer_at(i);
  }
  return answers;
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
          {"material", hit->material}};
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

PhysicsState read_body(const Field& body) {
  constexpr std::array<std::string_view, 12> kKeys = {
      "x",         "y",       "x_vel",   "y_vel",     "ground_speed", "angle",
      "on_ground", "rolling", "jumping", "jump_held", "layer",        "control_lock"};
  body.allow_only(kKeys);
  const auto number = [&](std::string_view key) { return body.has(key) ? body[key].single() : 0; };
  return {number("x"),
          number("y"),
          number("x_vel"),
          number("y_vel"),
          number("ground_speed"),
          read_byte(body, "angle", 255),
          read_flag(body, "on_ground"),
          read_flag(body, "rolling"),
          read_flag(body, "jumping"),
          read_flag(body, "jump_held"),
          read_byte(body, "layer", 1),
          read_byte(body, "control_lock", 255)};
}

Json body_answer(const PhysicsState& body, const TileMoveResult& result) {
  if (has(result.events, TileEvents::kInvalid)) return error_answer(kOutOfRange);
  Json events = Json::array();
  for (std::size_t bit = 0; bit < kEvents.size(); ++bit) {
    if (has(result.events, static_cast<TileEvents>(1U << bit))) events.push_back(kEvents[bit]);
  }
  return {{"body",
           {{"x", body.x},
            {"y", body.y},
            {"x_vel", body.x_vel},
            {"y_vel", body.y_vel},
            {"ground_speed", body.ground_speed},
            {"angle", body.angle},
            {"on_ground", body.on_ground},
            {"rolling", body.rolling},
            {"jumping", body.jumping},
            {"jump_held", body.jump_held},
            {"layer", body.layer},
            {"control_lock", body.control_lock}}},
          {"events", std::move(events)},
          {"ground_material", result.ground_material}};
}

Operation resolve_operation(const TileMap& map, const BatchOptions& batch) {
  return batched(
      {"body"}, [](const Field& query) { return read_body(query["body"]); },
      [&map, batch](const std::vector<PhysicsState>& states) {
        TileBodies bodies(states.size());
        for (std::size_t i = 0; i < states.size(); ++i) bodies.set(i, states[i]);
        parallel::resolve_collisions(map, bodies, {}, batch);
        std::vector<Json> answers;
        for (std::size_t i = 0; i < states.size(); ++i) {
          answers.push_back(body_answer(bodies[i], {bodies.events[i], bodies.ground_material[i]}));
        }
        return answers;
      });
}

/// A `step` query, and what has happened so far.
struct Journey {
  PhysicsState body;
  int frames = 1;
  Buttons buttons = Buttons::kNone;
  TileMoveResult result;
  std::set<int> quadrants;
  int airborne_frames = 0;

  void record(const TileBodies& bodies, std::size_t index) {
    body = bodies[index];
    result = {result.events | bodies.events[index], bodies.ground_material[index]};
    if (body.on_ground) quadrants.insert(get_quadrant(body.angle));
    airborne_frames += body.on_ground ? 0 : 1;
    --frames;
  }

  bool over() const { return frames == 0 || has(result.events, TileEvents::kInvalid); }
};

Journey read_journey(const Field& query) {
  Journey journey = {read_body(query["body"])};
  if (query.has("frames")) journey.frames = query["frames"].integer(0, kMaxFrames);
  for (const Field& name : query.has("hold") ? query["hold"].items() : std::vector<Field>()) {
    journey.buttons = journey.buttons | static_cast<Buttons>(1U << read_choice(name, kButtons));
  }
  return journey;
}

/// Steps the journeys together. Whenever one is over, the rest make a smaller batch.
void travel(const TileMap& map, std::vector<Journey>& journeys, const BatchOptions& batch) {
  std::vector<Journey*> going;
  for (Journey& journey : journeys) going.push_back(&journey);
  for (std::erase_if(going, std::mem_fn(&Journey::over)); !going.empty();) {
    TileBodies bodies(going.size());
    for (std::size_t i = 0; i < going.size(); ++i) {
      bodies.set(i, going[i]->body);
      bodies.buttons[i] = going[i]->buttons;
    }
    do {
      parallel::step(map, bodies, {}, batch);
      for (std::size_t i = 0; i < going.size(); ++i) going[i]->record(bodies, i);
    } while (std::erase_if(going, std::mem_fn(&Journey::over)) == 0);
  }
}

Operation step_operation(const TileMap& map, const BatchOptions& batch) {
  return batched({"body", "frames", "hold"}, read_journey,
                 [&map, batch](std::vector<Journey> journeys) {
                   travel(map, journeys, batch);
                   std::vector<Json> answers;
                   for (const Journey& journey : journeys) {
                     Json& answer = answers.emplace_back(body_answer(journey.body, journey.result));
                     if (answer.contains("error")) continue;
                     answer["quadrants"] = journey.quadrants;
                     answer["airborne_frames"] = journey.airborne_frames;
                   }
                   return answers;
                 });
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
  return {
      {"tile", tile_operation(map)},
      {"switch", switch_operation(map)},
      {"sensor", sensor_operation(map, batch)},
      {"ray", ray_operation(map, batch)},
      {"resolve", resolve_operation(map, batch)},
      {"step", step_operation(map, batch)},
      {"info", immediate({}, [&map](const Field&) { return describe_tiles(map); })},
  };
}

}  // namespace talus::cli
