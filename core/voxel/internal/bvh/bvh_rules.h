// Searching hierarchies for a wave of boxes or rays at once, written over a lane type.
//
// The wave shares one queue of nodes to visit. Lanes hold a node's sixteen boxes, and those that
// are met are compressed onto the queue, so no branch depends on the data and loads overlap. Each
// query's nodes stay in breadth-first order, whatever else is in the wave.
#pragma once

#include <cstddef>
#include <cstdint>

#include "talus/core/internal/plain_lanes.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/core/voxel/internal/bvh/bvh_tree.h"

namespace talus::internal {

/// Queries in the units of a hierarchy.
struct QueryWave {
  static constexpr int kSize = 128;

  /// A box's corners. Or a ray's start, as a float and what that leaves over.
  float first[3][kSize];
  float second[3][kSize];

  /// One over a ray's motion.
  float inverse[3][kSize];

  std::int32_t valid[kSize];
};

/// One query in one tree.
struct TreeSearch {
  const BvhNode* nodes = nullptr;
  /// The boxes that enclose a node: one fewer than the nodes.
  std::int32_t inner = 0;
  std::int32_t query = 0;
};

/// A list of pairs: a search, and a node or a leaf of its tree.
struct VisitList {
  std::int32_t* searches = nullptr;
  std::int32_t* places = nullptr;
  std::size_t size = 0;
};

/// The nodes from `next` up to `end` of `queue` are to be visited. Both lists have room for all
/// their boxes.
struct Visits {
  const TreeSearch* searches = nullptr;
  VisitList queue;
  VisitList leaves;
  std::size_t next = 0;
  std::size_t end = 0;
};

/// Pointers to the first item of a wave, on each axis.
template <class T>
using WaveColumns = Vector3<const T*>;

using VisitNodes = void (*)(const QueryWave& wave, Visits& visits);

struct BvhKernels {
  void (*load_boxes)(const WaveColumns<double>& low, const WaveColumns<double>& high, int count,
                     const VoxelScale& scale, QueryWave& wave);
  void (*load_rays)(const WaveColumns<double>& from, const WaveColumns<float>& motion, int count,
                    const VoxelScale& scale, QueryWave& wave);
  VisitNodes visit_with_boxes;
  VisitNodes visit_with_rays;
};

template <class L>
struct BvhRules {
  using Float = typename L::Float;
  using Int = typename L::Int;
  using Mask = typename L::Mask;

  static void load_boxes(const WaveColumns<double>& low, const WaveColumns<double>& high, int count,
                         const VoxelScale& scale, QueryWave& wave) {
    for (int i = 0; i < count; i += L::kWidth) {
      const int lanes = min(L::kWidth, count - i);
      Mask valid = true;
      const auto load = [&](int axis, const double* lows, const double* highs) TALUS_INLINE_LAMBDA {
        const auto from = L::load(lows + i, lanes);
        const auto to = L::load(highs + i, lanes);
        valid = valid && to_float(from) >= -kBvhLimit && to_float(to) <= kBvhLimit &&
                to_float(to - from) >= 0.0F;
        // A float is at least `from` exactly when it is at least `from` rounded up.
        L::store(wave.first[axis] + i, round_up(scale.position_in_voxels(from, axis)));
        L::store(wave.second[axis] + i, round_down(scale.position_in_voxels(to, axis)));
      };
      load(0, low.x, high.x);
      load(1, low.y, high.y);
      load(2, low.z, high.z);
      L::store(wave.valid + i, select(valid, Int(1), Int(0)));
    }
  }

  static void load_rays(const WaveColumns<double>& from, const WaveColumns<float>& motion,
                        int count, const VoxelScale& scale, QueryWave& wave) {
    for (int i = 0; i < count; i += L::kWidth) {
      const int lanes = min(L::kWidth, count - i);
      Mask valid = true;
      const auto load = [&](int axis, const double* starts,
                            const float* steps) TALUS_INLINE_LAMBDA {
        const auto start = scale.position_in_voxels(L::load(starts + i, lanes), axis);
        const Float step = scale.length_in_voxels(L::load(steps + i, lanes));
        const Float rounded = to_float(start);
        valid = valid && abs(rounded) <= kBvhLimit && abs(step) <= kBvhLimit;
        L::store(wave.first[axis] + i, rounded);
        L::store(wave.second[axis] + i, to_float(start - to_double(rounded)));
        // A finite inverse keeps NaN out of the slab test.
        L::store(wave.inverse[axis] + i,
                 select(abs(step) > 1 / kBvhLimit, Float(1.0F) / step, Float(kBvhLimit)));
      };
      load(0, from.x, motion.x);
      load(1, from.y, motion.y);
      load(2, from.z, motion.z);
      L::store(wave.valid + i, select(valid, Int(1), Int(0)));
    }
  }

