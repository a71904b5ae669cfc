// One turn of a 64-beam lidar in the yard of a house, as a single batch of rays. It prints a map of
// the returns, from above: @ is the sensor, a dot is level ground and # is upright.

#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>
#include <vector>

#include <talus/talus.h>

int main() {
  const talus::VoxelTerrainCollider terrain(talus::make_building());
  constexpr talus::Point kSensor = {-20.5, 4.5, 22.5};
  constexpr int kBeams = 64;
  constexpr int kBearings = 2048;
  constexpr double kRange = 100;

  talus::Array3<double> from;
  talus::Array3<float> motion;
  for (int beam = 0; beam < kBeams; ++beam) {
    const double pitch = 0.1 - 0.8 * beam / kBeams;
    for (int bearing = 0; bearing < kBearings; ++bearing) {
      const double yaw = 2 * std::numbers::pi * bearing / kBearings;
      const talus::Point direction = {std::cos(pitch) * std::cos(yaw), std::sin(pitch),
                                      std::cos(pitch) * std::sin(yaw)};
      from.push_back(kSensor);
      motion.push_back(talus::vector_cast<float>(direction * kRange));
    }
  }

  talus::Hits hits(from.size());
  talus::parallel::cast_rays(terrain, {from, motion}, hits);

  // A character is one voxel wide and two deep.
  std::vector<std::string> map(32, std::string(64, ' '));
  int returns = 0;
  double total_range = 0;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const std::optional<talus::Hit> hit = hits[i];
    if (!hit) continue;
    ++returns;
    total_range += hit->t * kRange;
    char& mark = map.at((hit->cell.z + 32) / 2).at(hit->cell.x + 32);
    if (mark != '#') mark = hit->normal.y == 0 ? '#' : '.';
  }
  map[static_cast<int>(kSensor.z + 32) / 2][static_cast<int>(kSensor.x + 32)] = '@';
  for (const std::string& row : map) std::puts(row.c_str());
  std::printf("%d of %zu rays returned, at a mean range of %.1f.\n", returns, hits.size(),
              total_range / returns);
}
