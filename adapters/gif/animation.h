// Pictures as a GIF that loops, through giflib. Link `//adapters/gif`, or `talus::gif`.
#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>

#include "talus/io/image.h"

struct GifFileType;

namespace talus {

/// Each call throws `Error`, naming the file and the cause, if it cannot be written.
class Animation {
 public:
  /// Creates or overwrites the file. A GIF rounds a frame's time to hundredths of a second, and has
  /// at least two.
  Animation(std::filesystem::path path, double seconds_a_frame);

  Animation(const Animation&) = delete;
  Animation& operator=(const Animation&) = delete;

  /// Frames are all of one size. Only the pixels that have changed take space.
  void add(const Image& frame);

  /// Ends the file. The destructor does too, but reports no failure.
  void finish();

 private:
  struct Close {
    void operator()(GifFileType* file) const;
  };

  void require(int result) const;

  std::filesystem::path path_;
  int hundredths_;
  std::unique_ptr<std::ofstream> stream_;
  std::unique_ptr<GifFileType, Close> file_;
  std::optional<Image> last_;
};

}  // namespace talus
