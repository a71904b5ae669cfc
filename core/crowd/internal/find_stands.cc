// Finding the stands of one tile, from columns of bits.
#include <algorithm>
#include <bit>
#include <cmath>

#include "talus/core/crowd/internal/stands.h"
#include "talus/core/error.h"

namespace talus::internal {
namespace {

/// The slope of the steepest stairs or ramp, which is that of `MoveOptions::max_slope`.
constexpr double kSteepest = 1.19;
/// What multiplies the cost of a stand that is perched.
constexpr int kPerchCost = 8;

/// A bit for each voxel of some columns.
class ColumnBits {
 public:
  /// `cells` start at a multiple of 32 in y.
  ColumnBits(const Occupancy& voxels, UpAxis up, const CellBox& cells)
      : cells_(cells),
        words_((cells.max.y - cells.min.y + 63) / 64),
        along_(cells.max.z - cells.min.z),
        bits_(static_cast<std::size_t>(cells.max.x - cells.min.x) * along_ * words_) {
    voxels.walk(upright(up, cells), kBrickLevel, [&](const Cell& corner, int level, Entry entry) {
      if (const std::uint64_t mask = voxels.mask(entry); mask != 0)
        add(upright(up, corner), level, mask, up);
      return true;
    });
  }

  /// Makes each column the union of the `width` by `width` that start at it.
  void widen(int width) {
    for (const std::size_t stride : {words_, words_ * along_}) {
      for (int done = 1; done < width;) {
        const int more = min(done, width - done);
        for (std::size_t i = 0; i + more * stride < bits_.size(); ++i)
          bits_[i] |= bits_[i + more * stride];
        done += more;
      }
    }
  }

  /// The lowest voxel from `y` up that is solid, or that is not. `INT32_MAX` if it is not here.
  int next(int x, int z, int y, bool solid) const {
    const std::uint64_t* const column = bits_.data() + start_of(x, z);
    const auto from = static_cast<std::size_t>(y - cells_.min.y);
    std::uint64_t wanted = ~std::uint64_t{0} << from % 64;
    for (std::size_t word = from / 64; word < words_; ++word, wanted = ~std::uint64_t{0}) {
      if (const std::uint64_t found = (solid ? column[word] : ~column[word]) & wanted; found != 0)
        return cells_.min.y + static_cast<int>(64 * word) + std::countr_zero(found);
    }
    return INT32_MAX;
  }

 private:
  std::size_t start_of(int x, int z) const {
    return (static_cast<std::size_t>(x - cells_.min.x) * along_ + (z - cells_.min.z)) * words_;
  }

  void add(const Cell& corner, int level, std::uint64_t mask, UpAxis up) {
    const CellBox part = intersect(cube_at(corner, level), cells_);
    for (int x = part.min.x; x < part.max.x; ++x) {
      for (int z = part.min.z; z < part.max.z; ++z) {
        std::uint64_t* const column = bits_.data() + start_of(x, z);
        if (level > kBrickLevel) {
          for (int y = part.min.y - cells_.min.y; y < part.max.y - cells_.min.y; y += 32)
            column[y / 64] |= std::uint64_t{UINT32_MAX} << y % 64;
          continue;
        }
        // In a brick, the host's y runs fastest, then x, then its z.
        const std::uint64_t four =
            up == UpAxis::kY
                ? mask >> (4 * (x & 3) + 16 * (z & 3)) & 15
                : (mask >> (4 * (x & 3) + (z & 3)) & 0x0001000100010001U) * 0x0001000200040008U >>
                      48;
        const int y = corner.y - cells_.min.y;
        column[y / 64] |= four << y % 64;
      }
    }
  }

