// Voxelizing a mesh, against OpenVDB.

#include <cmath>
#include <memory>
#include <optional>

#include "talus/bench/extra/openvdb.h"
#include "talus/bench/extra/workloads.h"
#include "talus/parallel/voxel/voxelize.h"
#include "talus/tests/support/meshes.h"

namespace talus::bench {
namespace {

/// A lumpy ball of 99,856 triangles, which nearly fills 512 voxels an edge.
test::Mesh make_boulder() {
  test::Mesh mesh;
  mesh.add_ball({256, 256, 256}, 158, [](const Point& way) {
    return 228 + 20 * std::sin(5 * way.x + 2 * way.z) * std::cos(4 * way.y) +
           7 * std::sin(19 * way.z + 13 * way.y);
  });
  return mesh;
}

std::unique_ptr<VdbVoxelizer> load_openvdb(const test::Mesh& mesh) {
  void* const make = load_peer("TALUS_OPENVDB_PEER", "make_vdb_voxelizer");
  std::vector<std::array<double, 3>> vertices;
  for (const Point& vertex : mesh.vertices) vertices.push_back({vertex.x, vertex.y, vertex.z});
  return std::unique_ptr<VdbVoxelizer>(
      reinterpret_cast<decltype(&make_vdb_voxelizer)>(make)(vertices, mesh.triangles));
}

/// Makes a new world from a mesh in each round.
struct Voxelizing {
  TriangleMesh mesh;
  double voxel_size = 1;
  std::optional<VoxelTerrainCollider> terrain = {};

  Contender contender() {
    const auto run = [this] {
      terrain.emplace(VoxelOctree(), fit_frame(mesh, {.voxel_size = voxel_size}));
      parallel::voxelize(*terrain, mesh);
    };
    return {run, "", [this] { terrain.reset(); }};
  }
};

/// By counting the triangles above it.
bool is_inside(const test::Mesh& mesh, const Point& point) {
  bool inside = false;
  for (const auto& [i, j, k] : mesh.triangles) {
    const Point a = mesh.vertices[i] - point;
    const Point b = mesh.vertices[j] - point;
    const Point c = mesh.vertices[k] - point;
    const Point weights = {b.x * c.z - b.z * c.x, c.x * a.z - c.z * a.x, a.x * b.z - a.z * b.x};
    const double height = weights.x * a.y + weights.y * b.y + weights.z * c.y;
    inside ^= weights.x * height > 0 && weights.y * height > 0 && weights.z * height > 0;
  }
  return inside;
}

/// The share of the cells in OpenVDB's band whose distance rules out what Talus made of them.
/// OpenVDB gives a few cells near the surface the wrong sign, so there the mesh decides.
double share_that_differs(const VdbVoxelizer& peer, const test::Mesh& mesh,
                          const VoxelOctree& voxels, bool solid) {
  double cells = 0;
  double wrong = 0;
  peer.visit([&](int x, int y, int z, float distance) {
    // A voxel holds a ball of radius 0.5, and fits one of 0.866.
    const bool must_be_solid = distance < (solid ? -0.01 : 0.49);
    const bool must_be_air = distance > (solid ? 0.01 : 0.88);
    ++cells;
    const bool made = voxels.is_solid_at({x, y, z});
    if (!(made ? must_be_air : must_be_solid)) return;
    wrong += !solid || made != is_inside(mesh, {x + 0.5, y + 0.5, z + 0.5}) ? 1 : 0;
  });
  return cells > 0 ? wrong / cells : 1;
}

void compare_voxelizing(Comparison& comparison, const test::Mesh& mesh, bool solid) {
  const std::string name = solid ? "voxelize_solid" : "voxelize";
  const auto row = [&](const std::string& workload, const std::string& peer) {
    return Row{workload, "boulder", peer, mesh.triangles.size()};
  };
  Voxelizing usual = {solid ? mesh.solid() : mesh.surface()};
  if (comparison.wants(name)) {
    const std::unique_ptr<VdbVoxelizer> peer = load_openvdb(mesh);
    const auto set_up = [&](bool hasty) {
      return Contender{[&, hasty] { peer->run(solid, hasty); }, hasty ? "unrefined" : "refined",
                       [&] { peer->clear(); }};
    };
    // The refined result comes last, and is the one that is checked.
    comparison.race(row(name, "OpenVDB"), usual.contender(), {set_up(true), set_up(false)});
    comparison.require_at_most("the share of voxels that differ",
                               share_that_differs(*peer, mesh, usual.terrain->octree(), solid),
                               1e-4);
  }
  if (comparison.wants(name + "_large")) {
    // A hundred times the surface, and a thousand times the volume.
    Voxelizing large = {usual.mesh, 0.1};
    comparison.race(row(name + "_large", "Talus at a tenth of the size"), large.contender(),
                    {usual.contender()});
    comparison.record({"memory", name + "_large", "Talus at a tenth of the size", 1, "",
                       static_cast<double>(large.terrain->memory_bytes()),
                       static_cast<double>(usual.terrain->memory_bytes())});
  }
  if (comparison.wants("threads_" + name)) {
    comparison.race_threads(row("threads_" + name, "one thread"), usual.contender(),
                            usual.contender());
  }
}

}  // namespace

void compare_voxelizing(Comparison& comparison) {
  const test::Mesh mesh = make_boulder();
  for (const bool solid : {false, true}) compare_voxelizing(comparison, mesh, solid);
}

}  // namespace talus::bench
