#include "talus/tests/soak/crowd_soak.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "talus/core/crowd/neighbours.h"
#include "talus/core/crowd/routes.h"
#include "talus/simd/voxel/queries.h"
#include "talus/tests/support/cells.h"

namespace talus::test {
namespace {

constexpr Capsule kPerson = {.radius = 0.25F, .half_height = 0.6F};
constexpr double kToFeet = 0.85;
constexpr float kSpeed = 1.4F;
constexpr double kLength = 20;
// An edit can lift the floor by 0.4 m around a body.
constexpr StepOptions kWalking = {
    .move = {.step_height = 0.45F, .snap_distance = 0.45F, .recovery_distance = 0.5F}};
constexpr int kStepsAnEdit = 5;
constexpr int kStepsAFork = 70;
constexpr int kStepsAReplay = 200;
constexpr int kStepsReplayed = 20;

/// All that a rollback puts back, but for the voxels.
struct State {
  Random random;
  VoxelBodies people{0, kPerson};
  /// Which end each is heading for, and how many it has reached.
  std::vector<int> crossings;
  /// The top of each column, in cells: the mirror of the terrain.
  std::vector<int> tops;
};

class Hall {
 public:
  Hall(const SoakOptions& options, double voxel_size)
      : size_(voxel_size),
        width_(std::max(6.0, options.bodies * 8 / kLength)),
        floor_({{0, cells(-1), 0}, {cells(kLength), 0, cells(width_)}}),
        terrain_(VoxelOctree(), {.voxel_size = voxel_size}),
        state_{Random(options.seed), VoxelBodies(options.bodies, kPerson),
               std::vector<int>(options.bodies),
               std::vector<int>(static_cast<std::size_t>(floor_.max.x) * floor_.max.z)} {
    terrain_.fill_box({floor_.min - Cell{1, 1, 1}, floor_.max + Cell{1, cells(3), 1}}, 1);
    terrain_.fill_box({{}, floor_.max + Cell{0, cells(3), 0}}, kAir);
    for (const double x : {1.0, kLength - 1}) {
      std::vector<Point> goals;
      for (double z = 1; z < width_; ++z) goals.push_back({x, kToFeet, z});
      routes_.emplace_back(terrain_, RouteOptions{kPerson, kWalking.move.step_height}, goals);
    }
    for (int i = 0; i < options.bodies; ++i) {
      state_.people.position.set(
          i, {state_.random.real(2, kLength - 2), kToFeet, state_.random.real(1, width_ - 1)});
      state_.crossings[i] = i % 2;
    }
  }

  CrowdReport run(int steps) {
    for (int done = 0; done < steps; ++done) {
      if (done % kStepsAFork == 0) {
        terrain_ = terrain_.fork();
        ++report_.forks;
      }
      if (done % kStepsAReplay == 0) replay();
      step(done, report_);
      std::size_t& peak = 2 * done < steps ? report_.held.first_half : report_.held.second_half;
      peak = std::max(peak, terrain_.memory_bytes() + routes_[0].memory_bytes());
    }
    report_.fewest_crossings = UINT64_MAX;
    for (std::size_t i = 0; i < state_.crossings.size(); ++i) {
      const std::uint64_t crossings = state_.crossings[i] - i % 2;
      report_.crossings += crossings;
      report_.fewest_crossings = std::min(report_.fewest_crossings, crossings);
    }
    report_.pace /= static_cast<double>(report_.body_steps) * kSpeed * kWalking.dt;
    return report_;
  }

 private:
  int cells(double metres) const { return static_cast<int>(std::floor(metres / size_ + 1e-6)); }
  int& top_at(int x, int z) { return state_.tops[static_cast<std::size_t>(z) * floor_.max.x + x]; }

  void take_up(const CellBox& changed) {
    for (RouteField& routes : routes_) routes.update(terrain_, {&changed, 1});
  }

  /// Runs ahead twice from one snapshot, and goes back to it.
  void replay() {
    const VoxelSnapshot voxels = terrain_.snapshot();
    const State start = state_;
    Array3<double> ends[2];
    for (Array3<double>& end : ends) {
      CrowdReport ignored;
      for (int done = 0; done < kStepsReplayed; ++done) step(done, ignored);
      end = std::exchange(state_, start).people.position;
      take_up(terrain_.restore(*voxels));
    }
    ++report_.replays;
    report_.bad_replays +=
        ends[0].x != ends[1].x || ends[0].y != ends[1].y || ends[0].z != ends[1].z ? 1 : 0;
  }

