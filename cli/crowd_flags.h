// The flags that describe a crowd: they set up a new one, and must agree with one that is resumed.
#pragma once

#include <format>
#include <optional>
#include <string>
#include <string_view>

#include "talus/cli/options.h"
#include "talus/io/internal/file.h"

namespace talus::cli {

template <class CrowdOptions>
CrowdOptions crowd_options(const SimulateOptions& flags) {
  CrowdOptions options;
  options.bodies = flags.bodies.value_or(options.bodies);
  options.seed = flags.seed.value_or(options.seed);
  options.craters = flags.craters.value_or(options.craters);
  return options;
}

/// What a checkpoint calls its world: WORLD without its folders, and the flags that shape it.
std::string label_of(const WorldOptions& world);

/// Throws `Error`, naming the file, if the flag is given and differs from what was saved.
template <class T>
void require_flag(const std::string& file, std::string_view flag, const std::optional<T>& given,
                  const T& saved, std::string_view action = "resume") {
  if (!given || *given == saved) return;
  internal::throw_file_error(
      file, std::format("it was saved with {0} {1}, not {2}; leave {0} out to {3} it", flag, saved,
                        *given, action));
}

/// The same for WORLD, which may also be the checkpoint itself.
void require_world(const std::string& checkpoint, const WorldOptions& world,
                   const std::string& label);

/// The same for all the flags that voxel and tile crowds have in common.
template <class CrowdOptions>
void require_agreement(const WorldOptions& world, const SimulateOptions& flags,
                       const std::string& label, const CrowdOptions& saved) {
  require_world(flags.resume, world, label);
  require_flag(flags.resume, "--bodies", flags.bodies, saved.bodies);
  require_flag(flags.resume, "--seed", flags.seed, saved.seed);
  require_flag(flags.resume, "--craters", flags.craters, saved.craters);
}

}  // namespace talus::cli
