#include "talus/core/voxel/internal/scan/beams.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace talus::internal {
namespace {

/// In radians. WIDEST
constexpr float kWidestBundle = 0.3F;

struct Beam {
  Vec3 unit;
  std::uint32_t index;
};

Vec3 spread_of(std::span<const Beam> beams) {
  Vec3 low = beams.front().unit;
  Vec3 high = low;
  for (const Beam& beam : beams) {
    for_each_axis(TALUS_AXIS(axis) {
      low[axis] = min(low[axis], beam.unit[axis]);
      high[axis] = max(high[axis], beam.unit[axis]);
    });
  }
  return high - low;
}

/// Orders beams as the leaves of a k-d tree, so that each sheet and each bundle is compact.
void cluster(std::span<Beam> beams) {
  if (beams.size() <= kBundleBeams) return;
  const std::size_t group = beams.size() > kSheetBeams ? kSheetBeams : kBundleBeams;
  const std::size_t half = (beams.size() + group - 1) / group / 2 * group;
  const Vec3 spread = spread_of(beams);
  const float widest = largest(spread);
  float Vec3::* const axis = spread.y == widest   ? &Vec3::y
                             : spread.x == widest ? &Vec3::x
                                                  : &Vec3::z;
  std::ranges::nth_element(
      beams, beams.begin() + static_cast<std::ptrdiff_t>(half), {},
      [&](const Beam& beam) { return std::pair(beam.unit.*axis, beam.index); });
  cluster(beams.first(half));
  cluster(beams.subspan(half));
}

bool is_dense(std::span<const Beam> beams) {
  float widths = 0;
  for (std::size_t first = 0; first < beams.size(); first += kBundleBeams) {
    const auto bundle =
        beams.subspan(first, std::min<std::size_t>(kBundleBeams, beams.size() - first));
    widths += largest(spread_of(bundle)) * kBundleBeams;
  }
  return beams.size() >= kBundleBeams && widths <= kWidestBundle * to_float(beams.size());
}

Sheet sheet_of(std::span<const Beam> beams, const Array3<float>& directions, bool in_bundles) {
  Sheet sheet;
  for (std::size_t slot = 0; in_bundles && (slot < beams.size() || slot % kBundleBeams != 0);
       ++slot) {
    sheet.direction.push_back(directions[beams[std::min(slot, beams.size() - 1)].index]);
  }
  for (std::size_t slot = 0; slot < beams.size(); ++slot) sheet.slots.push_back(to_int(slot));
  std::ranges::sort(sheet.slots, {}, [&](std::int32_t slot) { return beams[slot].index; });
  for (const std::int32_t slot : sheet.slots) {
    const std::size_t beam = beams[slot].index;
    if (sheet.runs.empty() || sheet.runs.back().end != beam) sheet.runs.push_back({beam, beam});
    ++sheet.runs.back().end;
  }
  return sheet;
}

}  // namespace

std::vector<Sheet> make_sheets(const Array3<float>& directions) {
  std::vector<Beam> valid;
  std::vector<Beam> invalid;
  for (std::uint32_t index = 0; index < directions.size(); ++index) {
    const Vec3 direction = directions[index];
    const Vec3 unit = direction * (1 / sqrt(dot(direction, direction)));
    (std::isnan(direction.x) ? invalid : valid).push_back({unit, index});
  }
  cluster(valid);
  std::vector<Sheet> sheets;
  bool any_bundles = false;
  for (std::span left = valid; !left.empty();) {
    const std::span beams = left.first(std::min<std::size_t>(kSheetBeams, left.size()));
    const bool in_bundles = is_dense(beams);
    sheets.push_back(sheet_of(beams, directions, in_bundles));
    any_bundles |= in_bundles;
    left = left.subspan(beams.size());
  }
  if (!any_bundles) return {};
  if (!invalid.empty()) sheets.push_back(sheet_of(invalid, directions, false));
  return sheets;
}

Sensor::Sensor(const Beams& beams, UpAxis up, const Pose& pose) : position_(pose.position) {
  const std::optional<Rotation> rotation = Rotation::of(pose.rotation);
  if (!rotation) position_.x = std::numeric_limits<double>::quiet_NaN();
  rotation_ = rotation.value_or(Rotation());
  const auto [x, y, z] = rotation_.axes;
  if (beams.upright && up == UpAxis::kZ) rotation_.axes = {x, z, -y};
  reach_ =
      per_axis(TALUS_AXIS(axis) { return vector_cast<float>(rotation_.axes[axis] * beams.range); });
}

float range_of(HitStatus status, float t, float range) {
  if (status == HitStatus::kHit || status == HitStatus::kInside) return t * range;
  return status == HitStatus::kMiss ? std::numeric_limits<float>::infinity()
                                    : std::numeric_limits<float>::quiet_NaN();
}

}  // namespace talus::internal
