// What the subcommands need from a world. Each kind of terrain implements this in its own folder.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "talus/cli/csv.h"
#include "talus/cli/operation.h"
#include "talus/cli/options.h"
#include "talus/io/image.h"
#include "talus/simulation/job_crowd.h"

namespace talus::cli {

/// A picture needs its bodies on one rank, so `talus-mpi` draws no more than this.
inline constexpr std::size_t kMaxGatheredBodies = std::size_t{1} << 20;

class World {
 public:
  virtual ~World() = default;

  /// Size, contents and memory: an object of numbers, strings and lists of numbers.
  virtual Json info() = 0;

  virtual Image render(const PictureOptions& picture) = 0;

  /// Writes the terrain to a .talus file.
  virtual void save(const std::string& file) const = 0;

  /// What `talus query` may ask. The world must outlive them.
  virtual Operations operations() = 0;

  // The rest is for `simulate`, and collective: every process of the job makes each call.

  /// Spawns a crowd, or resumes that of the checkpoint which the world came from. The world owns
  /// it. Called once, before the others.
  virtual internal::Crowd& start_crowd(const SimulateOptions& options, Job& job) = 0;

  /// Called after each step if there is to be a picture, which may show where bodies have been.
  virtual void record_trails(std::size_t /*steps_left*/) {}

  /// Gives the root a CSV file of the bodies' centres.
  virtual void print_centres(Printer print) = 0;

  /// Gives it rows of the step, the id and the centre; with `header`, their names first.
  virtual void print_trajectory(Printer print, bool header) = 0;

  /// Gives the root a picture of the terrain as it is now, with the bodies.
  virtual std::optional<Image> draw_crowd(const PictureOptions& picture, Job& job) = 0;

  virtual void save_checkpoint(const std::string& file) = 0;
};

/// Makes a built-in world, or reads a file by its extension. Throws `Error` if it cannot.
std::unique_ptr<World> open_world(const WorldOptions& options);

/// The world that `simulate` runs on: that of the checkpoint, if there is one to resume, with a
/// shard of its bodies. Throws `Error` if the command line contradicts the checkpoint.
std::unique_ptr<World> open_world(const WorldOptions& world, const SimulateOptions& options,
                                  const internal::Shard& shard);

}  // namespace talus::cli
