// OctoMaps and rasters, as their own libraries write them.
#include <cmath>
#include <sstream>
#include <vector>

#include <octomap/OcTree.h>
#include <tiffio.h>

#include "talus/core/voxel/queries.h"
#include "talus/tests/io/tile/png_bytes.h"
#include "talus/tests/readers/fixtures.h"

namespace talus::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A cube of 4 cells that the tree prunes to one leaf, a lone cell, and a free one between them.
std::string small_octomap() {
  octomap::OcTree tree(0.08);
  const auto set = [&](const Cell& cell, bool occupied) {
    tree.updateNode(octomap::OcTreeKey(cell.x + 32768, cell.y + 32768, cell.z + 32768), occupied);
  };
  for (int i = 0; i < 64; ++i) set({i % 4 - 4, i / 4 % 4, i / 16 - 4}, true);
  set({1, 0, -1}, false);
  set({2, 0, -1}, true);
  std::ostringstream bytes;
  tree.writeBinary(bytes);
  return bytes.str();
}

TEST(Octomap, KeepsItsCellsAndOnRequestItsUnknownSpace) {
  const VoxelTerrainCollider terrain = imported("map.bt", small_octomap()).terrain;
  EXPECT_EQ(terrain.voxel_size(), 0.08);
  EXPECT_EQ(terrain.up(), UpAxis::kZ);
  EXPECT_EQ(terrain.octree().solid_count(), 65);
  EXPECT_EQ(terrain.octree().solid_bounds(), (CellBox{{-4, 0, -4}, {3, 4, 0}}));

  const VoxelTerrainCollider wary =
      imported("map.bt", small_octomap(), {.keep_unknown = true}).terrain;
  EXPECT_EQ(wary.octree().solid_count(), 7 * 4 * 4 - 1);
  for (const auto& [x, material] : {std::pair(-1, 1), {0, 2}, {1, 0}, {2, 1}})
    EXPECT_EQ(wary.octree().material_at({x, 0, -1}), material);
  EXPECT_EQ(
      imported("map.bt", small_octomap(), {.voxel_size = 0.04}).terrain.octree().solid_count(),
      65 * 8);
}

TEST(Octomap, BrokenOnesAreRefusedByName) {
  const std::string map = small_octomap();
  for (std::size_t size = 1; size < map.size(); size += 7)
    expect_refusal("cut.bt", map.substr(0, size), "");
  const std::string header = map.substr(0, map.find("\ndata\n") + 6);
  expect_refusal("deep.bt", header + std::string(1'000'000, '\xFF'), "16 levels");
  expect_refusal("few.bt", header + std::string("\1\0", 2), "size in its header");
}

constexpr int kWidth = 40;
constexpr int kRows = 21;
constexpr double kNoData = 99;

double height_at(int column, int row) {
  return column == 7 && row == 20 ? kNoData : 2 * ((column * 7 + row * 3) % 40);
}

struct GeoTiff {
  int compression = COMPRESSION_NONE;
  bool tiled = false;
  const char* mode = "w";
  std::vector<double> scale = {2, 2, 0};
  std::vector<double> tiepoint = {0, 0, 0, 612'001, 5'150'001, 0};
  std::vector<std::uint16_t> keys = {1, 1, 0, 1, 1024, 0, 1, 1};
  const char* metadata = "";

  /// Each sample is `shift` more than `height_at`, except the one that has no data.
  template <class Sample>
  std::string bytes(double shift = 0) const {
    const std::string path = temporary_path("made.tif");
    TIFF* const tiff = TIFFOpen(path.c_str(), mode);
    char name[] = "Geo";
    const TIFFFieldInfo fields[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, name},
        {TIFFTAG_GDAL_METADATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name},
        {TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name}};
    TIFFMergeFieldInfo(tiff, fields, std::size(fields));
    const int format = std::is_floating_point_v<Sample> ? SAMPLEFORMAT_IEEEFP
                       : std::is_signed_v<Sample>       ? SAMPLEFORMAT_INT
                                                        : SAMPLEFORMAT_UINT;
    for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, kWidth),
                                     {TIFFTAG_IMAGELENGTH, kRows},
                                     {TIFFTAG_BITSPERSAMPLE, int{8 * sizeof(Sample)}},
                                     {TIFFTAG_SAMPLEFORMAT, format},
                                     {TIFFTAG_COMPRESSION, compression},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                     {tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16}})
      TIFFSetField(tiff, tag, value);
    if (tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    if (!scale.empty()) TIFFSetField(tiff, 33550, static_cast<int>(scale.size()), scale.data());
    TIFFSetField(tiff, 33922, static_cast<int>(tiepoint.size()), tiepoint.data());
    TIFFSetField(tiff, 34735, static_cast<int>(keys.size()), keys.data());
    TIFFSetField(tiff, TIFFTAG_GDAL_NODATA, "99");
    TIFFSetField(tiff, TIFFTAG_GDAL_METADATA, metadata);
    const int across = tiled ? 16 : kWidth;
    for (int top = 0, index = 0; top < kRows; top += 16) {
      for (int left = 0; left < kWidth; left += across, ++index) {
        std::vector<Sample> block;
        for (int i = 0; i < across * (tiled ? 16 : std::min(16, kRows - top)); ++i) {
          const double height = height_at(left + i % across, top + i / across);
          block.push_back(static_cast<Sample>(height == kNoData ? height : height + shift));
        }
        (tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index, block.data(),
                                                               block.size() * sizeof(Sample));
      }
    }
    TIFFClose(tiff);
    return contents_of(path);
  }
};

