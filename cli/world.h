// What the subcommands need from a world. Each kind of terrain implements this in its own folder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "talus/cli/operation.h"
#include "talus/cli/options.h"
#include "talus/io/image.h"

namespace talus::cli {

/// The bodies of `talus simulate`.
class Crowd {
 public:
  virtual ~Crowd() = default;

  virtual void step() = 0;
  virtual std::uint64_t checksum() const = 0;
  virtual std::size_t count_inside_solid() const = 0;

  /// The bodies' centres, as a column for each axis.
  virtual std::vector<std::vector<double>> centres() const = 0;

  /// The terrain as it is now, with the bodies.
  virtual Image render(const PictureOptions& picture) const = 0;
};

class World {
 public:
  virtual ~World() = default;

  /// Size, contents and memory: an object of numbers, strings and lists of numbers.
  virtual Json info() const = 0;

  virtual Image render(const PictureOptions& picture) const = 0;

  /// What `talus query` may ask. The world must outlive them, and the crowd.
  virtual Operations operations() = 0;
  virtual std::unique_ptr<Crowd> make_crowd(const SimulateOptions& options) = 0;
};

/// Makes a built-in world, or reads a file by its extension. Throws `Error` if it cannot.
std::unique_ptr<World> open_world(const WorldOptions& options);

}  // namespace talus::cli
