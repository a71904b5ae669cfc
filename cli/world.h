// What the subcommands need from a world. Each kind of terrain implements this in its own folder.
#pragma once

#include <memory>
#include <string>

#include "talus/cli/crowd.h"
#include "talus/cli/operation.h"
#include "talus/cli/options.h"
#include "talus/io/image.h"

namespace talus::cli {

class World {
 public:
  virtual ~World() = default;

  /// Size, contents and memory: an object of numbers, strings and lists of numbers.
  virtual Json info() = 0;

  virtual Image render(const PictureOptions& picture) = 0;

  /// Writes the terrain to a .talus file.
  virtual void save(const std::string& file) const = 0;

  /// What `talus query` may ask. The world must outlive them, and the crowd.
  virtual Operations operations() = 0;

  /// A new crowd; or, just once, that of the checkpoint which the world came from.
  virtual std::unique_ptr<Crowd> make_crowd(const SimulateOptions& options, Job& job) = 0;
};

/// Makes a built-in world, or reads a file by its extension. Throws `Error` if it cannot.
std::unique_ptr<World> open_world(const WorldOptions& options);

/// The world that `simulate` runs on: that of the checkpoint, if there is one to resume, with a
/// share of its bodies. Throws `Error` if the command line contradicts the checkpoint.
std::unique_ptr<World> open_world(const WorldOptions& world, const SimulateOptions& options,
                                  const internal::CrowdShare& share);

}  // namespace talus::cli
