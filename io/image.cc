#include "talus/io/image.h"

#include <string>

#include <png.h>

#include "talus/core/error.h"
#include "talus/io/internal/file.h"

namespace talus {

Image::Image(int width, int height, const Color& background) : width_(width), height_(height) {
  if (width < 1 || height < 1 || width > kMaxImageEdge || height > kMaxImageEdge) {
    throw Error("a picture's edges must be from 1 to " + std::to_string(kMaxImageEdge) +
                " pixels, not " + std::to_string(width) + " by " + std::to_string(height));
  }
  pixels_.assign(index(0, height), background);
}

void write_png(const std::filesystem::path& path, const Image& image) {
  static_assert(sizeof(Color) == 3);
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(image.width()),
                   .height = static_cast<png_uint_32>(image.height()),
                   .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (!png_image_write_to_memory(&png, bytes.data(), &size, 0, &image.at(0, 0), 0, nullptr)) {
    internal::throw_file_error(path, png.message);
  }
  bytes.resize(size);
  internal::write_file(path, bytes);
}

}  // namespace talus
