#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/shape_limits.h"
#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/convex/convex_rules.h"
#include "talus/core/voxel/internal/world/probe_batches.h"
#include "talus/core/voxel/internal/world/streamed_items.h"
#include "talus/core/voxel/internal/world/targets_of.h"

namespace talus {
namespace internal {
namespace {

/// Some tens of microseconds of parts.
constexpr std::size_t kPartsAGrain = 512;

/// Fewer parts than this are tested with no look at the box around them.
constexpr std::size_t kPartsWorthABox = 4;

struct RobotOverlap {
  OverlapStatus status = OverlapStatus::kClear;
  std::int32_t part = -1;
};

class Robot {
 public:
  /// Throws `Error` unless the parts are sound, and each has one of so many `links`.
  [[gnu::noinline]] Robot(std::span<const RobotPart> parts, std::size_t links,
                          const VoxelScale& scale)
      : parts_(parts), links_(links) {
    for (const RobotPart& part : parts) {
      if (part.link >= links) {
        throw Error("a part is on link " + std::to_string(part.link) + ", but each robot has " +
                    std::to_string(links) + " poses");
      }
      const auto limit = to_float(kMaxShapeSize * scale.size);
      if (!(is_within(part.centre, limit) && is_within(part.half_axis, limit) && part.radius >= 0 &&
            part.radius <= limit)) {
        throw Error("a part's sizes must be from 0 to 262144 voxels, and its centre within that");
      }
    }
  }

  /// Its links have the poses from `first` on.
  [[gnu::noinline]] RobotOverlap overlap(const TerrainView& terrain, const Targets& targets,
                                         const PoseBatch& poses, std::size_t first) const {
    for (std::size_t link = 0; link < links_; ++link) {
      const auto [position, rotation] = poses[first + link];
      if (!Rotation::is_valid(rotation) ||
          !is_within(terrain.scale.position_in_voxels(position), kMaxShapeStart)) {
        return {OverlapStatus::kInvalid};
      }
    }
    PlacedConvex& shape = PlacedConvex::scratch();
    for (Range run; run.end < parts_.size();) {
      run.begin = run.end;
      while (run.end < parts_.size() && parts_[run.end].link == parts_[run.begin].link) ++run.end;
      const Pose pose = poses[first + parts_[run.begin].link];
      const Rotation turn = Rotation::of(pose.rotation).value_or(Rotation());
      if (run.end - run.begin >= kPartsWorthABox &&
          is_clear_around(terrain, targets, run, pose, turn)) {
        continue;
      }
      for (std::size_t index = run.begin; index < run.end; ++index) {
        const RobotPart& part = parts_[index];
        if (!shape.place_capsule(terrain.scale,
                                 pose.position + turn(vector_cast<double>(part.centre)),
                                 turn(vector_cast<double>(part.half_axis)), part.radius)) {
          return {OverlapStatus::kInvalid};
        }
        const OverlapStatus status = find_target(terrain, targets, shape, -kTouch);
        if (status == OverlapStatus::kOverlapping) return {status, to_int(index)};
        if (status != OverlapStatus::kClear) return {status};
      }
    }
    return {};
  }

 private:
  /// Whether a box around some parts of one link, and turned with it, is known to be clear.
  bool is_clear_around(const TerrainView& terrain, const Targets& targets, Range run,
                       const Pose& pose, const Rotation& turn) const {
    AxisFloats low = side_by_side(parts_[run.begin].centre);
    AxisFloats high = low;
    for (const RobotPart& part : parts_.subspan(run.begin, run.end - run.begin)) {
      const AxisFloats extent = abs(side_by_side(part.half_axis)) + part.radius;
      low = min(low, side_by_side(part.centre) - extent);
      high = max(high, side_by_side(part.centre) + extent);
    }
    const AxisFloats padding = (abs(low) + abs(high)) * 1e-6F + to_float(1e-3 * terrain.scale.size);
    const Point middle = turn(vector_cast<double>(apart((low + high) * 0.5F)));
    PlacedConvex& box = PlacedConvex::scratch();
    return box.place_box(terrain.scale, apart((high - low) * 0.5F + padding), 0,
                         {pose.position + middle, pose.rotation}) &&
           find_target({terrain.voxels, terrain.scale}, targets, box, 0) == OverlapStatus::kClear;
  }

  std::span<const RobotPart> parts_;
  std::size_t links_;
};

}  // namespace

void run_robots(RunRanges run, VoxelTerrainRef terrain, std::span<const RobotPart> parts,
                const PoseBatch& links, const RobotOverlapBatch& overlaps,
                const QueryOptions& options) {
  const DefaultFloatMode float_mode;
  const std::size_t count = overlaps.status.size();
  check_columns(links);
  require_shares("position", links.size(), count);
  allow_column("part", overlaps.part, count);
  if (count == 0) return;
  const std::size_t links_each = links.size() / count;
  if (links_each == 0) throw Error("each robot must have a pose");
  const TerrainView& view = view_of(terrain.get());
  const Robot robot(parts, links_each, view.scale);
  const Targets targets = targets_of(terrain.get(), options);
  // A streamed world keeps the chunks around one place for each item.
  Array3<double> bases;
  for (std::size_t item = 0; view.voxels.streamed && item < count; ++item) {
    bases.push_back(links.position[item * links_each]);
  }
  const StreamedItems items = {
      .waiting = WaitingItems(overlaps.status), .from = bases, .reach = kContactReach};
  answer_each(terrain, items, run, kPartsAGrain / (parts.size() + 1) + 1,
              [&](std::size_t item, CellBox* wanted) {
                const RobotOverlap found = robot.overlap({view.voxels, view.scale, wanted}, targets,
                                                         links, item * links_each);
                overlaps.status[item] = found.status;
                if (!overlaps.part.empty()) overlaps.part[item] = found.part;
              });
}

}  // namespace internal

std::optional<std::size_t> find_robot_overlap(VoxelTerrainRef terrain,
                                              std::span<const RobotPart> parts,
                                              const PoseBatch& links, const QueryOptions& options) {
  internal::RobotOverlap found;
  internal::run_robots(internal::in_one_range, terrain, parts, links,
                       {{&found.status, 1}, {&found.part, 1}}, options);
  if (found.status == OverlapStatus::kInvalid) {
    throw Error("a link must have a position within 5e8 voxels, and a rotation of unit length");
  }
  if (found.status == OverlapStatus::kNotLoaded) internal::throw_unanswered(terrain);
  if (found.part < 0) return std::nullopt;
  return found.part;
}

}  // namespace talus
