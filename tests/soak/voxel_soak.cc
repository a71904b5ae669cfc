#include "talus/tests/soak/voxel_soak.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>
#include <utility>

#include "talus/simd/voxel/queries.h"

namespace talus::test {
namespace {

/// A deeper overlap is in solid: a touch of 1e-5 voxel, and a fifth more for floats to round.
constexpr double kTolerance = 1.2e-5;

/// Rooms are then an odd number of cells apart, so walls fall at every place in a brick and a
/// chunk.
constexpr int kRoomGap = 3;
constexpr int kRoomsPerRow = 10;

/// A streamed world has the rooms again this far up, without bodies. Every so many steps the host
/// loads one, two, three or four quarters of those, which evicts the ground under the bodies.
constexpr Cell kUpstairs = {0, 32 * kChunkSize, 0};
constexpr int kStepsPerVisit = 40;

constexpr int kStepsPerCourse = 64;
constexpr float kStepsPerSecond = 60;

/// The run takes these in turn. Lengths are in metres.
constexpr int kStepsPerPhase = 50;
constexpr std::array<MoveOptions, 4> kPhases = {{
    {.step_height = 1, .snap_distance = 1},
    {},
    {.step_height = 1, .max_slope = 0.3F},
    {.step_height = 2.5F, .snap_distance = 3, .max_slope = 1.4F},
}};

/// In metres. Some sizes line up with the cells, where rules have their ties. A large shape is up
/// to `tallest` high.
Shape random_shape(Random& random, int kind, bool large, float tallest) {
  const auto size = [&](double most) {
    if (large) return random.integer(3, 8) * tallest / 24;
    return random.chance(0.3) ? random.integer(1, 2) / 4.0F
                              : static_cast<float>(random.real(0.02, most));
  };
  if (kind == 0) return Sphere{size(0.5)};
  if (kind == 1) return Capsule{size(0.5), size(0.7) / 2};
  return Box{{size(0.6), size(1), size(0.6)}};
}

CellBox room_at(const VoxelRoom& room, const Cell& corner) {
  return {corner, corner + room.size()};
}

/// Copies what the rooms have in `box`.
void copy_rooms(const std::vector<VoxelRoom>& rooms, const std::vector<Cell>& corners,
                const CellBox& box, std::span<Material> voxels) {
  const Cell size = box.max - box.min;
  for (std::size_t room = 0; room < rooms.size(); ++room) {
    const CellBox shared = intersect(box, room_at(rooms[room], corners[room]));
    if (shared.empty()) continue;
    for (int z = shared.min.z; z < shared.max.z; ++z) {
      for (int y = shared.min.y; y < shared.max.y; ++y) {
        const Cell from = Cell{shared.min.x, y, z} - corners[room];
        const Cell to = Cell{shared.min.x, y, z} - box.min;
        std::copy_n(&rooms[room].row(from.y, from.z)[from.x], shared.max.x - shared.min.x,
                    &voxels[(to.z * size.y + to.y) * size.x + to.x]);
      }
    }
  }
}

VoxelTerrainCollider make_terrain(const std::vector<VoxelRoom>& rooms,
                                  const std::vector<Cell>& corners, const VoxelSetting& setting) {
  const OctreeOptions voxels = {.non_solid_materials = {VoxelRoom::kWater}};
  const ColliderOptions options = {.world_size = setting.voxel_size * (1 << voxels.depth)};
  if (!setting.streamed) {
    VoxelOctree octree(voxels);
    const Cell size = rooms[0].size();
    std::vector<Material> dense(static_cast<std::size_t>(size.x) * size.y * size.z);
    for (const Cell& corner : corners) {
      copy_rooms(rooms, corners, room_at(rooms[0], corner), dense);
      octree.load_dense(room_at(rooms[0], corner), dense);
    }
    return VoxelTerrainCollider(std::move(octree), options);
  }

  // `fill` has a copy of the rooms as they are now, so the terrain has to keep the edits itself.
  const auto fill = [rooms, corners](const CellBox& chunk, std::span<Material> to) {
    copy_rooms(rooms, corners, chunk, to);
    copy_rooms(rooms, corners, {chunk.min - kUpstairs, chunk.max - kUpstairs}, to);
  };
  StreamOptions stream = {.fill = fill};
  VoxelTerrainCollider roomy(stream, voxels, options);
  for (const Cell& corner : corners) roomy.preload(room_at(rooms[0], corner));
  stream.memory_budget =
      static_cast<std::size_t>(setting.budget_share * roomy.stream_stats().loaded_bytes);
  return VoxelTerrainCollider(std::move(stream), voxels, options);
}

template <class T>
std::ostream& operator<<(std::ostream& out, const Vector3<T>& v) {
  return out << "(" << v.x << ", " << v.y << ", " << v.z << ")";
}

}  // namespace

VoxelSoak::VoxelSoak(const SoakOptions& options, const VoxelSetting& setting)
    : Soak(options),
      terrain_(VoxelOctree()),
      position_(options.bodies),
      flags_(options.bodies),
      setting_(setting),
      voxels_per_unit_(1 / setting.voxel_size),
      half_extents_(options.bodies),
      radius_(options.bodies),
      velocity_(options.bodies),
      course_(options.bodies) {
  for (int room = 0; room < room_count(); ++room) {
    rooms_.emplace_back(setting.voxel_size, 1 + room % 2, random());
    corners_.push_back(setting.origin + Cell{room % kRoomsPerRow, 0, room / kRoomsPerRow} *
                                            (rooms_[room].size().x + kRoomGap));
  }
  terrain_ = make_terrain(rooms_, corners_, setting);
  for (int body = 0; body < body_count(); ++body) add_body(body);
}

void VoxelSoak::add_body(int body) {
  // Most runs of 16 bodies are of one kind, as in a host that sorts them. The rest are mixed.
  const int run = body / 16 % 64;
  const auto tallest = static_cast<float>(rooms_[0].headroom() * setting_.voxel_size);
  const Shape shape =
      random_shape(random(), run < 4 ? random().integer(0, 3) : run % 4, run == 0, tallest);
  half_extents_.set(body, shape.half_extents);
  radius_[body] = shape.radius;
  place(body);
}

void VoxelSoak::place(int body) {
  velocity_.set(body, {});
  do {
    Point at = rooms_[room_of(body)].random_point(random());
    if (random().chance(0.3)) at = vector_cast<double>(vector_cast<int>(at * 4)) * 0.25;
    position_.set(body, to_world(room_of(body), at));
  } while (!rooms_[room_of(body)].holds(centre_of(body)) || overlap_of(body) > 0);
}

void VoxelSoak::edit_room(int room) {
  const Point near =
      random().chance(0.25) ? centre_of(random_body_in(room)) : rooms_[room].random_point(random());
  apply(room, rooms_[room].random_edit(random(), near));
}

void VoxelSoak::dig_out(int body) {
  const double radius = radius_[body] * voxels_per_unit_;
  apply(room_of(body), rooms_[room_of(body)].clearing(
                           centre_of(body), half_extents_of(body) + Point{radius, radius, radius}));
}

void VoxelSoak::apply(int room, const RoomEdit& edit) {
  rooms_[room].apply(edit);
  if (edit.ball) {
    terrain_.fill_sphere(to_world(room, edit.centre()), edit.radius() * setting_.voxel_size,
                         edit.material);
  } else {
    terrain_.fill_box({corners_[room] + edit.box.min, corners_[room] + edit.box.max},
                      edit.material);
  }
}

void VoxelSoak::choose_course(int body) {
  // Whole components give courses along walls, and exactly into corners.
  const bool whole = random().chance(0.3);
  const auto component = [&] { return whole ? random().integer(-1, 1) : random().real(-1, 1); };
  const Point way = {component(), component(), component()};
  const auto at_speed = [&](double metres_a_step) {
    return vector_cast<float>(way * (metres_a_step * kStepsPerSecond));
  };
  const int choice = random().integer(0, 199);
  if (choice < 10) {
    velocity_.set(body, at_speed(choice < 6 ? 1 : choice < 9 ? 10 : 1000));
    course_.y[body] = 1;
    return;
  }
  const double two_touches = 2e-5 * setting_.voxel_size;
  const Vec3 course = at_speed(choice < 40    ? 0
                               : choice < 50  ? two_touches
                               : choice < 196 ? 0.08
                                              : 0.7);
  course_.set(body, {course.x, 0, course.z});
  if (has(flags_[body], MoveFlags::kGrounded) && random().chance(0.15)) {
    velocity_.y[body] = static_cast<float>(random().real(5, 20));
  }
}

void VoxelSoak::visit_upstairs() {
  const int quarters = steps_done() / kStepsPerVisit % 4 + 1;
  CellBox cells;
  for (int room = 0; room * 4 < room_count() * quarters; ++room) {
    cells = join(cells, room_at(rooms_[room], corners_[room] + kUpstairs));
  }
  terrain_.preload(cells);
}

void VoxelSoak::steer() {
  if (setting_.streamed && steps_done() % kStepsPerVisit == 0) visit_upstairs();
  for (int body = steps_done() % kStepsPerCourse; body < body_count(); body += kStepsPerCourse) {
    choose_course(body);
  }
  for (int body = 0; body < body_count(); ++body) {
    if (course_.y[body] != 0) continue;
    velocity_.x[body] = course_.x[body];
    velocity_.z[body] = course_.z[body];
  }
  position_before_ = position_;
  velocity_before_ = velocity_;
}

void VoxelSoak::step() {
  const StepOptions options = {.dt = 1 / kStepsPerSecond,
                               .gravity = {0, -25, 0},
                               .move = kPhases[steps_done() / kStepsPerPhase % kPhases.size()]};
  simd::step(terrain_, {{{}, half_extents_, radius_}, position_, velocity_, flags_, {}}, options);
}

void VoxelSoak::check_room(int room) {
  for (const int body : bodies_in(room)) {
    const MoveFlags flags = flags_[body];
    const bool inside = rooms_[room].holds(centre_of(body));
    const bool stuck = has(flags, MoveFlags::kStuck);
    const double depth = inside ? overlap_of(body) : 0;
    if (!stuck) deepest_touch_ = std::max(deepest_touch_, depth);
    judge(body, {.outside = !inside,
                 .in_solid = depth > (stuck ? 0 : kTolerance),
                 .stuck = stuck,
                 .grounded = has(flags, MoveFlags::kGrounded),
                 .refused = has(flags, MoveFlags::kInvalid | MoveFlags::kNotLoaded)});
  }
}

bool VoxelSoak::is_in_solid(int body) const { return overlap_of(body) > kTolerance; }

std::string VoxelSoak::describe(int body) const {
  std::ostringstream text;
  text << std::setprecision(17) << "half extents " << half_extents_[body] << ", radius "
       << radius_[body] << ", from " << position_before_[body] << " with velocity "
       << velocity_before_[body] << " to " << position_[body];
  return text.str();
}

std::uint64_t VoxelSoak::count_wrong_cells(int room) {
  if (setting_.streamed) terrain_.preload(cells_of(room));
  std::uint64_t wrong = 0;
  for (int z = 0; z < rooms_[room].size().z; ++z) {
    for (int y = 0; y < rooms_[room].size().y; ++y) {
      Cell cell = corners_[room] + Cell{0, y, z};
      for (const Material material : rooms_[room].row(y, z)) {
        wrong += terrain_.octree().material_at(cell) != material ? 1 : 0;
        ++cell.x;
      }
    }
  }
  return wrong;
}

void VoxelSoak::finish() {
  for (const auto* column : {&position_.x, &position_.y, &position_.z}) add_to_checksum(*column);
  for (const auto* column : {&velocity_.x, &velocity_.y, &velocity_.z}) add_to_checksum(*column);
  std::ostringstream text;
  text << "deepest overlap of a body that is not stuck: " << deepest_touch_ << " voxel\n";
  report().chunks_evicted = terrain_.stream_stats().chunks_evicted;
  report().details = text.str();
}

CellBox VoxelSoak::cells_of(int room) const { return room_at(rooms_[room], corners_[room]); }

Point VoxelSoak::to_world(int room, const Point& local) const {
  return (vector_cast<double>(corners_[room]) + local) * setting_.voxel_size;
}

Point VoxelSoak::centre_of(int body) const {
  return position_[body] * voxels_per_unit_ - vector_cast<double>(corners_[room_of(body)]);
}

Point VoxelSoak::half_extents_of(int body) const {
  return vector_cast<double>(half_extents_[body]) * voxels_per_unit_;
}

double VoxelSoak::overlap_of(int body) const {
  return rooms_[room_of(body)].overlap(centre_of(body), half_extents_of(body),
                                       radius_[body] * voxels_per_unit_);
}

}  // namespace talus::test
