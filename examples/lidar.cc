// One turn of a 64-beam lidar in the yard of a house. It prints a map of
// the returns, from above: @ is the sensor, a dot is level ground and # is upright.

#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include <talus/talus.h>

int main() {
  const talus::VoxelTerrainCollider terrain(talus::make_building());
  constexpr talus::Point kSensor = {-20.5, 4.5, 22.5};
  const auto lidar = talus::ScanPattern::lidar({.columns = 2048, .highest = 0.1, .lowest = -0.7});

  std::vector<float> range(lidar.size());
  talus::Array3<float> normal(lidar.size());
  talus::Array3<std::int32_t> cell(lidar.size());
  talus::parallel::scan(terrain, lidar, talus::PoseBatch::of({kSensor}),
                        {.range = range, .normal = normal, .cell = cell});

  // A character is one voxel wide and two deep.
  std::vector<std::string> map(32, std::string(64, ' '));
  int returns = 0;
  double total_range = 0;
  for (std::size_t i = 0; i < range.size(); ++i) {
    if (std::isinf(range[i])) continue;
    ++returns;
    total_range += range[i];
    char& mark = map.at((cell.z[i] + 32) / 2).at(cell.x[i] + 32);
    if (mark != '#') mark = normal.y[i] == 0 ? '#' : '.';
  }
  map[static_cast<int>(kSensor.z + 32) / 2][static_cast<int>(kSensor.x + 32)] = '@';
  for (const std::string& row : map) std::puts(row.c_str());
  std::printf("%d of %zu rays returned, at a mean range of %.1f.\n", returns, range.size(),
              total_range / returns);
}
