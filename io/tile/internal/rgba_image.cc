#include "talus/io/tile/internal/rgba_image.h"

#include <string>

#include <png.h>

#include "talus/io/internal/file.h"

namespace talus::internal {

RgbaImage::RgbaImage(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, kMaxPixels * sizeof(Rgba));
  png_image png = {.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_imagep)> cleanup(&png, &png_image_free);
  const auto require = [&](int succeeded) {
    if (succeeded == 0) throw_file_error(path, "not a readable PNG: " + std::string(png.message));
  };
  if (bytes.empty()) throw_file_error(path, "the file is empty");
  require(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
  const std::size_t count = std::size_t{png.width} * png.height;
  if (png.width > kMaxEdge || png.height > kMaxEdge || count > kMaxPixels) {
    throw_file_error(path, "the picture is " + std::to_string(png.width) + " by " +
                               std::to_string(png.height) + " pixels, and the limits are " +
                               std::to_string(kMaxEdge) + " an edge and " +
                               std::to_string(kMaxPixels) + " in all");
  }
  width_ = static_cast<int>(png.width);
  height_ = static_cast<int>(png.height);
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  // Left untouched until it is decoded into, so a false header costs no memory.
  pixels_ = std::make_unique_for_overwrite<Rgba[]>(count);
  require(png_image_finish_read(&png, nullptr, pixels_.get(), 0, nullptr));
}

}  // namespace talus::internal
