#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "talus/core/tile/bodies.h"
#include "talus/core/tile/map.h"
#include "talus/tests/soak/soak.h"
#include "talus/tests/soak/tile_room.h"

namespace talus::test {

/// Bodies that run, roll, jump and are flung: on the built-in level, in round rooms and among odd
/// tiles.
class TileSoak : public Soak {
 public:
  explicit TileSoak(const SoakOptions& options);

 protected:
  void edit_room(int room) override;
  void dig_out(int body) override;
  void steer() override;
  void step() override;
  void check_room(int room) override;
  bool is_in_solid(int body) const override;
  void place(int body) override;
  std::string describe(int body) const override;
  std::uint64_t count_wrong_cells(int room) override;
  std::size_t memory_bytes() const override { return map_.memory_bytes(); }
  void finish() override;

  CellBox2 cells_of(int room) const { return rooms_[room].cells(); }
  TileMap& map() { return map_; }
  TileBodies& bodies() { return bodies_; }

 private:
  void add_rooms();
  void choose_buttons(int body);
  /// Builds, digs, or puts back what the room started with. No `spared` cell gets full solid.
  void edit_near(int room, const Cell2& cell, const std::vector<Cell2>& spared);
  Cell2 random_cell(int room);

  TileMap map_;
  std::vector<TileRoom> rooms_;
  TileBodies bodies_;
  TileBodies before_;
  std::uint64_t rolling_steps_ = 0;
  std::uint64_t turned_steps_ = 0;
};

}  // namespace talus::test
