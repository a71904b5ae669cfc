// The batches of tile terrain.

#include <map>
#include <string>

#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>

#include "talus/core/tile/internal/checks.h"
#include "talus/parallel/tile/queries.h"
#include "talus/python/native/batch.h"
#include "talus/python/native/tiles.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;

/// The real numbers of the options, under their names in Python.
std::map<std::string, float*> fields_of(PhysicsOptions& options) {
  auto& [run, roll, air, jump, slip, platforms] = options;
  return {{"run_width", &run.radii.width},
          {"run_height", &run.radii.height},
          {"run_acceleration", &run.acceleration},
          {"run_friction", &run.friction},
          {"run_braking", &run.braking},
          {"run_top_speed", &run.top_speed},
          {"run_speed_cap", &run.speed_cap},
          {"run_slope", &run.slope},
          {"roll_width", &roll.radii.width},
          {"roll_height", &roll.radii.height},
          {"roll_friction", &roll.friction},
          {"roll_braking", &roll.braking},
          {"roll_start_speed", &roll.start_speed},
          {"roll_stop_speed", &roll.stop_speed},
          {"roll_slope_up", &roll.slope_up},
          {"roll_slope_down", &roll.slope_down},
          {"air_gravity", &air.gravity},
          {"air_acceleration", &air.acceleration},
          {"air_top_speed", &air.top_speed},
          {"air_drag", &air.drag},
          {"air_drag_below", &air.drag_below},
          {"jump_speed", &jump.speed},
          {"jump_release_speed", &jump.release_speed},
          {"jump_headroom", &jump.headroom},
          {"slip_speed", &slip.speed}};
}

std::map<std::string, float> default_physics() {
  PhysicsOptions options;
  std::map<std::string, float> values;
  for (const auto& [name, field] : fields_of(options)) values[name] = *field;
  values["slip_lock_frames"] = static_cast<float>(options.slip.lock_frames);
  return values;
}

PhysicsOptions make_physics(const std::map<std::string, float>& values, int slip_lock_frames) {
  PhysicsOptions options = {.slip = {.lock_frames = slip_lock_frames}};
  for (const auto& [name, field] : fields_of(options)) *field = values.at(name);
  internal::check_options(options);
  return options;
}

TileBodyBatch bodies_of(Block& block) {
  return {block.pairs<float>("position"),
          block.pairs<float>("velocity"),
          block.column<float>("ground_speed"),
          block.column<ByteAngle>("angle"),
          block.column<Stance>("stance"),
          block.column<std::uint8_t>("layer"),
          block.column<std::uint8_t>("control_lock"),
          block.column<const Buttons>("buttons"),
          block.column<TileEvents>("events"),
          block.column<Material>("ground_material"),
          block.column<Material>("wall_material"),
          block.column<std::int32_t>("platform")};
}

void cast_sensors(Tiles& self, const Batch& batch, std::uint8_t sees) {
  query(self, batch, [&](const TileMap& map, Block& block) {
    parallel::cast_sensors(
        map,
        {block.pairs<const float>("at"), block.column<const Direction>("direction"),
         static_cast<Sees>(sees), block.column<const std::uint8_t>("layer")},
        {block.column<SensorStatus>("status"), block.column<float>("distance"),
         block.column<ByteAngle>("tile_angle")});
  });
}

void cast_rays(Tiles& self, const Batch& batch, std::uint8_t sees) {
  query(self, batch, [&](const TileMap& map, Block& block) {
    parallel::cast_rays(map,
                        {block.pairs<const float>("start"), block.pairs<const float>("motion"),
                         static_cast<Sees>(sees), block.column<const std::uint8_t>("layer")},
                        {block.column<HitStatus>("status"), block.column<float>("distance"),
                         block.pairs<std::int32_t>("cell"), block.column<ByteAngle>("tile_angle"),
                         block.column<Material>("material"), block.pairs<float>("normal")});
  });
}

void resolve_collisions(Tiles& self, const Batch& batch, PhysicsOptions physics,
                        const TilePlatforms* platforms) {
  physics.platforms = platforms;
  query(self, batch, [&](const TileMap& map, Block& block) {
    parallel::resolve_collisions(map, bodies_of(block), physics);
  });
}

void step(Tiles& self, const Batch& batch, PhysicsOptions physics, const TilePlatforms* platforms) {
  physics.platforms = platforms;
  query(self, batch,
        [&](const TileMap& map, Block& block) { parallel::step(map, bodies_of(block), physics); });
}

}  // namespace

void query(Tiles& self, const Batch& batch, FunctionRef<void(const TileMap&, Block&)> work) {
  self.read([&](const TileMap& map) { batch.in_blocks([&](Block& block) { work(map, block); }); });
}

void bind_tile_queries(nb::module_& module, nb::class_<Tiles>& tiles) {
  const nb::class_<PhysicsOptions> physics(module, "PhysicsOptions");
  module.def("default_physics", default_physics);
  module.def("physics_options", make_physics, "values"_a, "slip_lock_frames"_a);

  tiles.def("cast_sensors", cast_sensors, "batch"_a, "sees"_a);
  tiles.def("cast_rays", cast_rays, "batch"_a, "sees"_a);
  tiles.def("resolve_collisions", resolve_collisions, "batch"_a, "physics"_a, "platforms"_a.none());
  tiles.def("step", step, "batch"_a, "physics"_a, "platforms"_a.none());
}

}  // namespace talus::python