  CellBox cells_;
  std::size_t words_;
  std::size_t along_;
  std::vector<std::uint64_t> bits_;
};

/// `cells`, without the layers of chunks above and below that hold no solid.
CellBox trimmed(const Occupancy& voxels, UpAxis up, const CellBox& cells) {
  CellBox used;
  voxels.walk(upright(up, cells), kChunkLevel, [&](const Cell& corner, int level, Entry entry) {
    if (!entry.is_clear()) used = join(used, upright(up, cube_at(corner, level)));
    return true;
  });
  if (used.empty()) return {};
  // A layer more at the top leaves air over all that is solid.
  return {{cells.min.x, max(used.min.y, cells.min.y & -kChunkSize), cells.min.z},
          {cells.max.x, min(used.max.y + 1, cells.max.y), cells.max.z}};
}

/// What the body walks on or wades through at its centre, if there is ground there.
std::optional<Material> footing(const Occupancy& voxels, UpAxis up, const Walker& walker,
                                const Cell& corner) {
  const auto material_at = [&](const Cell& cell) {
    return voxels.material(voxels.brick_entry(upright(up, cell)), upright(up, cell));
  };
  for (int y = corner.y - 1; y >= corner.y - 1 - walker.perch; --y) {
    for (int x = corner.x + (walker.width - 1) / 2; x <= corner.x + walker.width / 2; ++x) {
      for (int z = corner.z + (walker.width - 1) / 2; z <= corner.z + walker.width / 2; ++z) {
        if (!voxels.is_solid(upright(up, Cell{x, y, z}))) continue;
        const Material around = material_at({x, y + 1, z});
        return around != kAir ? around : material_at({x, y, z});
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Walker::Walker(const RouteOptions& options, const VoxelScale& scale) {
  const Shape& shape = options.shape;
  const Vec3 half = upright(scale.up, standing(scale.up, shape.half_extents, shape.radius));
  const double across = 2 * (double{max(half.x, half.z)} + shape.radius) * scale.inverse;
  half_height = (double{half.y} + shape.radius) * scale.inverse;
  if (!(half.x >= 0 && half.y >= 0 && half.z >= 0 && shape.radius >= 0 && across < 64 &&
        half_height < 512))
    throw Error("a routed body must be less than 64 voxels wide and 1024 tall");
  const auto whole_voxels = [&](float length) {
    if (!(length >= 0)) throw Error("step_height and max_drop must not be negative or NaN");
    return static_cast<int>(min(length * scale.inverse + 1e-4, double{1 << kMaxOctreeDepth}));
  };
  // A body cannot be steered into a gap that it fits exactly.
  width = static_cast<int>(across + 0.05) + 1;
  height = max(static_cast<int>(std::ceil(2 * half_height - 1e-4)), 1);
  step = min(whole_voxels(options.step_height), 1024);
  drop = whole_voxels(options.max_drop.value_or(options.step_height));
  const int to_centre = (width - 1) / 2;
  perch = step == 0 ? 0 : max(step, static_cast<int>(kSteepest * to_centre));
  costs.fill(kCostOfAVoxel);
  for (const auto& [material, cost] : options.costs) {
    if (!(cost >= 0.1F && (cost <= 100 || std::isinf(cost))))
      throw Error("a material's cost must be from 0.1 to 100, or infinite");
    costs[material] =
        std::isinf(cost) ? 0 : static_cast<std::uint16_t>(std::lround(cost * kCostOfAVoxel));
  }
}

CellBox cells_deciding(const CellBox& places, const Walker& walker) {
  return {places.min - Cell{0, walker.perch + 1, 0},
          places.max + Cell{walker.width - 1, walker.height, walker.width - 1}};
}

StandTile find_stands(const Occupancy& voxels, UpAxis up, const Walker& walker,
                      const CellBox& places) {
  const CellBox cells = trimmed(voxels, up, cells_deciding(places, walker));
  if (cells.empty()) return {};
  ColumnBits bits(voxels, up, cells);
  bits.widen(walker.width);

  StandTile tile;
  tile.starts.resize(StandTile::kEdge * StandTile::kEdge + 1);
  for (int x = places.min.x; x < places.max.x; ++x) {
    for (int z = places.min.z; z < places.max.z; ++z) {
      for (int top = bits.next(x, z, cells.min.y, true); top != INT32_MAX;) {
        const int y = bits.next(x, z, top, false);
        if (y >= places.max.y) break;
        top = bits.next(x, z, y, true);
        if (y < places.min.y || top < y + walker.height) continue;
        const std::optional<Material> ground = footing(voxels, up, walker, {x, y, z});
        const auto cost =
            static_cast<std::uint16_t>(ground ? walker.costs[*ground] : kPerchCost * kCostOfAVoxel);
        if (cost != 0) tile.stands.push_back({y, !ground, top, kUnreached, cost, 0, 0});
      }
      tile.starts[StandTile::column_of(x, z) + 1] = static_cast<std::uint32_t>(tile.stands.size());
    }
  }
  if (tile.stands.empty()) return {};
  // A column outside `places` ends where the one before it did.
  for (std::size_t i = 1; i < tile.starts.size(); ++i)
    tile.starts[i] = max(tile.starts[i], tile.starts[i - 1]);
  tile.stands.shrink_to_fit();
  return tile;
}

}  // namespace talus::internal
