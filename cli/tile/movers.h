// The operations on bodies, boxes and platforms. `map` must outlive them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "talus/cli/operation.h"
#include "talus/core/tile/platforms.h"
#include "talus/simd/isa.h"

namespace talus::cli {

/// The list that the last `platforms` query gave.
class Platforms {
 public:
  /// Throws `Error`, and changes nothing, if one is not valid.
  void read(const Field& list);

  std::size_t size() const { return list_.size(); }

  /// Null if there are none. Each keeps its motion from frame to frame.
  const TilePlatforms* in_frame(int frame);

 private:
  struct Moving {
    TilePlatform first;
    Vector2<double> from;
    Vector2<double> motion;
  };

  std::vector<Moving> list_;
  TilePlatforms placed_;
  int frame_ = 0;
};

using SharedPlatforms = std::shared_ptr<Platforms>;

/// The answer, with the index of the platform that was stood on, if there is one.
Json with_platform(std::int32_t platform, Json answer);

Operation platforms_operation(const SharedPlatforms& platforms);

Operation resolve_operation(const TileMap& map, const SharedPlatforms& platforms,
                            const BatchOptions& batch);
Operation step_operation(const TileMap& map, const SharedPlatforms& platforms,
                         const BatchOptions& batch);

Operation move_operation(const TileMap& map, const SharedPlatforms& platforms,
                         const BatchOptions& batch);
Operation cast_operation(const TileMap& map, const BatchOptions& batch);
Operation overlap_operation(const TileMap& map, const BatchOptions& batch);

}  // namespace talus::cli
