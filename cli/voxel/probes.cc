#include "talus/cli/voxel/probes.h"

#include <array>
#include <cmath>

#include "talus/cli/voxel/fields.h"
#include "talus/core/error.h"
#include "talus/core/voxel/nearest.h"
#include "talus/parallel/crowd/routes.h"
#include "talus/parallel/voxel/scan.h"

namespace talus::cli {
namespace {

/// Of one answer.
constexpr int kMaxBeamsAnswered = 1 << 20;

Pose read_pose(const Field& query, std::string_view place) {
  return {read_point(query[place]), read_rotation(query)};
}

ScanPattern read_pattern(const Field& query) {
  if (query.has("directions") + query.has("lidar") + query.has("camera") + query.has("grid") != 1)
    query.reject("must have exactly one of directions, lidar, camera and grid");
  const float range = query["range"].length();
  if (query.has("directions")) {
    std::vector<Vec3> directions;
    for (const Field& direction : query["directions"].items()) {
      if (directions.emplace_back(read_motion(direction)) == Vec3())
        direction.reject("must not be zero");
    }
    return {directions, range};
  }
  const Field kind = query[query.has("lidar") ? "lidar" : query.has("camera") ? "camera" : "grid"];
  const std::vector<Field> numbers = kind.items(3);
  const int rows = numbers[0].integer(1, kMaxBeamsAnswered);
  const int columns = numbers[1].integer(1, kMaxBeamsAnswered / rows);
  const float spread = numbers[2].length();
  if (query.has("lidar"))
    return ScanPattern::lidar({rows, columns, range, spread / 2, -spread / 2});
  if (query.has("camera")) return ScanPattern::camera({columns, rows, range, spread});
  return ScanPattern::grid({rows, columns, range, spread});
}

Json scan(VoxelTerrainCollider& terrain, const Field& query, const BatchOptions& batch) {
  const ScanPattern pattern = read_pattern(query);
  const Pose pose = read_pose(query, "from");
  std::vector<float> ranges(pattern.size());
  parallel::scan(terrain, pattern, PoseBatch::of(pose), {ranges}, read_options(query), batch);
  Json list = Json::array();
  for (const float range : ranges) {
    if (std::isnan(range)) {
      throw Error("the position or the range is too great, or the rotation is not of unit length");
    }
    list.push_back(std::isinf(range) ? Json() : Json(range));
  }
  return {{"ranges", std::move(list)}};
}

Json nearest(VoxelTerrainCollider& terrain, const Field& query) {
  const auto found = find_nearest(terrain, read_point(query["at"]), query["max_distance"].length());
  if (!found) return {{"found", false}};
  return {{"found", true},
          {"distance", found->distance},
          {"point", to_json(found->point)},
          {"normal", to_json(found->normal)},
          {"cell", to_json(found->cell)},
          {"material", found->material}};
}

Json overlap(VoxelTerrainCollider& terrain, const Field& query) {
  return {{"overlaps", convex_overlaps(terrain, read_shape(query["shape"]), read_pose(query, "at"),
                                       read_options(query))}};
}

Json materials(VoxelTerrainCollider& terrain, const Field& query) {
  const MaterialSet found =
      find_materials(terrain, read_shape(query["shape"]), read_pose(query, "at"));
  Json list = Json::array();
  for (int material = 0; material < 256; ++material) {
    if (found.contains(static_cast<Material>(material))) list.push_back(material);
  }
  return {{"materials", std::move(list)}};
}

Json robot(VoxelTerrainCollider& terrain, const Field& query) {
  constexpr std::array<std::string_view, 3> kKeys = {"centre", "radius", "half_axis"};
  std::vector<RobotPart> parts;
  for (const Field& part : query["parts"].items()) {
    part.allow_only(kKeys);
    parts.push_back({read_motion(part["centre"]), part["radius"].length(),
                     part.has("half_axis") ? read_motion(part["half_axis"]) : Vec3()});
  }
  const Pose pose = read_pose(query, "at");
  const auto part = find_robot_overlap(terrain, parts, PoseBatch::of(pose), read_options(query));
  if (!part) return {{"overlaps", false}};
  return {{"overlaps", true}, {"part", *part}};
}

Json route(VoxelTerrainCollider& terrain, const Field& query) {
  RouteOptions options = {read_body_shape(query["shape"]),
                          query.has("step_height") ? query["step_height"].length() : 0};
  if (query.has("max_drop")) options.max_drop = query["max_drop"].length();
  if (query.has("min") || query.has("max")) options.bounds = read_bounds<CellBox>(query, read_cell);
  for (const Field& pair : query.has("costs") ? query["costs"].items() : std::vector<Field>()) {
    const std::vector<Field> parts = pair.items(2);
    options.costs.push_back({static_cast<Material>(parts[0].integer(0, 255)), parts[1].length()});
  }
  const Point goal = read_point(query["goal"]);
  const auto found = parallel::make_route_field(terrain, options, {&goal, 1})
                         .route_from(read_point(query["from"]));
  if (!found) return {{"found", false}};
  Json path = Json::array();
  for (const Point& point : found->path) path.push_back(to_json(point));
  return {{"found", true}, {"length", found->length}, {"path", std::move(path)}};
}

}  // namespace

Operations probe_operations(VoxelTerrainCollider& terrain, const BatchOptions& batch) {
  const auto asking = [&](auto answer) { return std::bind_front(answer, std::ref(terrain)); };
  return {
      {"scan",
       immediate(
           {"from", "rotation", "range", "directions", "lidar", "camera", "grid", "materials"},
           [&terrain, batch](const Field& query) { return scan(terrain, query, batch); })},
      {"route",
       immediate({"shape", "from", "goal", "step_height", "max_drop", "costs", "min", "max"},
                 asking(route))},
      {"nearest", immediate({"at", "max_distance"}, asking(nearest))},
      {"overlap", immediate({"shape", "at", "rotation", "materials"}, asking(overlap))},
      {"materials", immediate({"shape", "at", "rotation"}, asking(materials))},
      {"robot", immediate({"parts", "at", "rotation", "materials"}, asking(robot))},
  };
}

}  // namespace talus::cli
