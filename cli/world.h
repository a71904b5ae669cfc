// What the subcommands need from a world. Each kind of terrain implements this in its own folder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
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
  virtual std::size_t size() const = 0;
  /// Counting those before it was resumed.
  virtual std::uint64_t steps_taken() const = 0;
  virtual std::uint64_t checksum() const = 0;
  virtual std::size_t count_inside_solid() const = 0;

  /// The bodies' centres, as a column for each axis.
  virtual std::vector<std::vector<double>> centres() const = 0;

  /// The terrain as it is now, with the bodies.
  virtual Image render(const PictureOptions& picture) const = 0;

  /// Writes a checkpoint.
  virtual void save(const std::string& file) const = 0;
};

class World {
 public:
  virtual ~World() = default;

  /// Size, contents and memory: an object of numbers, strings and lists of numbers.
  virtual Json info() const = 0;

  virtual Image render(const PictureOptions& picture) const = 0;

  /// Writes the terrain to a .talus file.
  virtual void save(const std::string& file) const = 0;

  /// What `talus query` may ask. The world must outlive them, and the crowd.
  virtual Operations operations() = 0;

  /// A new crowd; or, just once, that of the checkpoint which the world came from.
  virtual std::unique_ptr<Crowd> make_crowd(const SimulateOptions& options) = 0;
};

/// Makes a built-in world, or reads a file by its extension. Throws `Error` if it cannot.
std::unique_ptr<World> open_world(const WorldOptions& options);

/// The world that `simulate` runs on: that of the checkpoint, if there is one to resume. Throws
/// `Error` if the command line contradicts the checkpoint.
std::unique_ptr<World> open_world(const WorldOptions& world, const SimulateOptions& options);

}  // namespace talus::cli
