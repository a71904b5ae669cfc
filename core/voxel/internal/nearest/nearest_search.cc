// The nearest solid cell to a point in air, or the nearest cell of air to a point in solid.
//
// Of cells that are equally near, the one fewest steps from the point's own wins, and then the
// lowest. So a cell's neighbour toward the point always beats it, and most of a brick drops out in
// a few shifts of its mask.
#include "talus/core/voxel/internal/nearest/nearest_search.h"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/base/shape_limits.h"
#include "talus/core/voxel/internal/tree/brick_walk.h"

namespace talus::internal {
namespace {

/// In voxels: how far the first look goes from solid and from air, and how far any needs to.
constexpr double kFirstReach = 8;
constexpr double kFirstReachInAir = 32;
constexpr double kFarthest = 1e9;

constexpr std::uint64_t kEveryByte = 0x0101010101010101U;

/// For each set of a chunk's eight layers of bricks across x, their bits in a word of its summary.
constexpr auto kAcrossX = [] {
  std::array<std::uint64_t, 256> bits{};
  for (int layers = 0; layers < 256; ++layers) {
    for (int x = 0; x < 8; ++x) bits[layers] |= std::uint64_t{0xFF} * (layers >> x & 1) << 8 * x;
  }
  return bits;
}();

struct Cube {
  double squared;
  Cell corner;
  int level;
  Entry entry;
};

/// No more than the squared distances to a chunk's layers of bricks, along each axis.
class Layers {
 public:
  TALUS_INLINE Layers(const Point& at, const Cell& corner) {
    for_each_axis(TALUS_AXIS(axis) {
      const float middle = to_float(corner[axis] + 2 - at[axis]);
      for (int half = 0; half < 2; ++half) {
        const AxisFloats apart = abs(AxisFloats{0, 4, 8, 12} + (middle + 16.0F * to_float(half)));
        const AxisFloats gap = max(apart * 0.999999F - 2.0001F, AxisFloats{});
        squares_[axis][half] = gap * gap;
      }
    });
  }

  TALUS_INLINE float at(int axis, int layer) const { return squares_[axis][layer >> 2][layer & 3]; }

  /// A bit for each layer that is no farther than this.
  TALUS_INLINE unsigned within(int axis, float squared) const {
    return all_lanes(squares_[axis][0] <= squared) | all_lanes(squares_[axis][1] <= squared) << 4;
  }

 private:
  TALUS_INLINE static unsigned all_lanes(AxisInts holds) {
#if defined(__SSE2__)
    return __builtin_ia32_movmskps(AxisFloats(holds));
#else
    return negative_axes(holds) | (holds[3] & 8);
#endif
  }

  AxisFloats squares_[3][2];
};

template <bool kToAir>
class NearestSearch {
 public:
  NearestSearch(const Occupancy& voxels, const Point& at, const Cell& home, double reach)
      : voxels_(voxels), at_(at), home_(home), squared_(reach * reach) {}

  /// Looks ever farther, at one likely brick a chunk, until there is a bound to search within.
  /// Returns the cells that must be loaded first, if any.
  CellBox run(std::vector<Cube>& cubes) {
    if (kToAir) offer_outside();
    const Cell own = corner_of(home_, kChunkLevel);
    if (const Entry chunk = voxels_.chunk_entry(home_); chunk.is_node())
      try_likeliest({0, own, kChunkLevel, chunk}, 2 << kChunkLevel);
    for (double reach = kToAir ? kFirstReach : 0;;) {
      if (!kToAir) reach = found_ ? sqrt(squared_) + 1e-3 : max(2 * reach, kFirstReachInAir);
      const bool is_last = squared_ <= reach * reach;
      const CellBox cells = cells_within(is_last ? sqrt(squared_) : reach);
      const bool has_gaps = list(cells, min(squared_, reach * reach), cubes);
      for (const Cube& cube : cubes) {
        // Only where it may well improve the bound.
        if (cube.squared < squared_ * (found_ ? 0.5 : 1) && cube.entry.is_node() &&
            cube.corner != own)
          try_likeliest(cube, reach);
      }
      if (squared_ <= reach * reach || has_gaps) {
        for (const Cube& cube : cubes) {
          if (cube.squared <= squared_ && cube.entry.is_node()) sweep(cube, squared_);
        }
        const auto is_in_the_way = [&](const Cube& cube) {
          return cube.entry.is_gap() && cube.squared <= squared_;
        };
        if (has_gaps && std::ranges::any_of(cubes, is_in_the_way)) return cells;
        if (squared_ <= reach * reach) return {};
      }
      if (kToAir) reach *= 2;
    }
  }

  bool found() const { return found_; }
  const Cell& cell() const { return best_; }

 private:
  TALUS_INLINE CellBox cells_within(double reach) const {
    return {per_axis(TALUS_AXIS(axis) { return floor_to_int(at_[axis] - reach - 1e-3); }),
            per_axis(TALUS_AXIS(axis) { return floor_to_int(at_[axis] + reach + 1e-3) + 1; })};
  }

