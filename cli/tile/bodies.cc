// `resolve` and `step`.
#include <array>
#include <functional>
#include <set>
#include <utility>

#include "talus/cli/tile/fields.h"
#include "talus/cli/tile/movers.h"
#include "talus/parallel/tile/queries.h"

namespace talus::cli {
namespace {

constexpr int kMaxFrames = 1'000'000;

// Each list is in the order of its enumeration's bits.
constexpr std::array<std::string_view, 4> kButtons = {"left", "right", "down", "jump"};
constexpr std::array<std::string_view, 8> kEvents = {"landed", "left_ground", "wall",    "ceiling",
                                                     "stuck",  "left_map",    "invalid", "crushed"};

TileBodies reporting_bodies(std::size_t count) {
  TileBodies bodies(count);
  bodies.wall_material.resize(count);
  bodies.platform.resize(count);
  return bodies;
}

TileMoveResult result_of(const TileBodies& bodies, std::size_t index) {
  return {bodies.events[index], bodies.ground_material[index], bodies.wall_material[index],
          bodies.platform[index]};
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
  Json answer = {{"body",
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
                 {"ground_material", result.ground_material},
                 {"wall_material", result.wall_material}};
  return with_platform(result.platform, std::move(answer));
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
    const TileMoveResult earlier = std::exchange(result, result_of(bodies, index));
    result.events = result.events | earlier.events;
    if (result.wall_material == kAir) result.wall_material = earlier.wall_material;
    if (body.on_ground) quadrants.insert(get_quadrant(body.angle));
    airborne_frames += body.on_ground ? 0 : 1;
    --frames;
  }

  bool over() const { return frames == 0 || has(result.events, TileEvents::kInvalid); }
};

Journey read_journey(const Field& query) {
  Journey journey = {read_body(query["body"])};
  if (query.has("launch")) launch(journey.body, read_vec2(query["launch"]));
  if (query.has("frames")) journey.frames = query["frames"].integer(0, kMaxFrames);
  for (const Field& name : query.has("hold") ? query["hold"].items() : std::vector<Field>()) {
    journey.buttons = journey.buttons | static_cast<Buttons>(1U << read_choice(name, kButtons));
  }
  return journey;
}

/// Steps the journeys together. Whenever one is over, the rest make a smaller batch.
void travel(const TileMap& map, Platforms& platforms, std::vector<Journey>& journeys,
            const BatchOptions& batch) {
  int frame = 0;
  std::vector<Journey*> going;
  for (Journey& journey : journeys) going.push_back(&journey);
  for (std::erase_if(going, std::mem_fn(&Journey::over)); !going.empty();) {
    TileBodies bodies = reporting_bodies(going.size());
    for (std::size_t i = 0; i < going.size(); ++i) {
      bodies.set(i, going[i]->body);
      bodies.buttons[i] = going[i]->buttons;
    }
    do {
      parallel::step(map, bodies, {.platforms = platforms.in_frame(frame++)}, batch);
      for (std::size_t i = 0; i < going.size(); ++i) going[i]->record(bodies, i);
    } while (std::erase_if(going, std::mem_fn(&Journey::over)) == 0);
  }
}

}  // namespace

Operation resolve_operation(const TileMap& map, const SharedPlatforms& platforms,
                            const BatchOptions& batch) {
  return batched(
      {"body"}, [](const Field& query) { return read_body(query["body"]); },
      [&map, platforms, batch](const std::vector<PhysicsState>& states) {
        TileBodies bodies = reporting_bodies(states.size());
        for (std::size_t i = 0; i < states.size(); ++i) bodies.set(i, states[i]);
        parallel::resolve_collisions(map, bodies, {.platforms = platforms->in_frame(0)}, batch);
        std::vector<Json> answers;
        for (std::size_t i = 0; i < states.size(); ++i) {
          answers.push_back(body_answer(bodies[i], result_of(bodies, i)));
        }
        return answers;
      });
}

Operation step_operation(const TileMap& map, const SharedPlatforms& platforms,
                         const BatchOptions& batch) {
  return batched({"body", "frames", "hold", "launch"}, read_journey,
                 [&map, platforms, batch](std::vector<Journey> journeys) {
                   travel(map, *platforms, journeys, batch);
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

}  // namespace talus::cli
