#include "talus/cli/voxel/operations.h"

#include <algorithm>
#include <array>
#include <utility>

#include "talus/cli/snapshot_operations.h"
#include "talus/cli/voxel/fields.h"
#include "talus/cli/voxel/pieces.h"
#include "talus/cli/voxel/probes.h"
#include "talus/cli/voxel/sample.h"
#include "talus/core/error.h"
#include "talus/io/internal/budget.h"
#include "talus/parallel/voxel/contacts.h"
#include "talus/parallel/voxel/faces.h"
#include "talus/parallel/voxel/queries.h"

namespace talus::cli {
namespace {

constexpr std::string_view kOutOfRange = "a position, motion or size is out of range";
constexpr std::string_view kTooFar =
    "it reaches more of a streamed world than can be loaded at once";

/// Of one answer. All of `hills` has 1,073,568.
constexpr std::size_t kMaxTriangles = 1'200'000;

constexpr std::array<std::pair<std::string_view, float MoveOptions::*>, 7> kMoveKeys = {{
    {"step_height", &MoveOptions::step_height},
    {"snap_distance", &MoveOptions::snap_distance},
    {"max_slope", &MoveOptions::max_slope},
    {"max_climb", &MoveOptions::max_climb},
    {"side_step", &MoveOptions::side_step},
    {"recovery_voxels", &MoveOptions::recovery_voxels},
    {"recovery_distance", &MoveOptions::recovery_distance},
}};

/// A ray, a cast, a move, or a shape at rest.
struct Sweep {
  Path path;
  Convex convex;
  Quaternion rotation;
  /// A batch shares these.
  QueryOptions query;
  MoveOptions move;
  float margin = 0;

  /// Then it is asked on its own.
  bool is_special() const { return convex.hull || rotation != Quaternion() || query.materials; }
  Pose pose() const { return {path.from, rotation}; }

  bool shares_options_with(const Sweep& other) const {
    return !is_special() && !other.is_special() && margin == other.margin &&
           std::ranges::all_of(kMoveKeys, [&](const auto& key) {
             return move.*key.second == other.move.*key.second;
           });
  }
};

Sweep read_ray(const Field& query) {
  return {.path = {read_point(query["from"]), read_motion(query["motion"])},
          .query = read_options(query)};
}

Sweep read_cast(const Field& query) {
  Sweep sweep = read_ray(query);
  sweep.convex = read_shape(query["shape"]);
  sweep.rotation = read_rotation(query);
  return sweep;
}

Sweep read_move(const Field& query) {
  Sweep sweep = read_ray(query);
  sweep.convex = read_body_shape(query["shape"]);
  for (const auto& [key, option] : kMoveKeys) {
    if (query.has(key)) sweep.move.*option = query[key].length();
  }
  return sweep;
}

Sweep read_placed(const Field& query) {
  return {.path = {read_point(query["at"]), {}},
          .convex = read_shape(query["shape"]),
          .rotation = read_rotation(query),
          .margin = query.has("margin") ? query["margin"].length() : 0};
}

/// Answers `sweeps` in runs that share their options. `append(run, answers)` answers one.
template <class Append>
std::vector<Json> answer_in_runs(std::span<const Sweep> sweeps, Append append) {
  std::vector<Json> answers;
  while (!sweeps.empty()) {
    std::size_t alike = 1;
    while (alike < sweeps.size() && sweeps[alike].shares_options_with(sweeps.front())) ++alike;
    try {
      append(sweeps.first(alike), answers);
    } catch (const Error& error) {
      answers.insert(answers.end(), alike, error_answer(error.what()));
    }
    sweeps = sweeps.subspan(alike);
  }
  return answers;
}

struct SweepColumns {
  Array3<double> from;
  Array3<float> motion;
  Array3<float> half_extents;
  std::vector<float> radius;

  explicit SweepColumns(std::span<const Sweep> sweeps) {
    for (const Sweep& sweep : sweeps) {
      from.push_back(sweep.path.from);
      motion.push_back(sweep.path.motion);
      half_extents.push_back(sweep.convex.shape.half_extents);
      radius.push_back(sweep.convex.shape.radius);
    }
  }