  TALUS_INLINE double squared_to(const Cell& corner, int edge) const {
    const Point gap = per_axis(TALUS_AXIS(axis) {
      const double low = corner[axis];
      return min(max(at_[axis], low), low + edge) - at_[axis];
    });
    return dot(gap, gap);
  }

  TALUS_INLINE void offer(const Cell& cell) {
    const double squared = squared_to(cell, 1);
    if (squared == squared_ && found_) [[unlikely]] {
      if (rank(cell) < rank(best_)) best_ = cell;
    } else if (squared <= squared_) {
      squared_ = squared;
      best_ = cell;
      found_ = true;
    }
  }

  auto rank(const Cell& cell) const {
    const Cell steps = cell - home_;
    return std::tuple(abs(steps.x) + abs(steps.y) + abs(steps.z), cell.y, cell.x, cell.z);
  }

  /// All that is outside the bounds is air.
  void offer_outside() {
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {voxels_.bounds.min[axis] - 1, voxels_.bounds.max[axis]}) {
        Cell cell = home_;
        cell[axis] = side;
        offer(cell);
      }
    }
  }

  /// Lists the chunks and gaps that are near enough, with the nearest first, and offers the cubes
  /// that are uniform. Returns whether there are gaps.
  TALUS_INLINE bool list(const CellBox& cells, double most, std::vector<Cube>& cubes) {
    cubes.clear();
    bool has_gaps = false;
    const auto add = [&](const Cell& corner, int level, Entry entry) TALUS_INLINE_LAMBDA {
      if (kToAir ? entry.slot() == kSolidSlot : entry.is_clear()) return true;
      const double squared = squared_to(corner, 1 << level);
      if (squared > most) return true;
      if (entry.is_node() || entry.is_gap()) {
        has_gaps |= entry.is_gap();
        cubes.push_back({squared, corner, level, entry});
        if (squared < cubes.front().squared) std::swap(cubes.front(), cubes.back());
      } else {
        offer(per_axis(TALUS_AXIS(axis) {
          return min(max(home_[axis], corner[axis]), corner[axis] + (1 << level) - 1);
        }));
      }
      return true;
    };
    const CellBox box = intersect(cells, voxels_.bounds);
    if (voxels_.root_level != kChunkLevel || box.empty()) {
      voxels_.walk(box, kChunkLevel, add);
      return has_gaps;
    }
    // The same, a column of the root at a time.
    const Cell first = corner_of(box.min, kChunkLevel);
    for (int z = first.z; z < box.max.z; z += 1 << kChunkLevel) {
      for (int x = first.x; x < box.max.x; x += 1 << kChunkLevel) {
        const Entry* entry = &voxels_.root[voxels_.root_index(Cell{x, first.y, z})];
        for (int y = first.y; y < box.max.y; y += 1 << kChunkLevel)
          add({x, y, z}, kChunkLevel, *entry++);
      }
    }
    return has_gaps;
  }

  TALUS_INLINE const std::uint64_t* bricks_of(Entry chunk) const {
    return kToAir ? kEveryBrick.data() : voxels_.summaries[chunk.slot() - kFirstNodeSlot].data();
  }

  /// The layer of bricks on each axis that is nearest to the point.
  TALUS_INLINE Cell nearest_layers(const Cell& corner) const {
    return per_axis(TALUS_AXIS(axis) { return min(max((home_[axis] - corner[axis]) >> 2, 0), 7); });
  }

  /// Opens the nearest brick that may have a cell on offer.
  TALUS_INLINE void try_likeliest(const Cube& chunk, double reach) {
    const Layers layers(at_, chunk.corner);
    const std::uint64_t* const summary = bricks_of(chunk.entry);
    const Cell own = nearest_layers(chunk.corner);
    const std::uint64_t above = kEveryByte * (0xFE << own.y & 0xFF);
    const std::uint64_t below = kEveryByte * ((1 << own.y) - 1);
    const std::uint64_t right = kAcrossX[0xFE << own.x & 0xFF];
    const std::uint64_t left = kAcrossX[(1 << own.x) - 1];
    std::uint32_t best = ~0U;
    for (int z = 0; z < 8; ++z) {
      const std::uint64_t all = summary[z];
      const std::uint64_t hidden = (all << 1 & above) | (all >> 1 & below) | (all << 8 & right) |
                                   (all >> 8 & left) |
                                   (z == own.z ? 0 : summary[z < own.z ? z + 1 : z - 1]);
      for (std::uint64_t bits = all & ~hidden; bits != 0; bits &= bits - 1) {
        const int brick = first_set(bits);
        const float squared =
            layers.at(kX, brick >> 3) + layers.at(kY, brick & 7) + layers.at(kZ, z);
        best = min(best, to_bits((float_bits(squared) & -kChunkEntries) | z << 6 | brick));
      }
    }
    if (best == ~0U || float_from_bits(to_int(best) & -kChunkEntries) > squared_) return;
    if (!open(chunk, to_int(best % kChunkEntries))) sweep(chunk, reach * reach);
  }

