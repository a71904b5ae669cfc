#include "openvdb.h"

#include <vector>

#include <openvdb/openvdb.h>
#include <openvdb/tools/MeshToVolume.h>

namespace talus::bench {
namespace {

class Voxelizer final : public VdbVoxelizer {
 public:
  Voxelizer(std::span<const std::array<double, 3>> vertices,
            std::span<const std::array<std::uint32_t, 3>> triangles) {
    openvdb::initialize();
    // OpenVDB's voxels have their centres at whole numbers.
    for (const auto& [x, y, z] : vertices) vertices_.emplace_back(x - 0.5, y - 0.5, z - 0.5);
    for (const auto& [a, b, c] : triangles) triangles_.emplace_back(a, b, c);
  }

  void run(bool is_signed, bool hasty) override {
    namespace tools = openvdb::tools;
    constexpr int kHaste = tools::DISABLE_INTERSECTING_VOXEL_REMOVAL |
                           tools::DISABLE_RENORMALIZATION | tools::DISABLE_NARROW_BAND_TRIMMING;
    const tools::QuadAndTriangleDataAdapter<openvdb::Vec3s, openvdb::Vec3I> mesh(vertices_,
                                                                                 triangles_);
    grid_ = tools::meshToVolume<openvdb::FloatGrid>(
        mesh, openvdb::math::Transform(), 1, 1,
        (is_signed ? 0 : tools::UNSIGNED_DISTANCE_FIELD) | (hasty ? kHaste : 0));
  }

  void clear() override { grid_.reset(); }

  void visit(const Visit& visit) const override {
    for (auto voxel = grid_->cbeginValueOn(); voxel; ++voxel) {
      visit(voxel.getCoord().x(), voxel.getCoord().y(), voxel.getCoord().z(), *voxel);
    }
  }

 private:
  std::vector<openvdb::Vec3s> vertices_;
  std::vector<openvdb::Vec3I> triangles_;
  openvdb::FloatGrid::Ptr grid_;
};

}  // namespace

VdbVoxelizer* make_vdb_voxelizer(std::span<const std::array<double, 3>> vertices,
                                 std::span<const std::array<std::uint32_t, 3>> triangles) {
  return new Voxelizer(vertices, triangles);
}

}  // namespace talus::bench
