// A platformer's frame loop. The hero holds right: down a hill, and around a loop on the speed that
// it gives. Then it jumps. Each change of footing is printed.

#include <array>
#include <cstdio>
#include <string_view>

#include <talus/talus.h>

int main() {
  const talus::TileMap level = talus::make_loops();
  talus::PhysicsState hero = {.x = 150, .y = 200};

  constexpr std::array kSurfaces = {"on the floor", "on a wall to the right", "on the ceiling",
                                    "on a wall to the left"};
  std::string_view last_footing;
  for (int frame = 0; frame < 600 && hero.x < 1700; ++frame) {
    // A game would read its controller here.
    talus::Buttons buttons = talus::Buttons::kRight;
    if (hero.x > 1300) buttons = buttons | talus::Buttons::kJump;

    talus::step(level, hero, buttons);

    // And draw the hero here, turned by talus::byte_angle_to_rad(hero.angle).
    const char* footing = hero.on_ground ? kSurfaces[talus::get_quadrant(hero.angle)]
                          : hero.jumping ? "jumping"
                                         : "falling";
    if (footing == last_footing) continue;
    last_footing = footing;
    std::printf("Frame %3d, at (%4.0f, %3.0f): %s\n", frame, hero.x, hero.y, footing);
  }
}
