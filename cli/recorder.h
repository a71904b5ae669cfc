#pragma once

#include <fstream>
#include <optional>

#include "talus/adapters/gif/animation.h"
#include "talus/cli/world.h"

namespace talus::cli {

/// Writes the files of `--trajectory` and `--animation`. Its calls are collective.
class Recorder {
 public:
  /// Records the crowd as it starts.
  Recorder(World& world, const SimulateOptions& options, Job& job);

  /// Records it again if `steps` is a multiple of `--every`.
  void after(std::size_t steps);

  void finish();

 private:
  World& world_;
  const SimulateOptions& options_;
  Job& job_;
  std::ofstream trajectory_;
  std::optional<Animation> animation_;
};

}  // namespace talus::cli
