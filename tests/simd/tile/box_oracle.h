// The box mover's rules, one pixel at a time and in exact arithmetic, for boxes whose numbers are
// all quarters.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "talus/core/tile/boxes.h"
#include "talus/tests/support/tile_pixels.h"

namespace talus::test {

class BoxOracle {
 public:
  BoxOracle(const PixelLevel& level, const TileBox& box)
      : level_(level),
        drop_(box.drop),
        x_{box.from.x, box.motion.x, box.half.x},
        y_{box.from.y, box.motion.y, box.half.y} {}

  bool buried() const { return level_.any_full(pixels()); }

  /// The first impact's time, and the axis that it is on.
  std::optional<std::pair<double, bool>> cast() {
    const std::optional<bool> along_x = run_to_obstacle();
    return along_x ? std::optional(std::pair(share_ / length_, *along_x)) : std::nullopt;
  }

  /// Steps must be no higher than the box.
  TileBoxMove move(int step_height, int snap_distance) {
    TileBoxMove move;
    const bool walks = y_.motion >= 0 && on_whole_row() && floor_in(pixels().max.y) != kAir;
    if (walks) y_.motion = 0;
    steps_ = walks ? step_height : 0;
    while (const std::optional<bool> along_x = run_to_obstacle()) {
      Axis& axis = *along_x ? x_ : y_;
      if (*along_x) move.wall_material = wall_in(x_.next());
      if (*along_x) move.flags = move.flags | MoveFlags::kWall;
      if (!*along_x && y_.motion < 0) move.flags = move.flags | MoveFlags::kCeiling;
      axis = {axis.motion > 0 ? axis.high - axis.half : axis.low + axis.half, 0, axis.half};
    }
    x_ = {x_.start + x_.motion, 0, x_.half};
    y_ = {y_.start + y_.motion, 0, y_.half};
    const double soles = y_.start + y_.half;
    for (int row = y_.high; row <= soles + (walks ? snap_distance : 0); ++row) {
      move.ground_material = floor_in(row);
      if (move.ground_material == kAir) continue;
      y_.start = row - y_.half;
      move.flags = move.flags | MoveFlags::kGrounded;
      break;
    }
    move.position = {static_cast<float>(x_.start), static_cast<float>(y_.start)};
    return move;
  }

 private:
  struct Axis {
    double start;
    double motion;
    double half;
    /// The lines covered, up to and not including `high`.
    int low = static_cast<int>(std::floor(start - half));
    int high = static_cast<int>(std::ceil(start + half));

    int next() const { return motion > 0 ? high : low - 1; }
    /// How far it goes before it enters the next line, and before it leaves its last.
    double to_enter() const { return motion > 0 ? high - start - half : start - half - low; }
    double to_leave() const {
      return motion > 0 ? low + 1 - start + half : start + half - high + 1;
    }
    void enter() { motion > 0 ? ++high : --low; }
    void leave() { motion > 0 ? ++low : --high; }
  };

  CellBox2 pixels() const { return {{x_.low, y_.low}, {x_.high, y_.high}}; }
  bool on_whole_row() const { return y_.start + y_.half == y_.high; }

  bool is_wall(int x, int y) const {
    return level_.is(x, y, Solidity::kFull) || level_.is(x, y, Solidity::kLrbOnly);
  }
  bool is_floor(int x, int y) const {
    return level_.is(x, y, Solidity::kFull) || (!drop_ && level_.is(x, y, Solidity::kTopOnly) &&
                                                !level_.is(x, y - 1, Solidity::kTopOnly));
  }
  bool any_wall(const CellBox2& box) const {
    for (int y = box.min.y; y < box.max.y; ++y) {
      for (int x = box.min.x; x < box.max.x; ++x) {
        if (is_wall(x, y)) return true;
      }
    }
    return false;
  }

  /// The material of the leftmost floor pixel, or of the highest wall pixel.
  Material floor_in(int row) const {
    for (int x = x_.low; x < x_.high; ++x) {
      if (is_floor(x, row)) return level_.at(x, row).material;
    }
    return kAir;
  }
  Material wall_in(int column) const {
    for (int y = y_.low; y < y_.high; ++y) {
      if (is_wall(column, y)) return level_.at(column, y).material;
    }
    return kAir;
  }

  /// On to the highest wall pixel ahead, or with none, the highest one-way floor within a step.
  void try_step() {
    const int column = x_.next();
    const bool wall = wall_in(column) != kAir;
    for (int row = wall ? y_.low : y_.high - steps_; row < y_.high; ++row) {
      if (wall ? !is_wall(column, row) : !is_floor(column, row)) continue;
      const Axis lifted = {row - y_.half, 0, y_.half};
      const CellBox2 room = {{std::min(x_.low, column), lifted.low},
                             {std::max(x_.high, column + 1), y_.low}};
      if (y_.high - row <= steps_ && is_floor(column, row) && !any_wall(room)) y_ = lifted;
      return;
    }
  }

  /// Lines are left before others are entered, and x enters before y. Returns the axis that is
  /// blocked, or nothing at the path's end.
  std::optional<bool> run_to_obstacle() {
    for (;;) {
      int event = -1;
      share_ = length_ = 1;
      for (int each = 0; each < 4; ++each) {
        const Axis& axis = each % 2 == 0 ? x_ : y_;
        const double distance = each < 2 ? axis.to_leave() : axis.to_enter();
        if (axis.motion == 0 || distance * length_ >= share_ * std::abs(axis.motion)) continue;
        event = each;
        share_ = distance;
        length_ = std::abs(axis.motion);
      }
      if (event < 0) return std::nullopt;
      Axis& axis = event % 2 == 0 ? x_ : y_;
      if (event < 2) {
        axis.leave();
        continue;
      }
      if (event == 2 && steps_ > 0) try_step();
      const int line = axis.next();
      const bool blocked = event == 2      ? wall_in(line) != kAir
                           : y_.motion > 0 ? floor_in(line) != kAir
                                           : any_wall({{x_.low, line}, {x_.high, line + 1}});
      if (blocked) return event == 2;
      axis.enter();
    }
  }

  const PixelLevel& level_;
  bool drop_;
  Axis x_;
  Axis y_;
  int steps_ = 0;
  /// The time of the last event, as a fraction.
  double share_ = 0;
  double length_ = 1;
};

}  // namespace talus::test
