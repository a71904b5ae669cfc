#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/core/tile/geometry.h"

namespace talus::internal {

/// The cells of a large map, in the chunks that `TileGrid` describes. Copies share each chunk until
/// one changes it, and may be used on different threads.
///
/// Gathers need one base address, so all their chunks are in one array, which moves as it grows.
/// Each copy holds on to the array that it last wrote to, so readers take no lock.
class SharedChunks {
 public:
  /// Every chunk starts out as the first one, which stays empty.
  SharedChunks();
  SharedChunks(const SharedChunks& other);
  SharedChunks& operator=(SharedChunks other);
  ~SharedChunks();

  /// The same cells, in an array of their own.
  SharedChunks unshared() const;

  const std::int32_t* cells() const { return cells_.get(); }
  const std::int32_t* chunks() const { return chunks_.data(); }

  /// Gives `work` the cells, of which it may change those in `box`. Unless it `fills` some, it must
  /// leave empty ones alone.
  void change(const CellBox2& box, bool fills, FunctionRef<void(std::int32_t*)> work);

  /// What is shared counts in full.
  std::size_t memory_bytes() const;

 private:
  struct Pool;

  std::shared_ptr<Pool> pool_;
  std::shared_ptr<std::int32_t[]> cells_;
  std::vector<std::int32_t> chunks_;
};

}  // namespace talus::internal
