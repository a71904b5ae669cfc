// The worlds of the voxel benchmarks, and the queries that every contender is given.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "talus/bench/peers/dense_grid.h"
#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/pose.h"

namespace talus::bench {

inline constexpr Box kBox = {{0.3F, 0.9F, 0.3F}};
inline constexpr Box kWideBox = {{0.7F, 0.9F, 0.7F}};
inline constexpr Sphere kSphere = {.radius = 0.3F};
inline constexpr Capsule kCapsule = {.radius = 0.3F, .half_height = 0.6F};
inline constexpr StepOptions kWalking = {.move = {.step_height = 1.1F}};
inline constexpr double kCraterRadius = 4;
inline constexpr std::size_t kPartsPerQuery = 32;
inline constexpr std::size_t kContactsPerQuery = 8;

/// The same paths, in random order, laid out as Talus and as its peers like them.
struct Paths {
  Array3<double> from;
  Array3<float> motion;
  std::vector<PeerPath> for_peers;

  void add(const PeerPath& path);
  std::size_t size() const { return from.size(); }
  Path operator[](std::size_t index) const { return {from[index], motion[index]}; }
  PathBatch batch() const { return {from, motion}; }
};

struct Boxes {
  Array3<double> min;
  Array3<double> max;
};

/// A world of unit voxels. Its queries are seeded, so each call gives the same ones. They start
/// over floors chosen evenly among all that have room, those in caves and rooms included.
class VoxelScene {
 public:
  VoxelScene(std::string scene_name, VoxelOctree octree);

  /// A built-in world or a .vox file; nothing if `world` is none of these.
  static std::optional<VoxelScene> open(const std::string& world);

  /// Of length 4, from within a voxel of a floor, in any direction.
  Paths short_rays(std::size_t count) const;
  /// Of length 128, from anywhere in the air of the solid bounds, in any direction.
  Paths long_rays(std::size_t count) const;
  /// Of length 0.5 to 4, in any direction, from where `kBox` is free and within half a voxel of a
  /// floor. `kSphere` and `kCapsule` fit inside it.
  Paths casts(std::size_t count) const;
  /// Places where `shape` stands on a floor, each with a level velocity of 4.3 voxels a second.
  Paths walks(std::size_t count, const Shape& shape) const;
  /// The same in metres, on this scene scaled to cells `cell_size` wide. The shape then spans many
  /// floors, and stands on the highest. No walk leaves the scene's bounds before it turns about.
  Paths scaled_walks(std::size_t count, const Shape& shape, float cell_size) const;
  /// Rays of length 8 straight down from just over a floor. Each starts at the centre of a crater.
  Paths craters(std::size_t count) const;
  /// Places where `kCapsule` would stand, lowered by up to 0.05 voxel. They have no motion.
  Paths sunk(std::size_t count) const;
  /// The bounds of `kBox` at those places, grown by a tenth of a voxel.
  Boxes body_boxes(std::size_t count) const;

  /// Level poses, facing any way, `height` over a floor that has room for a mast.
  Poses sensors(std::size_t count, float height) const;
  /// Poses at any rotation, with the centre in the air and up to the box's length over a floor.
  /// With `free`, only those at which the box overlaps nothing.
  Poses turned(std::size_t count, const Box& box, bool free) const;

  /// Its voxels, each made so many times as wide.
  VoxelOctree enlarged(int times) const;

  /// A copy of the terrain, with every region active.
  VoxelTerrainCollider activated() const;

  /// Whether the box with these half extents overlaps a solid voxel, if those are `cell_size` wide.
  bool overlaps(const Point& centre, const Vec3& half_extents, double cell_size = 1) const;

  std::string name;
  DenseGrid grid;
  VoxelTerrainCollider terrain;

 private:
  class Random;

  /// Where a box is free, with its underside from `low` to `high` over a floor.
  Vec3 over_floor(Random& random, const Vec3& half_extents, float low, float high) const;

  /// The air cells that have solid beneath them.
  std::vector<Cell> floors_;
};

/// Walkers that keep their heading, and turn about every two seconds, so that they stay near
/// their starts however long they run.
class Walkers {
 public:
  Walkers(const Paths& walks, const Shape& shape);

  static constexpr int kStepsPerLeg = 120;

  /// 1 or -1: which way they head in step number `step`.
  static float sign_at(int step) { return step / kStepsPerLeg % 2 == 0 ? 1.0F : -1.0F; }

  /// Sets their level velocities for the next step, and returns the batch to step.
  VoxelBodyBatch steer(bool on_threads = false);

  const VoxelBodies& bodies() const { return bodies_; }

 private:
  Array3<float> wishes_;
  VoxelBodies bodies_;
  int steps_ = 0;
};

/// The edits that put back what the craters of `VoxelScene::craters` take.
std::vector<VoxelEdit> repairs_for(const Paths& craters, const DenseGrid& original);

}  // namespace talus::bench
