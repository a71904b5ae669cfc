// Editing and building, against meshing the same voxels and building a peer's structure on them.

#include <algorithm>
#include <map>

#include "talus/bench/peers/chunked_grid.h"
#include "talus/bench/peers/embree.h"
#include "talus/bench/voxel/workloads.h"
#include "talus/core/voxel/pieces.h"
#include "talus/core/voxel/queries.h"

namespace talus::bench {
namespace {

struct Builder {
  std::string name;
  std::function<std::unique_ptr<RayTarget>(const Mesh&)> build;
};

std::vector<Builder> fast_builders() {
  return {{"Embree",
           [device = start_embree()](const Mesh& mesh) {
             return std::make_unique<EmbreeMesh>(device, mesh, BuildFor::kBuildSpeed);
           }},
          {"Jolt", [](const Mesh& mesh) {
             return std::make_unique<JoltMesh>(mesh, BuildFor::kBuildSpeed);
           }}};
}

/// A peer's structure for each chunk. Rays find their chunks by position, so no tree over the
/// chunks needs rebuilding.
class ChunkedMesh {
 public:
  ChunkedMesh(const DenseGrid& original, const Builder& builder)
      : grid_(original, [this, &builder](std::size_t chunk, const Mesh& mesh, BuildFor) {
          chunks_.erase(chunk);
          if (!mesh.empty()) chunks_[chunk] = builder.build(mesh);
        }) {}

  void carve(const Point& centre) { grid_.carve(centre, kCraterRadius); }
  void repair() { grid_.repair(); }

  /// For a ray that points straight down.
  PeerHit cast_ray(const PeerPath& ray) const {
    const CellBox cells = cells_under(vector_cast<double>(ray.from + ray.motion - Vec3{0, 1, 0}),
                                      vector_cast<double>(ray.from));
    PeerHit nearest;
    grid_.for_each_chunk(cells, [&](std::size_t index, const Cell&) {
      const auto chunk = chunks_.find(index);
      const PeerHit hit = chunk == chunks_.end() ? PeerHit{} : chunk->second->cast_ray(ray);
      if (hit.t < nearest.t) nearest = hit;
    });
    return nearest;
  }

 private:
  std::map<std::size_t, std::unique_ptr<RayTarget>> chunks_;
  ChunkedGrid grid_;
};

float t_of(const std::optional<Hit>& hit) { return hit ? hit->t : 1; }

/// So few that most meet untouched ground. All are repaired between rounds.
Paths few_craters(const VoxelScene& scene) {
  return scene.craters(
      std::clamp<std::size_t>(scene.terrain.octree().solid_count() / 1000, 4, 256));
}

void race_edits(Comparison& comparison, const VoxelScene& scene) {
  const Paths craters = few_craters(scene);
  const std::vector<VoxelEdit> repairs = repairs_for(craters, scene.grid);
  VoxelTerrainCollider terrain(scene.terrain.octree());
  Hits hits(craters.size());
  const Contender talus = {.run =
                               [&] {
                                 for (std::size_t i = 0; i < craters.size(); ++i) {
                                   terrain.fill_sphere(craters.from[i], kCraterRadius, kAir);
                                   hits.t[i] = t_of(cast_ray(terrain, craters[i]));
                                 }
                               },
                           .prepare = [&] { terrain.apply(repairs); }};

  const std::vector<Builder> builders = fast_builders();
  std::vector<std::vector<PeerHit>> peer_hits(builders.size(),
                                              std::vector<PeerHit>(craters.size()));
  std::vector<Contender> setups;
  for (std::size_t peer = 0; peer < builders.size(); ++peer) {
    const auto chunks = std::make_shared<ChunkedMesh>(scene.grid, builders[peer]);
    const auto round = [&, chunks, peer] {
      for (std::size_t i = 0; i < craters.size(); ++i) {
        chunks->carve(craters.from[i]);
        peer_hits[peer][i] = chunks->cast_ray(craters.for_peers[i]);
      }
    };
    setups.push_back({round, builders[peer].name, [chunks] { chunks->repair(); }});
  }
  comparison.race({"edit", scene.name, "Fastest mesh rebuild", craters.size()}, talus, setups);
  for (const auto& answers : peer_hits) require_same_hits(comparison, craters, hits, answers);
}

/// Against the craters alone. Those that cut something loose are left out.
void race_searches(Comparison& comparison, const VoxelScene& scene) {
  const Paths craters = few_craters(scene);
  const std::vector<VoxelEdit> repairs = repairs_for(craters, scene.grid);
  VoxelTerrainCollider terrain(scene.terrain.octree());
  std::vector<Point> centres;
  for (std::size_t i = 0; i < craters.size(); ++i) {
    const VoxelSnapshot before = terrain.snapshot();
    if (find_pieces_around(terrain, terrain.fill_sphere(craters.from[i], kCraterRadius, kAir))
            .empty()) {
      centres.push_back(craters.from[i]);
    } else {
      terrain.restore(*before);
    }
  }
  if (centres.empty()) return;
  std::size_t found = 0;
  const auto contender = [&](bool searches) {
    const auto run = [&, searches] {
      for (const Point& centre : centres) {
        const CellBox changed = terrain.fill_sphere(centre, kCraterRadius, kAir);
        if (searches) found += find_pieces_around(terrain, changed).size();
      }
    };
    return Contender{.run = run, .prepare = [&] { terrain.apply(repairs); }};
  };
  comparison.race({"edit_pieces", scene.name, "The edit alone", centres.size()}, contender(true),
                  {contender(false)});
  comparison.require_at_most("the pieces found", static_cast<double>(found), 0);
}

void race_builds(Comparison& comparison, const VoxelScene& scene) {
  const Paths ray = scene.craters(1);
  const DenseGrid& grid = scene.grid;
  Hits hit(1);
  std::optional<VoxelTerrainCollider> terrain;
  const auto build = [&] {
    VoxelOctree octree;
    octree.load_dense(grid.box, grid.materials);
    hit.t[0] = t_of(cast_ray(terrain.emplace(std::move(octree)), ray[0]));
  };

  const std::vector<Builder> builders = fast_builders();
  std::vector<PeerHit> peer_hits(builders.size());
  std::unique_ptr<RayTarget> target;
  std::vector<Contender> setups;
  for (std::size_t peer = 0; peer < builders.size(); ++peer) {
    const auto round = [&, peer] {
      target = builders[peer].build(greedy_mesh(grid, grid.box));
      peer_hits[peer] = target->cast_ray(ray.for_peers[0]);
    };
    setups.push_back({round, builders[peer].name, [&] { target.reset(); }});
  }
  comparison.race({"build", scene.name, "Fastest mesh build"},
                  {.run = build, .prepare = [&] { terrain.reset(); }}, setups);
  for (const PeerHit& answer : peer_hits) require_same_hits(comparison, ray, hit, {&answer, 1});
}

}  // namespace

void compare_edits(Comparison& comparison, const VoxelScene& scene) {
  if (comparison.wants("edit")) race_edits(comparison, scene);
  if (comparison.wants("edit_pieces")) race_searches(comparison, scene);
  if (comparison.wants("build")) race_builds(comparison, scene);
}

}  // namespace talus::bench
