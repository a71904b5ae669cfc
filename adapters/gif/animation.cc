#include "talus/adapters/gif/animation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include <gif_lib.h>

#include "talus/io/internal/file.h"

namespace talus {
namespace {

/// The index of a pixel that has not changed.
constexpr int kUnchanged = 255;

/// A frame's colours, which are those that it has most of.
class FramePalette {
 public:
  void count(const Color& color) {
    Bin& bin = bins_[bin_of(color)];
    bin.color = color;
    ++bin.pixels;
  }

  /// Takes, time after time, the colour whose pixels are worst served so far.
  std::array<GifColorType, 256> choose() {
    std::array<GifColorType, 256> colors = {};
    for (int index = 0; index < kUnchanged && !bins_.empty(); ++index) {
      const Color taken = std::ranges::max_element(bins_, {}, [](const auto& entry) {
                            return entry.second.error * std::sqrt(entry.second.pixels);
                          })->second.color;
      colors[index] = {taken.red, taken.green, taken.blue};
      for (auto& [key, bin] : bins_) {
        const double error = std::hypot(bin.color.red - taken.red, bin.color.green - taken.green,
                                        bin.color.blue - taken.blue);
        if (error >= bin.error) continue;
        bin.error = error;
        bin.index = static_cast<GifPixelType>(index);
      }
    }
    return colors;
  }

  GifPixelType index_of(const Color& color) const { return bins_.at(bin_of(color)).index; }

 private:
  struct Bin {
    Color color;
    double pixels = 0;
    double error = 1000;
    GifPixelType index = 0;
  };

  static int bin_of(const Color& color) {
    return color.red / 4 << 12 | color.green / 4 << 6 | color.blue / 4;
  }

  std::map<int, Bin> bins_;
};

}  // namespace

void Animation::Close::operator()(GifFileType* file) const { EGifCloseFile(file, nullptr); }

Animation::Animation(std::filesystem::path path, double seconds_a_frame)
    : path_(std::move(path)),
      hundredths_(seconds_a_frame > 0.02
                      ? static_cast<int>(std::min(100 * seconds_a_frame + 0.5, 65535.0))
                      : 2),
      stream_(std::make_unique<std::ofstream>(path_, std::ios::binary)) {
  if (!*stream_) internal::throw_system_error(path_);
  // giflib's own way to open a file would let nobody else read it.
  const auto write = [](GifFileType* file, const GifByteType* bytes, int count) {
    return static_cast<std::ofstream*>(file->UserData)
                   ->write(reinterpret_cast<const char*>(bytes), count)
               ? count
               : 0;
  };
  file_.reset(EGifOpen(stream_.get(), write, nullptr));
  require(file_ ? GIF_OK : GIF_ERROR);
  EGifSetGifVersion(file_.get(), true);
}

void Animation::require(int result) const {
  if (result != GIF_OK || !stream_->flush())
    internal::throw_file_error(path_, "it could not be written");
}

void Animation::add(const Image& frame) {
  const int width = frame.width();
  const int height = frame.height();
  if (!file_ || (last_ && (last_->width() != width || last_->height() != height)))
    internal::throw_file_error(path_, "frames must be of one size, and come before the end");
  GifFileType* const file = file_.get();
  if (!last_) {
    require(EGifPutScreenDesc(file, width, height, 8, 0, nullptr));
    require(EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE));
    require(EGifPutExtensionBlock(file, 11, "NETSCAPE2.0"));
    require(EGifPutExtensionBlock(file, 3, "\1\0"));  // Loops for ever.
    require(EGifPutExtensionTrailer(file));
  }
  const auto has_changed = [&](int x, int y) {
    return !last_ || last_->at(x, y) != frame.at(x, y);
  };
  FramePalette palette;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (has_changed(x, y)) palette.count(frame.at(x, y));
    }
  }
  const std::unique_ptr<ColorMapObject, decltype(&GifFreeMapObject)> colors(
      GifMakeMapObject(256, palette.choose().data()), &GifFreeMapObject);
  const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, hundredths_, kUnchanged};
  std::array<GifByteType, 4> bytes = {};
  const auto size = static_cast<int>(EGifGCBToExtension(&control, bytes.data()));
  require(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, size, bytes.data()));
  require(EGifPutImageDesc(file, 0, 0, width, height, false, colors.get()));
  std::vector<GifPixelType> row(width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      row[x] = has_changed(x, y) ? palette.index_of(frame.at(x, y)) : kUnchanged;
    EGifPutLine(file, row.data(), width);
  }
  require(file->Error == 0 ? GIF_OK : GIF_ERROR);
  last_ = frame;
}

void Animation::finish() {
  if (file_) require(EGifCloseFile(file_.release(), nullptr));
}

}  // namespace talus
