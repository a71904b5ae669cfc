#include "talus/io/voxel/picture.h"

#include <cmath>

#include <oneapi/tbb/task_arena.h>
#include <png.h>

#include "talus/core/error.h"
#include "talus/core/voxel/collider.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/files.h"

namespace talus::test {
namespace {

constexpr VoxelPictureOptions kSmall = {.width = 96, .height = 64, .samples = 4};

Palette all_green() {
  Palette palette;
  palette.fill({0, 200, 0});
  return palette;
}

VoxelTerrainCollider terrain_of(std::initializer_list<CellBox> boxes, double voxel_size = 1) {
  VoxelOctree octree;
  for (const CellBox& box : boxes) octree.fill_box(box, 1);
  return VoxelTerrainCollider(std::move(octree), {.voxel_size = voxel_size});
}

bool is_green(const Color& color) { return color.green > color.blue; }
bool is_red(const Color& color) { return color.red > color.green + 40; }

/// The pixels around those that match, as a box one deep.
CellBox extent_of(const Image& image, bool (*matches)(const Color&)) {
  CellBox box;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (matches(image.at(x, y))) box = join(box, {{x, y, 0}, {x + 1, y + 1, 1}});
    }
  }
  return box;
}

TEST(Picture, ShowsAWorldWithZUpAndAFarOriginUpright) {
  const auto outline = [](UpAxis up, const CellBox& slab, const Point& origin, const Point& body) {
    VoxelOctree octree;
    octree.fill_box(slab, 1);
    Array3<double> centres;
    centres.push_back(origin + body);
    VoxelPictureOptions options = kSmall;
    options.bodies = centres;
    options.body_shape = Capsule{0.5F, 1};
    const VoxelTerrainCollider terrain(std::move(octree), {.up = up, .origin = origin});
    const Image image = render(terrain, all_green(), options);
    return std::pair(extent_of(image, is_green), extent_of(image, is_red));
  };
  const auto wanted = outline(UpAxis::kY, {{0, -1, 0}, {16, 0, 8}}, {}, {3, 1.5, 6});
  EXPECT_FALSE(wanted.second.empty());
  EXPECT_EQ(outline(UpAxis::kZ, {{0, -8, -1}, {16, 0, 0}}, {476'800, 4'206'250, 90}, {3, -6, 1.5}),
            wanted);
}

TEST(Picture, FramesAnyModelWholeAndLarge) {
  const std::vector<CellBox> models = {{{0, 0, 0}, {1, 1, 1}},
                                       {{-500, 0, -400}, {500, 30, 400}},
                                       {{0, -200, 0}, {20, 200, 20}},
                                       {{100000, -90000, 120000}, {100010, -89995, 120020}}};
  for (const CellBox& model : models) {
    for (const double voxel_size : {1.0, 0.1}) {
      const CellBox seen =
          extent_of(render(terrain_of({model}, voxel_size), all_green(), kSmall), is_green);
      EXPECT_EQ(seen, intersect(seen, {{1, 1, 0}, {95, 63, 1}}));
      EXPECT_GT(std::max((seen.max.x - seen.min.x) / 96.0, (seen.max.y - seen.min.y) / 64.0), 0.8);
    }
  }
}

TEST(Picture, ZoomsInOnTheMiddleOfTheTop) {
  VoxelTerrainCollider tower = terrain_of({{{-20, -90, -20}, {20, 0, 20}}});
  tower.fill_box({{-2, -1, -2}, {2, 0, 2}}, 2);
  Palette palette = all_green();
  palette[2] = {200, 0, 0};
  VoxelPictureOptions options = kSmall;
  options.zoom = 30;
  EXPECT_TRUE(is_red(render(tower, palette, options).at(48, 32)));
}

TEST(Picture, APillarCastsAShadowAwayFromTheSun) {
  VoxelPictureOptions above = {.width = 64, .height = 64, .samples = 16, .yaw = 0, .pitch = 89};
  const Image image = render(terrain_of({{{-32, -1, -32}, {32, 0, 32}}, {{-4, 0, -8}, {4, 12, 8}}}),
                             all_green(), above);
  EXPECT_LT(image.at(42, 30).green + 30, image.at(21, 30).green);
}

TEST(Picture, DrawsBodiesWhereTheyStandAndSkipsThoseThatAreNowhere) {
  const VoxelTerrainCollider floor = terrain_of({{{-4, -1, -4}, {4, 0, 4}}});
  for (const Shape& shape :
       {Shape(Box{{0.3F, 0.9F, 0.3F}}), Shape(Sphere{0.5F}), Shape(Capsule{0.3F, 0.6F})}) {
    Array3<double> centres;
    centres.push_back({3, 0.9, 0});
    centres.push_back({NAN, 0, 1e300});
    VoxelPictureOptions options = kSmall;
    options.yaw = 0;
    options.bodies = centres;
    options.body_shape = shape;
    const CellBox body = extent_of(render(floor, all_green(), options), is_red);
    EXPECT_FALSE(body.empty());
    EXPECT_GT(body.min.x, 60);
  }
}

TEST(Picture, AnEmptyWorldIsSky) {
  const Image image = render(terrain_of({}), all_green(), kSmall);
  EXPECT_TRUE(extent_of(image, is_green).empty());
  EXPECT_GT(image.at(0, 0).blue, 200);
}

TEST(Picture, RefusesImpossibleOptions) {
  const VoxelTerrainCollider terrain = terrain_of({});
  for (const VoxelPictureOptions& options : {VoxelPictureOptions{.width = 0},
                                             {.height = 1 << 20},
                                             {.samples = 0},
                                             {.yaw = INFINITY},
                                             {.pitch = 90},
                                             {.zoom = NAN},
                                             {.body_shape = Sphere{-1}}}) {
    EXPECT_THROW(render(terrain, {}, options), Error);
  }
}

TEST(Picture, IsWrittenAsAPngThatReadsBackExactly) {
  const Image image = render(terrain_of({{{0, 0, 0}, {3, 2, 1}}}), all_green(), kSmall);
  const std::string path = temporary_path("picture.png");
  write_png(path, image);

  png_image png = {.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_file(&png, path.c_str()));
  png.format = PNG_FORMAT_RGB;
  Image read(static_cast<int>(png.width), static_cast<int>(png.height));
  ASSERT_TRUE(png_image_finish_read(&png, nullptr, &read.at(0, 0), 0, nullptr));
  EXPECT_TRUE(read == image);
  EXPECT_THROW(write_png(temporary_path("absent/picture.png"), image), Error);
}

TALUS_TEST_ON_EVERY_ISA(PictureKernels);

TEST_P(PictureKernels, GiveThePictureOfOneScalarThread) {
  const VoxelTerrainCollider terrain =
      terrain_of({{{-9, -1, -9}, {9, 0, 9}}, {{0, 0, 0}, {2, 7, 3}}});
  const Image expected = tbb::task_arena(1).execute(
      [&] { return render(terrain, all_green(), kSmall, {.isa = Isa::kScalar}); });
  EXPECT_TRUE(render(terrain, all_green(), kSmall, batch_options()) == expected);
}

}  // namespace
}  // namespace talus::test
