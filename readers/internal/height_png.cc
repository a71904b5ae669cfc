// Height maps as grey PNG files. libpng's simple calls would apply a gamma to the heights.
#include <array>
#include <csetjmp>
#include <cstdio>
#include <limits>
#include <memory>

#include <png.h>

#include "talus/readers/internal/contents.h"

namespace talus::internal {
namespace {

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, &fail,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    png_set_read_fn(png_, this, &take);
    // Text and colour profiles could unpack to gigabytes.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  /// Calls `work(png, info)`, which libpng leaves by `longjmp`, so it must own nothing.
  template <class Work>
  void call(const Work& work) {
    if (setjmp(png_jmpbuf(png_)) != 0)
      throw Error(std::string("not a readable PNG: ") + message_.data());
    work(png_, info_);
  }

 private:
  static void fail(png_structp png, png_const_charp message) {
    auto& kept = static_cast<PngReader*>(png_get_error_ptr(png))->message_;
    std::snprintf(kept.data(), kept.size(), "%s", message);
    png_longjmp(png, 1);
  }

  static void take(png_structp png, png_bytep target, std::size_t count) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "it is cut short");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(target), count));
  }

  std::string_view rest_;
  std::array<char, 200> message_ = {};
  png_structp png_;
  png_infop info_;
};

}  // namespace

Raster read_height_png(Reading& reading) {
  if (!reading.options.height_scale) throw Error("a PNG height map needs a height scale");
  const std::string bytes = reading.bytes();
  PngReader reader(bytes);
  png_uint_32 width = 0;
  png_uint_32 rows = 0;
  int bits = 0;
  int type = 0;
  reader.call([&](png_structp png, png_infop info) {
    png_read_info(png, info);
    png_get_IHDR(png, info, &width, &rows, &bits, &type, nullptr, nullptr, nullptr);
  });
  if ((type & PNG_COLOR_MASK_COLOR) != 0 || bits < 8)
    throw Error("a PNG height map must be grey, of 16 or 8 bits");
  Raster::require_size(width, rows);

  // Each pixel becomes a grey and an alpha, whose high bytes come first.
  const std::size_t sample_bytes = bits / 8;
  const std::size_t count = std::size_t{width} * rows;
  const auto pixels = std::make_unique_for_overwrite<png_byte[]>(count * 2 * sample_bytes);
  std::vector<png_bytep> starts(rows);
  for (std::size_t row = 0; row < rows; ++row)
    starts[row] = &pixels[row * width * 2 * sample_bytes];
  reader.call([&](png_structp png, png_infop /*info*/) {
    png_set_tRNS_to_alpha(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    png_read_image(png, starts.data());
  });

  Raster raster = {std::vector<float>(count), static_cast<int>(width)};
  for (std::size_t i = 0; i < count; ++i) {
    const png_byte* const pixel = &pixels[i * 2 * sample_bytes];
    const int grey = bits == 8 ? pixel[0] : pixel[0] << 8 | pixel[1];
    raster.heights[i] = pixel[sample_bytes] == 0
                            ? std::numeric_limits<float>::quiet_NaN()
                            : static_cast<float>(grey * *reading.options.height_scale);
  }
  raster.place_at_zero(reading.options.pixel_size.value_or(1));
  return raster;
}

}  // namespace talus::internal
