#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/collider.h"
#include "talus/tests/soak/soak.h"
#include "talus/tests/soak/voxel_room.h"

namespace talus::test {

struct VoxelSetting {
  /// In metres, from 0.05 to 1. Bodies and their speeds are the same at every size.
  double voxel_size = 1;
  /// The corner of the first room.
  Cell origin = {-101, -7, -53};
  bool streamed = false;
  /// The memory budget, over what the bodies' rooms take. Below 1, every step evicts and loads.
  double budget_share = 1.1;
};

inline constexpr Cell kFarCorner = {100'003, -90'007, -120'011};

/// Boxes, spheres and capsules that stand, creep, walk, jump and are thrown.
class VoxelSoak : public Soak {
 public:
  VoxelSoak(const SoakOptions& options, const VoxelSetting& setting);

 protected:
  void edit_room(int room) override;
  void dig_out(int body) override;
  void steer() override;
  void step() override;
  void check_room(int room) override;
  bool is_in_solid(int body) const override;
  void place(int body) override;
  std::string describe(int body) const override;
  std::uint64_t count_wrong_cells(int room) override;
  std::size_t memory_bytes() const override { return terrain_.memory_bytes(); }
  void finish() override;

  CellBox cells_of(int room) const;
  VoxelTerrainCollider& terrain() { return terrain_; }
  Array3<double>& position() { return position_; }
  std::vector<MoveFlags>& flags() { return flags_; }

 private:
  void add_body(int body);
  void choose_course(int body);
  void visit_upstairs();
  void apply(int room, const RoomEdit& edit);
  Point to_world(int room, const Point& local) const;
  /// These three are in voxels, and in the body's room.
  Point centre_of(int body) const;
  Point half_extents_of(int body) const;
  double overlap_of(int body) const;

  VoxelTerrainCollider terrain_;
  Array3<double> position_;
  std::vector<MoveFlags> flags_;
  VoxelSetting setting_;
  double voxels_per_unit_;
  std::vector<VoxelRoom> rooms_;
  std::vector<Cell> corners_;

  Array3<float> half_extents_;
  std::vector<float> radius_;
  Array3<float> velocity_;
  /// The level velocity that a body takes again before each step, unless its y is not 0.
  Array3<float> course_;
  Array3<double> position_before_;
  Array3<float> velocity_before_;
  double deepest_touch_ = 0;
};

}  // namespace talus::test