  struct BoxTest {
    const BvhNode& node;
    Vector3<Float> low;
    Vector3<Float> high;

    TALUS_INLINE BoxTest(const BvhNode& boxes, const QueryWave& wave, int query)
        : node(boxes),
          low{wave.first[0][query], wave.first[1][query], wave.first[2][query]},
          high{wave.second[0][query], wave.second[1][query], wave.second[2][query]} {}

    TALUS_INLINE Mask meets(int slot) const {
      return L::load(node.min[0] + slot) <= high.x && L::load(node.max[0] + slot) >= low.x &&
             L::load(node.min[2] + slot) <= high.z && L::load(node.max[2] + slot) >= low.z &&
             L::load(node.min[1] + slot) <= high.y && L::load(node.max[1] + slot) >= low.y;
    }
  };

  struct RayTest {
    struct Slab {
      const float* near;
      const float* far;
      Float start;
      Float rest;
      Float inverse;

      TALUS_INLINE Slab(const BvhNode& node, const QueryWave& wave, int query, int axis)
          : start(wave.first[axis][query]),
            rest(wave.second[axis][query]),
            inverse(wave.inverse[axis][query]) {
        const float* const sides[] = {node.min[axis], node.max[axis]};
        const std::uint32_t backward = to_bits(float_bits(wave.inverse[axis][query])) >> 31;
        near = sides[backward];
        far = sides[backward ^ 1];
      }

      TALUS_INLINE Float time(const float* sides) const {
        return (L::load(sides) - start - rest) * inverse;
      }
    };

    Slab x;
    Slab y;
    Slab z;

    TALUS_INLINE RayTest(const BvhNode& node, const QueryWave& wave, int query)
        : x(node, wave, query, 0), y(node, wave, query, 1), z(node, wave, query, 2) {}

    TALUS_INLINE Mask meets(int slot) const {
      Float enter = 0.0F;
      Float leave = 1.0F;
      const auto clip = [&](const Slab& slab) TALUS_INLINE_LAMBDA {
        enter = max(enter, slab.time(slab.near + slot));
        leave = min(leave, slab.time(slab.far + slot));
      };
      clip(x);
      if (L::kWidth == 1 && all(enter > leave)) return false;
      clip(z);
      if (L::kWidth == 1 && all(enter > leave)) return false;
      clip(y);
      return enter <= leave;
    }
  };

  TALUS_INLINE static void append(VisitList& list, Mask chosen, Int search, Int place) {
    const typename L::Compressor compressor(chosen);
    L::store(list.searches + list.size, search);
    compressor.store(list.places + list.size, place);
    list.size += static_cast<std::size_t>(compressor.count());
  }

  template <class Test>
  static void visit_nodes(const QueryWave& wave, Visits& visits) {
    constexpr std::size_t kAhead = 6;
    const TreeSearch* const searches = visits.searches;
    const std::size_t end = visits.end;
    VisitList queue = visits.queue;
    VisitList leaves = visits.leaves;
    for (std::size_t next = visits.next; next < end; ++next) {
      if (next + kAhead < queue.size) {
        const BvhNode& soon =
            searches[queue.searches[next + kAhead]].nodes[queue.places[next + kAhead]];
        for (int axis = 0; axis < 3; ++axis) {
          TALUS_PREFETCH(soon.min[axis]);
          TALUS_PREFETCH(soon.max[axis]);
        }
      }
      const std::int32_t index = queue.searches[next];
      const std::int32_t node = queue.places[next];
      const TreeSearch search = searches[index];
      const Test test(search.nodes[node], wave, search.query);
#pragma GCC unroll 4
      for (int slot = 0; slot < BvhNode::kWidth; slot += L::kWidth) {
        const Mask met = test.meets(slot);
        if (L::kWidth <= 4 && !any(met)) continue;
        const Int number = L::index() + (node * BvhNode::kWidth + slot);
        const Mask is_inner = number < search.inner;
        append(queue, met && is_inner, index, number + 1);
        append(leaves, met && !is_inner, index, number - search.inner);
      }
    }
    visits.queue = queue;
    visits.leaves = leaves;
  }

  static constexpr BvhKernels kKernels = {.load_boxes = &load_boxes,
                                          .load_rays = &load_rays,
                                          .visit_with_boxes = &visit_nodes<BoxTest>,
                                          .visit_with_rays = &visit_nodes<RayTest>};
};

/// The rules for plain numbers.
const BvhKernels& plain_bvh_kernels();

}  // namespace talus::internal
