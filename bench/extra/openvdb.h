// OpenVDB as a peer. It is a shared library of its own, so that Talus's build needs no OpenVDB.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

namespace talus::bench {

/// Turns one mesh, whose units are voxels, into a distance field.
class VdbVoxelizer {
 public:
  using Visit = std::function<void(int x, int y, int z, float distance)>;

  virtual ~VdbVoxelizer() = default;

  /// `meshToVolume`, with the narrowest band. `hasty` turns off the passes that only refine it.
  virtual void run(bool is_signed, bool hasty) = 0;
  virtual void clear() = 0;

  /// Visits the cells of the band, with the distance from the centre of each to the mesh.
  virtual void visit(const Visit& visit) const = 0;
};

/// The caller owns the result.
extern "C" VdbVoxelizer* make_vdb_voxelizer(
    std::span<const std::array<double, 3>> vertices,
    std::span<const std::array<std::uint32_t, 3>> triangles);

}  // namespace talus::bench