/// `kNoData` where there is no ground.
double ground_at(const VoxelTerrainCollider& terrain, double east, double north) {
  const bool z_up = terrain.up() == UpAxis::kZ;
  const std::optional<Hit> hit = cast_ray(terrain, z_up ? Path{{east, north, 999}, {0, 0, -2000}}
                                                        : Path{{east, 999, -north}, {0, -2000, 0}});
  return !hit ? kNoData : z_up ? hit->point.z : hit->point.y;
}

/// `centre` is that of the first pixel.
void expect_heights(const ImportedTerrain& world, double shift,
                    const Vector2<double>& centre = {612'002, 5'150'000}, double pixel_height = 2) {
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kWidth; ++column) {
      const double height = height_at(column, row);
      ASSERT_EQ(ground_at(world.terrain, centre.x + 2 * column, centre.y - pixel_height * row),
                height == kNoData ? height : height + shift)
          << column << ", " << row;
    }
  }
}

TEST(GeoTiff, AnyLayoutSampleTypeAndCompressionGivesTheSameGround) {
  expect_heights(imported("a.tif", GeoTiff().bytes<std::uint8_t>()), 0);
  expect_heights(imported("b.TIFF", GeoTiff{COMPRESSION_LZW, true, "wb"}.bytes<std::int16_t>(-300)),
                 -300);
  expect_heights(imported("c.tif", GeoTiff{COMPRESSION_PACKBITS}.bytes<std::uint16_t>(400)), 400);
  expect_heights(imported("d.tif", GeoTiff{COMPRESSION_ZSTD, true, "w8"}.bytes<std::int32_t>(-2)),
                 -2);
  expect_heights(imported("e.tif", GeoTiff{COMPRESSION_ADOBE_DEFLATE, true}.bytes<float>(-60.4)),
                 -60);
  expect_heights(imported("f.tif", GeoTiff{COMPRESSION_LZW}.bytes<double>(1.2), {.up = UpAxis::kY}),
                 2);
}

TEST(GeoTiff, ItsTagsPlaceAndScaleIt) {
  expect_heights(imported("tall.tif", GeoTiff{.scale = {2, 6, 0}}.bytes<float>()), 0,
                 {612'002, 5'149'998}, 6);
  expect_heights(imported("point.tif", GeoTiff{.tiepoint = {1, 2, 0, 612'004, 5'149'996, 0},
                                               .keys = {1, 1, 0, 1, 1025, 0, 1, 2}}
                                           .bytes<float>()),
                 0);
  const char* const metadata =
      R"(<GDALMetadata><Item name="OFFSET" sample="0" role="offset">-20</Item></GDALMetadata>)";
  expect_heights(imported("offset.tif", GeoTiff{.metadata = metadata}.bytes<std::uint8_t>()), -20);
  const std::string feet =
      GeoTiff{.keys = {1, 1, 0, 2, 3076, 0, 1, 9001, 4099, 0, 1, 9002}}.bytes<float>(1000);
  EXPECT_EQ(ground_at(imported("feet.tif", feet).terrain, 612'002, 5'150'000), 304);

  const std::string plain = GeoTiff{.scale = {}}.bytes<float>();
  expect_heights(imported("plain.tif", plain, {.pixel_size = 2}), 0, {1, 41});
  EXPECT_THAT(imported("plain.tif", plain).warnings, ElementsAre(HasSubstr("no pixel size")));
}

TEST(GeoTiff, DegreesAndBrokenFilesAreRefusedByName) {
  const GeoTiff degrees = {.scale = {0.01, 0.01, 0},
                           .tiepoint = {0, 0, 0, 10.5, 46.5, 0},
                           .keys = {1, 1, 0, 1, 1024, 0, 1, 2}};
  expect_refusal("degrees.tif", degrees.bytes<float>(), "gdalwarp -t_srs EPSG:32632");
  std::string bytes = GeoTiff{COMPRESSION_ADOBE_DEFLATE}.bytes<float>();
  expect_refusal("cut.tif", bytes.substr(0, bytes.size() / 2), "not a readable TIFF");
  expect_refusal("spoilt.tif", bytes.replace(8, 40, 40, 'x'), "not a readable TIFF");
}

TEST(HeightPng, GreysAreScaledAsStoredWithNorthAtTheTop) {
  // Rows of 1000, 65535 and of 0, 258. Black is transparent, and the gamma must be ignored.
  const std::string rows(
      "\0\x03\xE8\xFF\xFF"
      "\0\0\0\x01\x02",
      10);
  const std::string bytes = png::file(
      png::chunk(png::header(2, 2, 16, 0)) + png::chunk("gAMA" + png::big_endian(45'455)) +
      png::chunk(std::string("tRNS\0\0", 6)) + png::chunk("IDAT" + png::deflated(rows)));
  const VoxelTerrainCollider terrain = imported("map.png", bytes, {.height_scale = 0.01}).terrain;
  EXPECT_EQ(ground_at(terrain, 0.5, 1.5), 10);
  EXPECT_EQ(ground_at(terrain, 1.5, 1.5), 655);
  EXPECT_EQ(ground_at(terrain, 0.5, 0.5), kNoData);
  EXPECT_EQ(ground_at(terrain, 1.5, 0.5), 3);
  expect_refusal("map.png", bytes, "needs a height scale");
  expect_refusal("cut.png", bytes.substr(0, bytes.size() - 24), "cut short", {.height_scale = 1});
  expect_refusal("rgb.png", png::file(png::chunk(png::header(1, 1, 8, 2)) + png::chunk("IDAT")),
                 "grey", {.height_scale = 1});
}

}  // namespace
}  // namespace talus::test
