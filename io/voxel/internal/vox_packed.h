// Teardown's compressed models: a zlib stream with a colour index for each cell.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "talus/io/internal/budget.h"
#include "talus/io/voxel/internal/vox_chunks.h"

namespace talus::internal {

class VoxUnpacker {
 public:
  /// The voxels that it unpacks are kept in `store`.
  explicit VoxUnpacker(std::deque<std::string>& store) : store_(store) {}

  /// The parts of a model that hold a voxel. Throws `Error` if the stream is broken, or if the
  /// models so far pass a limit.
  std::vector<VoxModel> unpack(const Cell& size, std::string_view stream);

 private:
  std::deque<std::string>& store_;
  Budget cells_{"the compressed models span", work_limit(30), "cells"};
  Budget voxels_{"the compressed models have", work_limit(27), "voxels"};
};

}  // namespace talus::internal
