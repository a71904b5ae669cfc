// Twenty thousand bodies walk over voxel hills while explosions dig craters among them. It prints
// what each blast did, and draws the end in crowd.png.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <vector>

#include <talus/talus.h>

int main() {
  talus::VoxelTerrainCollider terrain(talus::make_hills());

  talus::VoxelBodies crowd(20'000, talus::Box{{0.3F, 0.9F, 0.3F}});
  std::vector<talus::Vec3> walk(crowd.size());
  for (std::size_t i = 0; i < crowd.size(); ++i) {
    // A sunflower's spiral spreads them evenly. Each walks in its own direction.
    const double angle = 2.39996 * i;
    const talus::Point outward = {std::cos(angle), 0, std::sin(angle)};
    crowd.position.set(i, outward * std::sqrt(i) + talus::Point{0, 100, 0});
    walk[i] = talus::vector_cast<float>(outward * 2);
  }

  const auto explode = [&](const talus::Point& centre) {
    terrain.fill_sphere(centre, 12, talus::kAir);  // The next step sees the crater.
    int thrown = 0;
    for (std::size_t i = 0; i < crowd.size(); ++i) {
      const talus::Point away = crowd.position[i] - centre;
      if (std::hypot(away.x, away.y, away.z) > 18) continue;
      crowd.velocity.set(i, talus::vector_cast<float>(away * 0.5 + talus::Point{0, 10, 0}));
      crowd.flags[i] = talus::MoveFlags::kNone;
      ++thrown;
    }
    std::printf("A blast at (%.0f, %.0f, %.0f) threw %d bodies.\n", centre.x, centre.y, centre.z,
                thrown);
  };

  const auto is_grounded = [](talus::MoveFlags flags) {
    return has(flags, talus::MoveFlags::kGrounded);
  };
  for (int frame = 0; frame < 900; ++frame) {
    if (frame >= 300 && frame < 600 && frame % 60 == 0) {
      const talus::Path shell = {.from = {(frame - 420) * 0.6, 150, 30}, .motion = {0, -150, 0}};
      if (const auto hit = talus::cast_ray(terrain, shell)) explode(hit->point);
    }
    for (std::size_t i = 0; i < crowd.size(); ++i) {
      if (is_grounded(crowd.flags[i])) crowd.velocity.set(i, walk[i]);
    }
    talus::parallel::step(terrain, crowd, {.move = {.step_height = 1.1F, .snap_distance = 1.1F}});
  }

  std::printf("%td of %zu bodies are on the ground.\n",
              std::ranges::count_if(crowd.flags, is_grounded), crowd.size());
  talus::write_png(
      "crowd.png",
      talus::render(
          terrain, talus::scene_palette(),
          {.samples = 2, .zoom = 3.5F, .bodies = crowd.position, .body_shape = crowd.shape}));
  std::printf("Drew %s\n", std::filesystem::absolute("crowd.png").c_str());
}