  /// Opens every brick that is within the best so far, and within `most`.
  void sweep(const Cube& chunk, double most) {
    const Layers layers(at_, chunk.corner);
    const std::uint64_t* const summary = bricks_of(chunk.entry);
    const Cell own = nearest_layers(chunk.corner);
    const float least_x = layers.at(kX, own.x);
    const float least_y = layers.at(kY, own.y);
    const auto limit = [&]()
                           TALUS_INLINE_LAMBDA { return to_float(min(most, squared_)) * 1.00001F; };
    for (unsigned slices = layers.within(kZ, limit() - least_x - least_y); slices != 0;
         slices &= slices - 1) {
      const int z = first_set(slices);
      const float room = limit() - layers.at(kZ, z);
      for (std::uint64_t bits = summary[z] & kAcrossX[layers.within(kX, room - least_y)] &
                                kEveryByte * layers.within(kY, room - least_x);
           bits != 0; bits &= bits - 1) {
        const int brick = first_set(bits);
        const float squared =
            layers.at(kX, brick >> 3) + layers.at(kY, brick & 7) + layers.at(kZ, z);
        if (squared <= limit()) open(chunk, z << 6 | brick);
      }
    }
  }

  /// Returns whether the brick has any cell on offer.
  TALUS_INLINE bool open(const Cube& chunk, int brick) {
    const std::uint64_t solid = voxels_.mask(voxels_.children(chunk.entry)[brick]);
    const std::uint64_t all = kToAir ? ~solid : solid;
    const Cell corner = chunk.corner + Cell{brick >> 1 & 28, brick << 2 & 28, brick >> 4 & 28};
    const auto hidden = [&](int axis, int stride) TALUS_INLINE_LAMBDA {
      const int own = min(max(home_[axis] - corner[axis], 0), 3);
      return (all << stride & kLayerBits[axis][0b1110 << own & 15]) |
             (all >> stride & kLayerBits[axis][(1 << own) - 1]);
    };
    for (std::uint64_t bits = all & ~(hidden(kY, 1) | hidden(kX, 4) | hidden(kZ, 16)); bits != 0;
         bits &= bits - 1) {
      offer(voxel_cell(corner, first_set(bits)));
    }
    return all != 0;
  }

  const Occupancy& voxels_;
  const Point at_;
  const Cell home_;
  /// The best so far; until one is found, the farthest worth having.
  double squared_;
  bool found_ = false;
  Cell best_;
};

template <bool kToAir>
PlainHit search(const TerrainView& terrain, const Point& given, const Point& at, const Cell& home,
                float max_distance) {
  const VoxelScale& scale = terrain.scale;
  thread_local std::vector<Cube> cubes;
  NearestSearch<kToAir> search(terrain.voxels, at, home,
                               min(max_distance * scale.inverse * (1 + 1e-7), kFarthest));
  if (const CellBox wanted = search.run(cubes); !wanted.empty()) {
    return stopped_by_gap(terrain, wanted);
  }
  PlainHit hit;
  if (!search.found()) {
    if (!kToAir) return hit;
    hit = {static_cast<int>(HitStatus::kInside), 0 - max_distance, given, {}, home};
  } else {
    const Cell& cell = search.cell();
    const Point point = per_axis(
        TALUS_AXIS(axis) { return min(max(at[axis], cell[axis] + 0.0), cell[axis] + 1.0); });
    const Cell homeward =
        per_axis(TALUS_AXIS(axis) { return min(max(home[axis] - cell[axis], -1), 1); });
    Point out = kToAir ? point - at : at - point;
    const double distance = sqrt(dot(out, out));
    if (distance == 0) out = vector_cast<double>(kToAir ? -homeward : homeward);
    const double length = distance == 0 ? sqrt(dot(out, out)) : distance;
    const float size = min(to_float(distance * scale.size), max_distance);
    hit = {.status = static_cast<int>(kToAir && size > 0 ? HitStatus::kInside : HitStatus::kHit),
           .t = kToAir ? 0 - size : size,
           .point = scale.position_in_world(point),
           .normal = per_axis(TALUS_AXIS(axis) { return to_float(out[axis] / length); }),
           .cell = kToAir ? cell + homeward : cell};
  }
  hit.material = terrain.voxels.solid_material(hit.cell);
  return hit;
}

}  // namespace

PlainHit search_nearest(const TerrainView& terrain, const Point& at, float max_distance) {
  const Point place = terrain.scale.position_in_voxels(at);
  if (!is_within(place, kMaxShapeStart)) return {.status = static_cast<int>(HitStatus::kInvalid)};
  const Cell home = per_axis(TALUS_AXIS(axis) { return floor_to_int(place[axis]); });
  return terrain.voxels.is_solid(home) ? search<true>(terrain, at, place, home, max_distance)
                                       : search<false>(terrain, at, place, home, max_distance);
}

}  // namespace talus::internal
