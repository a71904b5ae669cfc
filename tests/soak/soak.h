// A long run under constant edits, whatever the terrain.
//
// The bodies live in sealed rooms whose walls no edit touches, so one outside its room has gone
// through solid. Each room mirrors its edits in plain arrays, and every body is checked against
// that mirror after every step.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "talus/tests/soak/report.h"
#include "talus/tests/support/random.h"

namespace talus::test {

struct SoakOptions {
  int bodies = 100'000;
  int steps = 20'000;
  int seed = 1;
};

class Soak {
 public:
  Soak(const Soak&) = delete;
  Soak& operator=(const Soak&) = delete;
  virtual ~Soak() = default;

  /// Call it once.
  SoakReport run();

 protected:
  /// What the mirror says of a body, and then what the library does.
  struct Sighting {
    bool outside = false;
    bool in_solid = false;
    bool stuck = false;
    bool grounded = false;
    bool refused = false;
  };

  explicit Soak(const SoakOptions& options);

  /// Changes the terrain and the mirror of a room, at random or around one of its bodies.
  virtual void edit_room(int room) = 0;
  virtual void dig_out(int body) = 0;
  /// Gives the bodies their controls, and keeps a copy of them as they are before the step.
  virtual void steer() = 0;
  virtual void step() = 0;
  /// Hands `judge` each body of a room.
  virtual void check_room(int room) = 0;
  virtual bool is_in_solid(int body) const = 0;
  /// Puts a body at rest, anywhere in its room that is free.
  virtual void place(int body) = 0;
  /// A body before and after the step.
  virtual std::string describe(int body) const = 0;
  virtual std::uint64_t count_wrong_cells(int room) = 0;
  virtual std::size_t memory_bytes() const = 0;
  /// Fills in the report's details and checksum.
  virtual void finish() = 0;

  void judge(int body, const Sighting& seen) {
    report_.grounded_steps += seen.grounded ? 1 : 0;
    if (seen.outside || seen.in_solid || seen.stuck || seen.refused || buried_[body] != 0) {
      judge_unusual(body, seen);
    }
  }

  template <class T>
  void add_to_checksum(const std::vector<T>& column) {
    for (const std::byte byte : std::as_bytes(std::span(column))) {
      report_.checksum = (report_.checksum ^ static_cast<std::uint64_t>(byte)) * 0x100000001B3;
    }
  }

  int body_count() const { return options_.bodies; }
  int room_count() const { return room_of(body_count() - 1) + 1; }
  static int room_of(int body) { return body / kBodiesPerRoom; }
  auto bodies_in(int room) const {
    return std::views::iota(room * kBodiesPerRoom,
                            std::min((room + 1) * kBodiesPerRoom, body_count()));
  }
  int random_body_in(int room) {
    return random_.integer(bodies_in(room).front(), bodies_in(room).back());
  }

  Random& random() { return random_; }
  SoakReport& report() { return report_; }
  int steps_done() const { return steps_done_; }

 private:
  static constexpr int kBodiesPerRoom = 1024;

  void edit();
  void judge_unusual(int body, const Sighting& seen);
  void measure_memory();

  Random random_;
  SoakOptions options_;
  SoakReport report_;
  int steps_done_ = 0;
  /// Whether each body is in solid, by the mirror.
  std::vector<std::uint8_t> buried_;
  /// Those that the last step reported.
  std::vector<int> stuck_;
};

}  // namespace talus::test
