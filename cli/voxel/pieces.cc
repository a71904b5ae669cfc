#include "talus/cli/voxel/pieces.h"

#include <map>
#include <string>

#include "talus/cli/voxel/fields.h"
#include "talus/core/error.h"
#include "talus/core/voxel/pieces.h"

namespace talus::cli {
namespace {

constexpr std::size_t kMaxAnswered = 1 << 20;
constexpr std::size_t kMaxLifted = 1024;

using Shelf = std::map<std::string, LiftedPiece>;

void require_few(std::size_t count, const std::string& what) {
  if (count > kMaxAnswered)
    throw Error("there are more than " + std::to_string(kMaxAnswered) + " " + what + " to list");
}

/// On a streamed world, the cells and those that touch them are loaded first.
CellBox read_loaded_cells(VoxelTerrainCollider& terrain, const Field& query) {
  const auto cells =
      intersect(read_bounds<CellBox>(query, read_cell), terrain.octree().world_cells());
  if (!cells.empty()) terrain.preload({cells.min - Cell{1, 1, 1}, cells.max + Cell{1, 1, 1}});
  return cells;
}

std::vector<Piece> search(VoxelTerrainCollider& terrain, const Field& query) {
  PieceOptions options;
  if (query.has("anchors")) options.anchors = read_materials(query["anchors"]);
  const bool around = query.has("around") && query["around"].boolean();
  return (around ? find_pieces_around : find_pieces)(terrain, read_loaded_cells(terrain, query),
                                                     options);
}

Json islands(VoxelTerrainCollider& terrain, const Field& query) {
  const std::vector<Piece> pieces = search(terrain, query);
  require_few(pieces.size(), "islands");
  Json list = Json::array();
  for (const Piece& piece : pieces) {
    list.push_back({{"voxels", piece.voxels},
                    {"min", to_json(piece.bounds.min)},
                    {"max", to_json(piece.bounds.max)},
                    {"centre", to_json(piece.centre)}});
  }
  return {{"islands", std::move(list)}};
}

MassOptions read_densities(const Field& query) {
  MassOptions options;
  if (query.has("density")) options.density = query["density"].number();
  for (const Field& pair :
       query.has("densities") ? query["densities"].items() : std::vector<Field>()) {
    const std::vector<Field> parts = pair.items(2);
    options.densities.push_back(
        {static_cast<Material>(parts[0].integer(0, 255)), parts[1].number()});
  }
  measure_mass(VoxelTerrainCollider(VoxelOctree()), options);  // It checks them.
  return options;
}

Json lift_largest(VoxelTerrainCollider& terrain, Shelf& shelf, const Field& query) {
  const std::string name = query["name"].text();
  if (shelf.contains(name)) query["name"].reject("is that of a piece that has not been stamped");
  if (shelf.size() == kMaxLifted)
    throw Error("at most " + std::to_string(kMaxLifted) + " pieces may be out at once");
  const MassOptions densities = read_densities(query);
  const std::vector<Piece> pieces = search(terrain, query);
  if (pieces.empty()) return {{"found", false}};
  const auto& [voxels, pose] = shelf.emplace(name, lift(terrain, pieces[0])).first->second;
  const auto [mass, centre, inertia] = measure_mass(voxels, densities);
  return {{"found", true},
          {"voxels", pieces[0].voxels},
          {"at", to_json(pose.position)},
          {"mass", mass},
          {"centre", to_json(centre)},
          {"inertia", {to_json(inertia[0]), to_json(inertia[1]), to_json(inertia[2])}}};
}

Json stamp_back(VoxelTerrainCollider& terrain, Shelf& shelf, const Field& query) {
  const auto piece = shelf.find(query["name"].text());
  if (piece == shelf.end()) query["name"].reject("is not that of a lifted piece");
  const auto& [voxels, pose] = piece->second;
  const Point at = query.has("at") ? read_point(query["at"]) : pose.position;
  EditOptions options;
  if (query.has("only")) options.only = read_materials(query["only"]);
  const bool keep = query.has("keep") && query["keep"].boolean();
  const CellBox changed = stamp(terrain, voxels, {at, read_rotation(query)}, options);
  if (!keep) shelf.erase(piece);
  return {{"changed", !changed.empty()}};
}

Json boxes(VoxelTerrainCollider& terrain, const Field& query) {
  const bool by_material = query.has("by_material") && query["by_material"].boolean();
  const CellBox cells = read_loaded_cells(terrain, query);
  Json list = Json::array();
  const auto add = [&](const CellBox& box) -> Json& {
    require_few(list.size() + 1, "boxes");
    return list.emplace_back(Json{{"min", to_json(box.min)}, {"max", to_json(box.max)}});
  };
  if (by_material) {
    for (const auto& [box, material] : merge_boxes_by_material(terrain, cells))
      add(box)["material"] = material;
  } else {
    for (const CellBox& box : merge_boxes(terrain, cells)) add(box);
  }
  return {{"boxes", std::move(list)}};
}

}  // namespace

Operations piece_operations(VoxelTerrainCollider& terrain) {
  const auto shelved = [&, shelf = std::make_shared<Shelf>()](auto answer) {
    return [&terrain, shelf, answer](const Field& query) { return answer(terrain, *shelf, query); };
  };
  return {
      {"islands",
       immediate({"min", "max", "around", "anchors"}, std::bind_front(islands, std::ref(terrain)))},
      {"lift", immediate({"name", "min", "max", "around", "anchors", "density", "densities"},
                         shelved(lift_largest))},
      {"stamp", immediate({"name", "at", "rotation", "only", "keep"}, shelved(stamp_back))},
      {"boxes",
       immediate({"min", "max", "by_material"}, std::bind_front(boxes, std::ref(terrain)))},
  };
}

}  // namespace talus::cli
