#include "talus/tests/soak/tile_soak.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

#include "talus/scenes/tile/worlds.h"
#include "talus/simd/tile/queries.h"
#include "talus/tests/support/tile_levels.h"

namespace talus::test {
namespace {

constexpr std::array kWallThicknesses = {1, 16, 3, 8, 1};

/// A buried body takes any way out that its sensors see, which may be the far side of a thin wall.
/// So within this many cells of one, edits crowd bodies but do not cover their centres.
constexpr int kCellsWithoutBurial = 3;

/// Enough that the rooms start as worn as they will stay.
constexpr int kFirstEditsPerCell = 2;

constexpr int kStepsPerChoice = 16;

CellBox2 reach_of_edit(const Cell2& cell) { return grown({cell, cell}, 3); }

}  // namespace

TileSoak::TileSoak(const SoakOptions& options)
    : Soak(options), bodies_(options.bodies), before_(0) {
  add_rooms();
  for (int body = 0; body < body_count(); ++body) place(body);
}

// The rooms are stacked, so that one switch line serves them all.
void TileSoak::add_rooms() {
  const TileMap loops = make_loops();
  const Cell2 first = {-7, -13 * room_count()};
  Cell2 corner = first;
  for (int room = 0; room < room_count(); ++room) {
    const int wall = kWallThicknesses[room % kWallThicknesses.size()];
    if (room % 16 == 2) {
      const CellBox2 cells = {{0, 0}, loops.tile_bounds().max};
      rooms_.emplace_back(map_, loops, cells, corner, wall);
      for (SwitchLine line : loops.switch_lines()) {
        for (Vec2* end : {&line.from, &line.to}) {
          *end = {end->x + corner.x * kTileSize, end->y + corner.y * kTileSize};
        }
        map_.add_switch_line(line);
      }
    } else if (room % 2 == 1) {
      const TileMap round = round_room(random().integer(48, 128));
      rooms_.emplace_back(map_, round, grown(round.tile_bounds(), -2), corner, wall);
    } else {
      rooms_.emplace_back(map_, random_level(random()), kRandomLevelCells, corner, wall);
    }
    const CellBox2 cells = rooms_.back().cells();
    for (int edit = 0; edit < cells.width() * cells.height() * kFirstEditsPerCell; ++edit) {
      edit_near(room, random_cell(room), {});
    }
    corner.y = cells.max.y + 3;
  }
  map_.add_switch_line({{0, static_cast<float>(first.y * kTileSize)},
                        {0, static_cast<float>(corner.y * kTileSize)}});
}

void TileSoak::place(int body) {
  do {
    const Cell2 cell = random_cell(room_of(body));
    bodies_.set(body, {.x = static_cast<float>(cell.x * kTileSize + random().integer(0, 15)),
                       .y = static_cast<float>(cell.y * kTileSize + random().integer(0, 15)),
                       .layer = static_cast<std::uint8_t>(random().integer(0, 1))});
  } while (is_in_solid(body));
}

Cell2 TileSoak::random_cell(int room) {
  const auto& [low, high] = rooms_[room].cells();
  return {random().integer(low.x, high.x - 1), random().integer(low.y, high.y - 1)};
}

void TileSoak::edit_room(int room) {
  const Cell2 cell =
      random().chance(0.25) ? cell_at(bodies_.position[random_body_in(room)]) : random_cell(room);
  const CellBox2 middle = grown(rooms_[room].cells(), -kCellsWithoutBurial);
  std::vector<Cell2> spared;
  for (const int body : bodies_in(room)) {
    const Cell2 at = cell_at(bodies_.position[body]);
    if (reach_of_edit(cell).contains(at) && !middle.contains(at)) spared.push_back(at);
  }
  edit_near(room, cell, spared);
}

void TileSoak::edit_near(int room, const Cell2& cell, const std::vector<Cell2>& spared) {
  const auto put = [&](const Cell2& at, const Tile& tile, Layers layers) {
    const bool buries = !tile.empty() && tile.solidity == Solidity::kFull;
    if (buries && std::ranges::find(spared, at) != spared.end()) return;
    rooms_[room].set(map_, at, tile, layers);
  };
  const CellBox2 cells = intersect(reach_of_edit(cell), rooms_[room].cells());
  if (random().chance(0.4)) {
    for_each_cell(cells, [&](const Cell2& each) {
      for (int layer = 0; layer < kTileLayerCount; ++layer) {
        put(each, rooms_[room].planned(each, layer), only_layer(layer));
      }
    });
    return;
  }
  const CellBox2 box = {cell, {cell.x + random().integer(1, 3), cell.y + random().integer(1, 2)}};
  const Tile tile = random().chance(0.6) ? random_tile(random()) : Tile{};
  const Layers layers = random().chance(0.8) ? Layers::kAll : only_layer(random().integer(0, 1));
  for_each_cell(intersect(box, cells), [&](const Cell2& each) { put(each, tile, layers); });
}

void TileSoak::dig_out(int body) {
  rooms_[room_of(body)].set(map_, cell_at(bodies_.position[body]), {}, Layers::kAll);
}

void TileSoak::choose_buttons(int body) {
  Buttons buttons = bodies_.buttons[body];
  const int choice = random().integer(0, 999);
  if (choice < 150) {
    buttons = static_cast<Buttons>(random().integer(0, 15));
  } else if (choice < 450) {
    buttons = has(buttons, Buttons::kLeft) ? Buttons::kLeft : Buttons::kRight;
  } else if (choice < 500) {
    bodies_.ground_speed[body] = static_cast<float>(random().real(-16, 16));
  } else if (choice < 511) {
    const double speed = choice < 510 ? 30 : 1000;
    PhysicsState flung = bodies_[body];
    flung.on_ground = false;
    flung.x_vel = static_cast<float>(random().real(-speed, speed));
    flung.y_vel = static_cast<float>(random().real(-speed, speed));
    bodies_.set(body, flung);
  }
  bodies_.buttons[body] = buttons;
}

void TileSoak::steer() {
  for (int body = steps_done() % kStepsPerChoice; body < body_count(); body += kStepsPerChoice) {
    choose_buttons(body);
  }
  before_ = bodies_;
}

void TileSoak::step() { simd::step(map_, bodies_); }

void TileSoak::check_room(int room) {
  for (const int body : bodies_in(room)) {
    const TileEvents events = bodies_.events[body];
    const bool inside = rooms_[room].holds(bodies_.position[body]);
    const ByteAngle angle = bodies_.angle[body];
    rolling_steps_ += has(bodies_.stance[body], Stance::kRolling) ? 1 : 0;
    turned_steps_ += angle > 32 && angle < 224 ? 1 : 0;
    const bool in_solid = inside && TileSoak::is_in_solid(body);
    const bool grounded = has(bodies_.stance[body], Stance::kOnGround);
    // An edit may also wedge a body in the air, around its centre.
    judge(body, {.outside = !inside,
                 .in_solid = in_solid,
                 .stuck = has(events, TileEvents::kStuck) && (in_solid || grounded),
                 .grounded = grounded,
                 .refused = has(events, TileEvents::kInvalid)});
  }
}

bool TileSoak::is_in_solid(int body) const {
  return rooms_[room_of(body)].is_solid(bodies_.position[body], bodies_.layer[body]);
}

std::string TileSoak::describe(int body) const {
  std::ostringstream text;
  text << std::setprecision(9) << "buttons " << static_cast<int>(bodies_.buttons[body]) << ", was ";
  PrintTo(before_[body], &text);
  text << "; is ";
  PrintTo(bodies_[body], &text);
  return text.str();
}

std::uint64_t TileSoak::count_wrong_cells(int room) { return rooms_[room].count_wrong_cells(map_); }

void TileSoak::finish() {
  for (const auto* column : {&bodies_.position.x, &bodies_.position.y, &bodies_.velocity.x,
                             &bodies_.velocity.y, &bodies_.ground_speed}) {
    add_to_checksum(*column);
  }
  report().details = "body-steps curled up: " + std::to_string(rolling_steps_) +
                     "\nbody-steps on walls and ceilings: " + std::to_string(turned_steps_) + "\n";
}

}  // namespace talus::test