  PathBatch paths() const { return {from, motion}; }
  ShapeBatch shapes() const { return {.half_extents = half_extents, .radius = radius}; }
};

void append_hits(const Hits& hits, std::vector<Json>& answers) {
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (hits.status[i] == HitStatus::kInvalid || hits.status[i] == HitStatus::kNotLoaded) {
      answers.push_back(
          error_answer(hits.status[i] == HitStatus::kInvalid ? kOutOfRange : kTooFar));
      continue;
    }
    answers.push_back(to_json(hits[i]));
  }
}

/// Appends the answers to moves that share their options.
void answer_moves(VoxelTerrainCollider& terrain, std::span<const Sweep> sweeps,
                  const BatchOptions& batch, std::vector<Json>& answers) {
  SweepColumns columns(sweeps);
  std::vector<MoveFlags> flags(sweeps.size());
  std::vector<Material> ground(sweeps.size());
  Array3<std::int32_t> ground_cell(sweeps.size());
  Array3<float> ground_normal(sweeps.size());
  Array3<std::int32_t> wall_cell(sweeps.size());
  Array3<float> wall_normal(sweeps.size());
  const MoveSurfaceBatch surfaces = {ground_cell, ground_normal, wall_cell, wall_normal};
  parallel::move_shapes(terrain,
                        {columns.shapes(), columns.from, columns.motion, flags, ground, surfaces},
                        sweeps.front().move, batch);
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    if (has(flags[i], MoveFlags::kInvalid | MoveFlags::kNotLoaded)) {
      answers.push_back(error_answer(has(flags[i], MoveFlags::kInvalid) ? kOutOfRange : kTooFar));
      continue;
    }
    Json& answer = answers.emplace_back();
    answer["position"] = to_json(columns.from[i]);
    answer["grounded"] = has(flags[i], MoveFlags::kGrounded);
    answer["stuck"] = has(flags[i], MoveFlags::kStuck);
    answer["wall"] = has(flags[i], MoveFlags::kWall);
    answer["ceiling"] = has(flags[i], MoveFlags::kCeiling);
    answer["ground_material"] = ground[i];
    if (has(flags[i], MoveFlags::kGrounded)) {
      answer["ground_cell"] = to_json(ground_cell[i]);
      answer["ground_normal"] = to_json(ground_normal[i]);
    }
    if (has(flags[i], MoveFlags::kWall)) {
      answer["wall_cell"] = to_json(wall_cell[i]);
      answer["wall_normal"] = to_json(wall_normal[i]);
    }
  }
}

/// Appends the contacts of shapes that share a margin.
void answer_contacts(VoxelTerrainCollider& terrain, std::span<const Sweep> shapes,
                     const BatchOptions& batch, std::vector<Json>& answers) {
  constexpr std::size_t kUsualContacts = 16;
  const ContactOptions options = {.margin = shapes.front().margin};
  if (const Sweep& turned = shapes.front(); turned.is_special()) {
    Json list = Json::array();
    for (const Contact& contact :
         find_convex_contacts(terrain, turned.convex, turned.pose(), options))
      list.push_back(to_json(contact));
    return answers.push_back({{"contacts", std::move(list)}});
  }
  const SweepColumns columns(shapes);
  Contacts found(shapes.size(), kUsualContacts);
  parallel::find_contacts(terrain, columns.shapes(), columns.from, found, options, batch);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (found.status[i] == ListStatus::kInvalid || found.status[i] == ListStatus::kNotLoaded) {
      answers.push_back(
          error_answer(found.status[i] == ListStatus::kInvalid ? kOutOfRange : kTooFar));
      continue;
    }
    Json list = Json::array();
    if (found.status[i] == ListStatus::kFull) {
      for (const Contact& contact :
           find_contacts(terrain, shapes[i].convex.shape, columns.from[i], options)) {
        list.push_back(to_json(contact));
      }
    } else {
      for (std::size_t j = 0; j < found.count[i]; ++j) list.push_back(to_json(found.at(i, j)));
    }
    answers.push_back({{"contacts", std::move(list)}});
  }
}

Operation ray_operation(VoxelTerrainCollider& terrain, const BatchOptions& batch) {
  return batched(
      {"from", "motion", "materials"}, read_ray, [&terrain, batch](std::span<const Sweep> rays) {
        return answer_in_runs(rays, [&](std::span<const Sweep> run, std::vector<Json>& answers) {
          if (const Sweep& ray = run.front(); ray.is_special())
            return answers.push_back(to_json(cast_ray(terrain, ray.path, *ray.query.materials)));
          Hits hits(run.size());
          parallel::cast_rays(terrain, SweepColumns(run).paths(), hits, batch);
          append_hits(hits, answers);
        });
      });
}

Operation cast_operation(VoxelTerrainCollider& terrain, const BatchOptions& batch) {
  const auto answer = [&terrain, batch](std::span<const Sweep> run, std::vector<Json>& answers) {
    if (const Sweep& cast = run.front(); cast.is_special()) {
      return answers.push_back(
          to_json(cast_convex(terrain, cast.convex, cast.pose(), cast.path.motion, cast.query)));
    }
    const SweepColumns columns(run);
    Hits hits(run.size());
    parallel::cast_shapes(terrain, columns.shapes(), columns.paths(), hits, batch);
    append_hits(hits, answers);
  };
  return batched({"shape", "from", "motion", "rotation", "materials"}, read_cast,
                 [answer](std::span<const Sweep> casts) { return answer_in_runs(casts, answer); });
}

