#include "talus/io/tile/internal/rgba_image.h"

#include <algorithm>
#include <string>
#include <string_view>

#include <png.h>

#include "talus/io/internal/file.h"

namespace talus::internal {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 29;

/// Drops the chunks of compressed text and colour profiles. libpng would unpack and keep up to a
/// thousand of them, of 8 MB each. It would also apply a gamma, unless that is dropped too.
void drop_notes(std::string& bytes, Colors colors) {
  constexpr std::size_t kSignatureBytes = 8;
  constexpr std::size_t kFrameBytes = 12;
  std::size_t kept = std::min(kSignatureBytes, bytes.size());
  for (std::size_t at = kept, size = 0; at < bytes.size(); at += size) {
    const std::string_view rest = std::string_view(bytes).substr(at);
    size = rest.size();
    if (size >= kFrameBytes) {
      const auto* length = reinterpret_cast<png_const_bytep>(rest.data());
      size = std::min(size, kFrameBytes + png_get_uint_32(length));
      const std::string_view kind = rest.substr(4, 4);
      if (kind == "zTXt" || kind == "iTXt" || kind == "iCCP") continue;
      if (kind == "gAMA" && colors == Colors::kAsStored) continue;
    }
    if (kept != at) std::copy_n(rest.begin(), size, &bytes[kept]);
    kept += size;
  }
  bytes.resize(kept);
}

/// A PNG whose header has been read, and found within the limits.
class PngFile {
 public:
  PngFile(const std::filesystem::path& path, Colors colors)
      : path_(path), bytes_(read_file(path, kMaxFileBytes)) {
    drop_notes(bytes_, colors);
    require(png_image_begin_read_from_memory(&png_, bytes_.data(), bytes_.size()));
    if (std::max(png_.width, png_.height) > RgbaImage::kMaxEdge ||
        std::size_t{png_.width} * png_.height > RgbaImage::kMaxPixels) {
      throw_file_error(path, "the picture is " + std::to_string(png_.width) + " by " +
                                 std::to_string(png_.height) + " pixels, and the limits are " +
                                 std::to_string(RgbaImage::kMaxEdge) + " an edge and " +
                                 std::to_string(RgbaImage::kMaxPixels) + " in all");
    }
  }

  Cell2 size() const { return {static_cast<int>(png_.width), static_cast<int>(png_.height)}; }

  void decode(Rgba* pixels) {
    png_.format = PNG_FORMAT_RGBA;
    png_.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    require(png_image_finish_read(&png_, nullptr, pixels, 0, nullptr));
  }

 private:
  void require(int succeeded) const {
    if (succeeded == 0) throw_file_error(path_, "not a readable PNG: " + std::string(png_.message));
  }

  const std::filesystem::path& path_;
  std::string bytes_;
  png_image png_ = {.version = PNG_IMAGE_VERSION};
  std::unique_ptr<png_image, void (*)(png_imagep)> cleanup_{&png_, &png_image_free};
};

}  // namespace

RgbaImage::RgbaImage(const std::filesystem::path& path, Colors colors) {
  PngFile file(path, colors);
  width_ = file.size().x;
  height_ = file.size().y;
  // Left untouched until it is decoded into, so a false header costs no memory.
  pixels_ = std::make_unique_for_overwrite<Rgba[]>(index(0, height_));
  file.decode(pixels_.get());
}

Cell2 RgbaImage::size_of(const std::filesystem::path& path) {
  return PngFile(path, Colors::kAsStored).size();
}

}  // namespace talus::internal
