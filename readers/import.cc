#include "talus/readers/import.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/io/internal/text.h"
#include "talus/parallel/voxel/edits.h"
#include "talus/parallel/voxel/voxelize.h"
#include "talus/readers/internal/contents.h"
#include "talus/readers/internal/formats.h"

namespace talus {
namespace internal {
namespace {

using Kind = Format::Kind;

constexpr Color kStone = {178, 173, 160};
constexpr Color kGrass = {116, 150, 82};
constexpr Color kHaze = {120, 150, 200};

constexpr Material kOccupied = 1;
constexpr Material kUnknown = 2;

void require_suitable(const ImportOptions& options, const Format& format) {
  if (options.solid && format.kind != Kind::kMesh && format.kind != Kind::kPly)
    throw Error("only a mesh can be made solid");
  if (options.keep_unknown && format.kind != Kind::kOctomap)
    throw Error("only an OctoMap has unknown space");
  if ((options.height_scale || options.pixel_size) && !format.is_raster())
    throw Error("only a raster takes a height scale or a pixel size");
  for (const double number : {options.height_scale.value_or(1), options.pixel_size.value_or(1)}) {
    if (!(number > 0 && std::isfinite(number)))
      throw Error("a height scale or a pixel size must be positive and finite");
  }
}

/// Builds a world from what a reader has found.
class Builder {
 public:
  Builder(Reading& reading, UpAxis up)
      : reading_(reading),
        options_(reading.options),
        frame_{.voxel_size = options_.voxel_size,
               .cache_budget = options_.cache_budget,
               .up = up,
               .origin = options_.origin} {}

  ImportedTerrain build(Model model) {
    if (model.triangles.empty() && options_.solid)
      throw Error("it holds points, and only a mesh can be made solid");
    ImportedTerrain world = model.triangles.empty()
                                ? voxelized(PointCloud{model.vertices, model.materials})
                                : voxelized(TriangleMesh{model.vertices, model.triangles,
                                                         model.materials, 1, options_.solid});
    std::ranges::copy(model.colors, world.palette.begin() + 1);
    if (std::ranges::any_of(model.names, [](const std::string& name) { return !name.empty(); })) {
      world.material_names = std::move(model.names);
      world.material_names.emplace(world.material_names.begin());
    }
    return world;
  }

  ImportedTerrain build(const Raster& raster) {
    // With Y up, z points south.
    const double north = frame_.up == UpAxis::kZ ? 1 : -1;
    ImportedTerrain world = voxelized(HeightField{raster.heights,
                                                  raster.width,
                                                  {raster.spacing.x, north * raster.spacing.y},
                                                  {raster.corner.x, north * raster.corner.y}});
    world.palette[1] = kGrass;
    return world;
  }

  ImportedTerrain build(const OccupancyMap& map) {
    CellBox known;
    for (const auto* cubes : {&map.occupied, &map.free}) {
      for (const CellBox& cube : *cubes) known = join(known, cube);
    }
    const VoxelScale own = VoxelScale::of(map.resolution);
    const Aabb bounds = box_in_world(known, own);
    const std::array corners = {bounds.min, bounds.max};
    frame_.voxel_size = options_.voxel_size.value_or(map.resolution);
    ImportedTerrain world = empty_world(PointCloud{corners});
    const VoxelScale scale = scale_of(world.terrain);
    if (join(world.terrain.octree().world_cells(), cells_under(bounds, scale)) !=
        world.terrain.octree().world_cells()) {
      throw Error("the map reaches outside the world around that origin");
    }

    // In voxels of another size, a cube takes all that it overlaps, and the occupied ones win.
    constexpr std::size_t kEditsAtOnce = 1 << 16;
    std::vector<VoxelEdit> edits;
    CellBox changed;
    const auto add = [&](const CellBox& cube, Material material) {
      if (edits.size() == kEditsAtOnce)
        changed = join(changed, parallel::apply(world.terrain, std::exchange(edits, {})));
      edits.emplace_back(BoxEdit{cells_under(box_in_world(cube, own), scale), material});
    };
    if (options_.keep_unknown && !known.empty()) add(known, kUnknown);
    for (const CellBox& cube : map.free) add(cube, kAir);
    for (const CellBox& cube : map.occupied) add(cube, kOccupied);
    reading_.report(1);
    note_if_empty(join(changed, parallel::apply(world.terrain, edits)));
    world.palette[kUnknown] = kHaze;
    return world;
  }

 private:
  ImportedTerrain empty_world(const Geometry& geometry) const {
    ImportedTerrain world = {VoxelTerrainCollider(VoxelOctree(options_.voxels),
                                                  fit_frame(geometry, frame_, options_.voxels))};
    world.palette.fill(kStone);
    return world;
  }

  ImportedTerrain voxelized(const Geometry& geometry) {
    ImportedTerrain world = empty_world(geometry);
    note_if_empty(parallel::voxelize(world.terrain, geometry,
                                     [&](double done) { reading_.report(1 + done); }));
    return world;
  }

  void note_if_empty(const CellBox& changed) {
    if (!changed.empty()) return;
    reading_.warnings.emplace_back(
        options_.solid ? "the world is empty: no voxel has its centre inside the mesh"
                       : "the world is empty");
  }

  Reading& reading_;
  const ImportOptions& options_;
  ColliderOptions frame_;
};

ImportedTerrain read_world(Reading& reading) {
  const Format* const format = format_of(reading.path);
  if (format == nullptr)
    throw Error("its extension is not that of a mesh, points, an OctoMap or elevation");
  require_suitable(reading.options, *format);
  Builder builder(reading, reading.options.up.value_or(format->up));
  switch (format->kind) {
    case Kind::kMesh:
      return builder.build(read_mesh(reading, reading.bytes()));
    case Kind::kPly:
      return builder.build(read_ply(reading));
    case Kind::kPointText:
      return builder.build(read_point_text(reading));
    case Kind::kOctomap:
      return builder.build(read_octomap(reading));
    case Kind::kGeoTiff:
      return builder.build(read_geotiff(reading));
    default:
      return builder.build(read_height_png(reading));
  }
}

}  // namespace
}  // namespace internal

ImportedTerrain import_terrain(const std::filesystem::path& path, const ImportOptions& options) {
  const internal::DefaultFloatMode float_mode;
  internal::Reading reading = {path, options};
  ImportedTerrain world = internal::in_context(path, [&] { return internal::read_world(reading); });
  for (const std::string& warning : reading.warnings) {
    world.warnings.push_back(internal::on_one_line(path.string() + ": " + warning));
  }
  reading.report(2);
  return world;
}

}  // namespace talus
