// Elevation in a GeoTIFF: the pixels through libtiff, and where they are by OGC 19-008r4.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include <pugixml.hpp>

#include "talus/readers/internal/contents.h"
#include "talus/readers/internal/lines.h"
#include "talus/readers/internal/tiff_file.h"

namespace talus::internal {
namespace {

constexpr std::uint32_t kPixelScaleTag = 33550;
constexpr std::uint32_t kTiepointTag = 33922;
constexpr std::uint32_t kTransformationTag = 34264;
constexpr std::uint32_t kKeyDirectoryTag = 34735;
constexpr std::uint32_t kGdalMetadataTag = 42112;
constexpr std::uint32_t kGdalNoDataTag = 42113;

enum class Key : std::uint16_t {
  kModel = 1024,
  kRaster = 1025,
  kLevelUnit = 3076,
  kHeightUnit = 4099
};
constexpr int kGeographicModel = 2;
constexpr int kPixelIsPoint = 2;

constexpr float kNoData = std::numeric_limits<float>::quiet_NaN();

/// Zero if the file lacks it.
int value_of(const TiffFile& file, Key key) {
  // After a header of four numbers, each key has its id, where its value is, a count and the value.
  const std::span<const std::uint16_t> keys = file.shorts(kKeyDirectoryTag);
  for (std::size_t i = 4; i + 4 <= keys.size(); i += 4) {
    if (keys[i] == static_cast<int>(key) && keys[i + 1] == 0) return keys[i + 3];
  }
  return 0;
}

/// A unit's length in metres, by its EPSG code; zero for one that is not a metre or a foot.
double metres_in(int unit) {
  return unit == 9001 ? 1 : unit == 9002 ? 0.3048 : unit == 9003 ? 1200.0 / 3937 : 0;
}

/// Returns false if the file does not say where it is.
bool place(const TiffFile& file, Raster& raster) {
  const std::span<const double> scale = file.doubles(kPixelScaleTag);
  const std::span<const double> tie = file.doubles(kTiepointTag);
  if (const std::span<const double> matrix = file.doubles(kTransformationTag);
      matrix.size() == 16) {
    if (matrix[1] != 0 || matrix[4] != 0)
      throw Error("the raster is rotated: gdalwarp makes one that faces north");
    raster.spacing = {matrix[0], matrix[5]};
    raster.corner = {matrix[3], matrix[7]};
  } else if (scale.size() >= 2 && tie.size() >= 6) {
    raster.spacing = {scale[0], -scale[1]};
    raster.corner = {tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]};
  } else {
    return false;
  }
  if (value_of(file, Key::kRaster) == kPixelIsPoint)
    raster.corner = raster.corner - raster.spacing * 0.5;

  const int model = value_of(file, Key::kModel);
  const bool is_on_the_globe = std::abs(raster.corner.x) <= 360 && std::abs(raster.corner.y) <= 91;
  if (model == kGeographicModel ||
      (model == 0 && is_on_the_globe && std::abs(raster.spacing.x) < 0.001)) {
    // EPSG numbers the UTM zones from the date line: 326xx in the north, and 327xx in the south.
    const double zone =
        is_on_the_globe ? std::fmod(std::floor((raster.corner.x + 540) / 6), 60) + 1 : 1;
    const int code = (raster.corner.y < 0 ? 32700 : 32600) + static_cast<int>(zone);
    throw Error(
        "the raster is in degrees, not in units of length: reproject it first, as with `gdalwarp "
        "-t_srs EPSG:" +
        std::to_string(code) + " -r bilinear IN.tif OUT.tif`");
  }
  return true;
}

/// From a pixel's value to a height, in the unit of the level axes.
class Heights {
 public:
  Heights(const TiffFile& file, double extra_scale) {
    std::string_view no_data = file.text(kGdalNoDataTag);
    no_data_ = static_cast<float>(parse_number(take_word(no_data)).value_or(kNoData));
    pugi::xml_document metadata;
    const std::string_view xml = file.text(kGdalMetadataTag);
    metadata.load_buffer(xml.data(), xml.size());
    for (const pugi::xml_node& item : metadata.child("GDALMetadata").children("Item")) {
      const std::string_view role = item.attribute("role").value();
      if (item.attribute("sample").as_int() != 0) continue;
      if (role == "scale") scale_ = parse_number(item.child_value()).value_or(1);
      if (role == "offset") offset_ = parse_number(item.child_value()).value_or(0);
    }
    const double level = metres_in(value_of(file, Key::kLevelUnit));
    const double vertical = metres_in(value_of(file, Key::kHeightUnit));
    const double factor = extra_scale * (level > 0 && vertical > 0 ? vertical / level : 1);
    scale_ *= factor;
    offset_ *= factor;
  }

  float of(double value) const {
    // Files often mean no data by a float's limit, and give that too roughly to match, or not at
    // all.
    if (!(std::abs(value) < 1e30) || static_cast<float>(value) == no_data_) return kNoData;
    return static_cast<float>(value * scale_ + offset_);
  }