Operation move_operation(VoxelTerrainCollider& terrain, const BatchOptions& batch) {
  std::vector<std::string_view> keys = {"shape", "from", "motion"};
  for (const auto& [key, option] : kMoveKeys) keys.push_back(key);
  return batched(std::move(keys), read_move, [&terrain, batch](std::span<const Sweep> sweeps) {
    return answer_in_runs(sweeps, [&](auto run, std::vector<Json>& answers) {
      answer_moves(terrain, run, batch, answers);
    });
  });
}

Operation contacts_operation(VoxelTerrainCollider& terrain, const BatchOptions& batch) {
  return batched({"shape", "at", "margin", "rotation"}, read_placed,
                 [&terrain, batch](std::span<const Sweep> shapes) {
                   std::vector<Aabb> centres;
                   for (const Sweep& shape : shapes)
                     centres.push_back({shape.path.from, shape.path.from});
                   // This caches all that a body-sized shape needs. Larger ones extract the rest.
                   // On a streamed world it would hold all their chunks at once, past the budget.
                   if (!terrain.streamed_bounds())
                     parallel::activate_around(terrain, centres, 2 * terrain.voxel_size());
                   return answer_in_runs(shapes, [&](auto run, std::vector<Json>& answers) {
                     answer_contacts(terrain, run, batch, answers);
                   });
                 });
}

Operation fill_operation(VoxelTerrainCollider& terrain) {
  return immediate({"min", "max", "material", "only", "report"}, [&terrain](const Field& query) {
    const int material = query.has("material") ? query["material"].integer(0, 255) : 1;
    const VoxelEdit edit =
        BoxEdit{read_bounds<CellBox>(query, read_cell), static_cast<Material>(material)};
    EditReport report;
    EditOptions options;
    if (query.has("only")) options.only = read_materials(query["only"]);
    if (query.has("report") && query["report"].boolean()) options.report = &report;
    Json answer = {{"changed", !terrain.apply({&edit, 1}, options).empty()}};
    if (options.report == nullptr) return answer;
    answer["removed"] = Json::array();
    for (const RemovedVoxels& removed : report.removed)
      answer["removed"].push_back({{"material", removed.material}, {"count", removed.count}});
    return answer;
  });
}

Operation triangles_operation(VoxelTerrainCollider& terrain) {
  return immediate({"min", "max"}, [&terrain](const Field& query) {
    const auto box = read_bounds<Aabb>(query, read_point);
    internal::Budget count("the box has", kMaxTriangles, "triangles");
    terrain.visit_triangles(box, [&](TerrainPartId, const Triangle&) { count.spend(1); });
    parallel::update_triangle_bvh(terrain, box);
    Json triangles = Json::array();
    terrain.visit_triangles(box, [&](TerrainPartId id, const Triangle& triangle) {
      Json& entry = triangles.emplace_back();
      entry["id"] = id.bits();
      for (const Point& vertex : triangle.vertices) entry["vertices"].push_back(to_json(vertex));
    });
    return Json{{"triangles", std::move(triangles)}};
  });
}

}  // namespace

Json describe_voxels(VoxelTerrainCollider& terrain) {
  const std::optional<VoxelTerrainCollider> sample = sample_of(terrain);
  const VoxelTerrainCollider& counted = sample ? *sample : terrain;
  const CellBox bounds = sample ? *terrain.streamed_bounds() : terrain.octree().solid_bounds();
  Json info = {{"solid_voxels", counted.octree().solid_count()},
               {"exposed_area", counted.exposed_area()},
               {"min", to_json(bounds.empty() ? Cell{} : bounds.min)},
               {"max", to_json(bounds.empty() ? Cell{} : bounds.max)},
               {"voxel_size", terrain.voxel_size()},
               {"origin", to_json(terrain.origin())},
               {"up", terrain.up() == UpAxis::kY ? "y" : "z"}};
  if (!sample) return info;
  std::size_t edited = 0;
  terrain.visit_edited_chunks([&](const CellBox&, std::span<const Material>) { ++edited; });
  info.update({{"counted_min", to_json(kSample.min)},
               {"counted_max", to_json(kSample.max)},
               {"edited_chunks", edited}});
  return info;
}

Operations voxel_operations(VoxelTerrainCollider& terrain, const BatchOptions& batch) {
  Operations operations = snapshot_operations(terrain);
  operations.merge(piece_operations(terrain));
  operations.merge(probe_operations(terrain, batch));
  operations.insert({
      {"fill", fill_operation(terrain)},
      {"ray", ray_operation(terrain, batch)},
      {"cast", cast_operation(terrain, batch)},
      {"move", move_operation(terrain, batch)},
      {"contacts", contacts_operation(terrain, batch)},
      {"triangles", triangles_operation(terrain)},
      {"info", immediate({}, [&terrain](const Field&) { return describe_voxels(terrain); })},
  });
  return operations;
}

}  // namespace talus::cli
