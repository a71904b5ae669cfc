// A small level for a box of 8 by 11 pixels. The hero rides a lift to a ledge, walks off it on to a
// spring, and is thrown up to the goal. The game owns the velocity, and Talus the collisions.

#include <array>
#include <cstdio>
#include <string_view>

#include <talus/talus.h>

namespace {

constexpr talus::Material kRock = 1;
constexpr talus::Material kSpring = 2;
constexpr talus::Material kGoal = 3;
constexpr talus::Material kLift = 4;
constexpr std::array kFootings = {"in the air", "on rock", "on the spring", "at the goal",
                                  "on the lift"};

/// Each letter is 8 pixels: rock, a spring, and a goal that can be jumped through from below.
constexpr std::array<std::string_view, 9> kPlan = {
    "                       #", "                GGGGGGG#", "                       #",
    "                       #", "        ######         #", "        #              #",
    "        #              #", "        #              #", "#####   #######SSSSSS###",
};

talus::TileMap build_level() {
  talus::TileMap level;
  for (int y = 0; y < std::ssize(kPlan); ++y) {
    for (int x = 0; x < std::ssize(kPlan[y]); ++x) {
      const char letter = kPlan[y][x];
      if (letter == ' ') continue;
      // A cell is 16 pixels, so four of these join in each.
      talus::Tile block = {
          .solidity = letter == 'G' ? talus::Solidity::kTopOnly : talus::Solidity::kFull,
          .material = letter == 'G'   ? kGoal
                      : letter == 'S' ? kSpring
                                      : kRock,
          .joins = true};
      for (int row = 0; row < 8; ++row) block.rows[y % 2 * 8 + row] = 0xFF << x % 2 * 8;
      level.set({x / 2, y / 2}, block);
    }
  }
  return level;
}

}  // namespace

int main() {
  const talus::TileMap level = build_level();
  talus::TilePlatform lift = {.half = {12, 2}, .from = {52, 66}, .material = kLift};
  talus::TilePlatforms platforms;
  talus::TileBox hero = {.half = {4, 5.5F}, .from = {12, 40}};
  talus::TileBoxMove last;

  for (int frame = 0; frame < 600 && last.ground_material != kGoal; ++frame) {
    // The lift rises under the hero, who waits in the middle of it.
    const bool riding = last.platform == 0 && hero.from.x >= lift.to.x && lift.to.y > 34;
    lift.from = lift.to;
    if (riding) lift.to.y -= 0.5F;
    platforms.assign({&lift, 1});

    // A game would read its controller here. The motion is the velocity, in pixels a frame.
    hero.motion.x = riding ? 0 : 1;
    if (has(last.flags, talus::MoveFlags::kGrounded | talus::MoveFlags::kCeiling))
      hero.motion.y = 0;
    hero.motion.y = last.ground_material == kSpring ? -6 : hero.motion.y + 0.25F;

    const talus::TileBoxMove move = talus::move_box(
        level, hero, {.step_height = 2, .snap_distance = 2, .platforms = &platforms});
    hero.from = move.position;
    if (move.ground_material != last.ground_material) {
      std::printf("Frame %3d, at (%3.0f, %4.1f): %s\n", frame, hero.from.x, hero.from.y,
                  kFootings[move.ground_material]);
    }
    last = move;
  }
}