  /// Gives a patch of the floor a new height: a dip, a kerb, or where nobody stands, a pillar.
  void edit() {
    Random& random = state_.random;
    const Point low = {random.real(2.5, kLength - 4), 0, random.real(0, width_ - 1.5)};
    const bool is_pillar = random.chance(0.02);
    const double edge = is_pillar ? 0.4 : random.real(0.5, 1.5);
    for (std::size_t i = 0; is_pillar && i < state_.people.size(); ++i) {
      const Point at = state_.people.position[i];
      if (std::hypot(at.x - low.x, at.z - low.z) < 1.2) return;
    }
    const int top = cells(is_pillar ? 2 : random.real(-0.2, 0.2));
    const CellBox patch = {{cells(low.x), floor_.min.y, cells(low.z)},
                           {cells(low.x + edge), cells(3), cells(low.z + edge)}};
    const VoxelEdit edits[] = {BoxEdit{patch, kAir},
                               BoxEdit{{patch.min, {patch.max.x, top, patch.max.z}}, 1}};
    take_up(terrain_.apply(edits));
    for (int z = patch.min.z; z < patch.max.z; ++z) {
      for (int x = patch.min.x; x < patch.max.x; ++x) top_at(x, z) = top;
    }
  }

  void step(int done, CrowdReport& report) {
    if (done % kStepsAnEdit == 0) {
      edit();
      ++report.edits;
    }
    VoxelBodies& people = state_.people;
    for (std::size_t i = 0; i < people.size(); ++i) {
      const Heading heading = routes_[state_.crossings[i] % 2].heading(people.position[i]);
      people.velocity.x[i] = kSpeed * heading.direction.x;
      people.velocity.z[i] = kSpeed * heading.direction.z;
      state_.crossings[i] += heading.distance < 0.7F ? 1 : 0;
    }
    Array3<float> carry(people.size());
    neighbours_.assign({{kPerson}, people.position});
    neighbours_.separate(people.velocity, carry);
    const VoxelBodies before = people;
    // An edit may have lifted the floor around a body, which then has to be moved out.
    std::vector<bool> was_buried;
    for (std::size_t i = 0; i < people.size(); ++i)
      was_buried.push_back(clearance(before.position[i]) < -1e-4);
    VoxelBodyBatch batch = people;
    batch.carry = carry;
    simd::step(terrain_, batch, kWalking);
    for (std::size_t i = 0; i < people.size(); ++i) {
      const Point at = people.position[i];
      const Point moved = at - before.position[i];
      const Vec3 wanted = before.velocity[i] * kWalking.dt + carry[i];
      const bool is_grounded = has(people.flags[i], MoveFlags::kGrounded);
      const bool is_inside = at.x > 0 && at.x < kLength && at.z > 0 && at.z < width_;
      ++report.body_steps;
      report.grounded += is_grounded ? 1 : 0;
      report.lost += !is_inside || clearance(at) < -1e-3 ? 1 : 0;
      report.off_its_feet +=
          (is_grounded && clearance(at) > 0.01) || people.velocity.y[i] > 0 ? 1 : 0;
      report.too_fast +=
          !was_buried[i] && std::hypot(moved.x, moved.z) > std::hypot(wanted.x, wanted.z) + 1e-3
              ? 1
              : 0;
      report.pace += state_.crossings[i] % 2 == 0 ? -moved.x : moved.x;
    }
  }

  /// From a body's lower cap to the nearest column, by the mirror. It is negative in overlap.
  double clearance(const Point& at) {
    const double centre = at.y - kPerson.half_height;
    const CellBox near = {{cells(at.x - 0.3), -1, cells(at.z - 0.3)},
                          {cells(at.x + 0.3) + 1, 0, cells(at.z + 0.3) + 1}};
    double least = 1;
    for_each_cell(intersect(near, floor_), [&](const Cell& column) {
      const auto gap = [&](double place, int cell) {
        return std::clamp(place, cell * size_, (cell + 1) * size_) - place;
      };
      least =
          std::min(least, std::hypot(gap(at.x, column.x), gap(at.z, column.z),
                                     std::max(centre - top_at(column.x, column.z) * size_, 0.0)));
    });
    return least - kPerson.radius;
  }

  double size_;
  double width_;
  CellBox floor_;
  VoxelTerrainCollider terrain_;
  State state_;
  std::vector<RouteField> routes_;
  Neighbours neighbours_;
  CrowdReport report_;
};

}  // namespace

bool CrowdReport::passed() const {
  return lost + off_its_feet + too_fast + bad_replays == 0 && grounded > body_steps / 100 * 97 &&
         pace > 0.7 && fewest_crossings > 0 && held.is_flat();
}

std::ostream& operator<<(std::ostream& out, const CrowdReport& report) {
  return out << report.body_steps << " body-steps, " << report.grounded << " on the ground; "
             << report.edits << " edits, " << report.forks << " forks, " << report.replays
             << " replays\n"
             << report.crossings << " crossings, at least " << report.fewest_crossings
             << " a body, at a pace of " << report.pace
             << "\nPeak bytes in each half: " << report.held.first_half << ", "
             << report.held.second_half << "\nFaults: " << report.lost << " lost, "
             << report.off_its_feet << " off their feet, " << report.too_fast << " too fast, "
             << report.bad_replays << " bad replays\n";
}

CrowdReport soak_crowd(const SoakOptions& options, double voxel_size) {
  return Hall(options, voxel_size).run(options.steps);
}

}  // namespace talus::test