 private:
  float no_data_ = kNoData;
  double scale_ = 1;
  double offset_ = 0;
};

/// Converts a row of pixels, which are `stride` bytes apart.
using ConvertRow = void (*)(const std::byte* pixels, std::size_t stride, const Heights& heights,
                            std::span<float> row);

template <class Sample>
void convert_row(const std::byte* pixels, std::size_t stride, const Heights& heights,
                 std::span<float> row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    Sample sample;
    std::memcpy(&sample, pixels + i * stride, sizeof sample);
    row[i] = heights.of(static_cast<double>(sample));
  }
}

ConvertRow converter_for(int format, int bits) {
  const bool is_signed = format == SAMPLEFORMAT_INT;
  if (format == SAMPLEFORMAT_IEEEFP) {
    if (bits == 32) return &convert_row<float>;
    if (bits == 64) return &convert_row<double>;
  } else if (is_signed || format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) {
    if (bits == 8) return is_signed ? &convert_row<std::int8_t> : &convert_row<std::uint8_t>;
    if (bits == 16) return is_signed ? &convert_row<std::int16_t> : &convert_row<std::uint16_t>;
    if (bits == 32) return is_signed ? &convert_row<std::int32_t> : &convert_row<std::uint32_t>;
    if (bits == 64) return is_signed ? &convert_row<std::int64_t> : &convert_row<std::uint64_t>;
  }
  throw Error("its samples of " + std::to_string(bits) +
              " bits are neither whole bytes of integer, nor floats of 32 or 64 bits");
}

/// Reads the first band, a strip or a row of tiles at a time, so that a false size costs no memory.
void read_pixels(const TiffFile& file, const Reading& reading, std::uint32_t rows, Raster& raster) {
  TIFF* const tiff = file.get();
  const int bits = file.value<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const ConvertRow convert = converter_for(file.value<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits);
  const Heights heights(file, reading.options.height_scale.value_or(1));
  const bool interleaved = file.value<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
  const std::size_t stride = std::size_t{1} * bits / 8 *
                             (interleaved ? file.value<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) : 1);

  const auto width = static_cast<std::uint32_t>(raster.width);
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const std::uint32_t block_width = tiled ? file.value<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
  const auto block_rows =
      file.value<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const tmsize_t block_bytes = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
  if (block_bytes <= 0 || block_width == 0 || block_rows == 0) file.fail();
  if (block_bytes > tmsize_t{1} << 31) throw Error("a strip or tile passes the limit of 2 GiB");
  const auto block = std::make_unique_for_overwrite<std::byte[]>(block_bytes);

  raster.heights.reserve(std::size_t{width} * rows);
  for (std::uint32_t top = 0, count = 0; top < rows; top += count) {
    count = std::min(block_rows, rows - top);
    for (std::uint32_t left = 0, across = 0; left < width; left += across) {
      across = std::min(block_width, width - left);
      const std::uint32_t index =
          tiled ? TIFFComputeTile(tiff, left, top, 0, 0) : TIFFComputeStrip(tiff, top, 0);
      // GDAL's sparse files leave out the blocks that have no data.
      int broken = 0;
      const bool is_absent =
          TIFFGetStrileByteCountWithErr(tiff, index, &broken) == 0 && broken == 0;
      if (!is_absent) {
        const tmsize_t size = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
            tiff, index, block.get(), block_bytes);
        if (size < 0 || static_cast<std::size_t>(size) / stride / block_width < count) file.fail();
      }
      raster.heights.resize(std::size_t{width} * (top + count), kNoData);
      for (std::size_t row = 0; row < count && !is_absent; ++row) {
        convert(&block[row * block_width * stride], stride, heights,
                std::span(raster.heights).subspan((top + row) * width + left, across));
      }
    }
    reading.report(1.0 * (top + count) / rows);
  }
}

}  // namespace

Raster read_geotiff(Reading& reading) {
  const TiffFile file(reading.path);
  const auto width = file.value<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  const auto rows = file.value<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  Raster::require_size(width, rows);
  if (file.value<std::uint16_t>(TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_MINISBLACK)
    throw Error("it is a picture in colour, not a band of heights");
  if (const int bands = file.value<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL); bands > 1) {
    reading.warnings.push_back("of its " + std::to_string(bands) +
                               " bands, only the first is read");
  }

  Raster raster = {.width = static_cast<int>(width)};
  const bool is_placed = place(file, raster);
  const std::optional<double>& pixel_size = reading.options.pixel_size;
  if (is_placed && pixel_size) throw Error("it has a pixel size of its own");
  if (!is_placed && !pixel_size)
    reading.warnings.emplace_back("it gives no pixel size, so that is taken for 1");
  read_pixels(file, reading, rows, raster);
  if (!is_placed) raster.place_at_zero(pixel_size.value_or(1));
  return raster;
}

}  // namespace talus::internal
