// Meshes and point clouds.
#include <algorithm>
#include <format>

#include "talus/tests/readers/fixtures.h"
#include "talus/tests/support/meshes.h"

namespace talus::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const ImportOptions kSolid = {.voxel_size = 0.25, .solid = true};
constexpr CellBox kBlockCells = {{4, 0, 8}, {12, 4, 24}};
constexpr Point kSurveyed = {476'800.25, 4'206'250.25, 0};

Mesh block(const Point& shift = {}) {
  Mesh mesh;
  mesh.add_box({Point{1, 0, 2} + shift, Point{3, 1, 6} + shift});
  return mesh;
}

std::string text_of(const Point& point) {
  return std::format("{} {} {}\n", point.x, point.y, point.z);
}

std::string obj_of(const Mesh& mesh) {
  std::string text;
  for (const Point& vertex : mesh.vertices) text += "v " + text_of(vertex);
  for (const auto& [a, b, c] : mesh.triangles)
    text += std::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  return text;
}

std::string text_stl_of(const Mesh& mesh) {
  std::string text = "solid block\n";
  for (const auto& triangle : mesh.triangles) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (const std::uint32_t index : triangle) text += "  vertex " + text_of(mesh.vertices[index]);
    text += "endloop\nendfacet\n";
  }
  return text + "endsolid block\n";
}

std::string binary_stl_of(const Mesh& mesh) {
  std::string bytes = std::format("{:80}", "solid, and yet binary") + bytes_of(std::uint32_t{12});
  for (const auto& triangle : mesh.triangles) {
    bytes += bytes_of(Vec3{});
    for (const std::uint32_t index : triangle)
      bytes += bytes_of(vector_cast<float>(mesh.vertices[index]));
    bytes += bytes_of(std::uint16_t{});
  }
  return bytes;
}

std::string ply_of(const Mesh& mesh, bool binary) {
  std::string bytes = std::format(
      "ply\nformat {} 1.0\nelement vertex 36\nproperty double x\nproperty double y\nproperty "
      "double z\n"
      "element face 12\nproperty list uchar uint vertex_indices\nend_header\n",
      binary ? "binary_little_endian" : "ascii");
  for (const Point& vertex : mesh.vertices) bytes += binary ? bytes_of(vertex) : text_of(vertex);
  for (const auto& [a, b, c] : mesh.triangles)
    bytes += binary ? bytes_of('\3', a, b, c) : std::format("3 {} {} {}\n", a, b, c);
  return bytes;
}

/// A scene of the block's 36 vertices, in a buffer that is described by `buffer`.
std::string gltf_of(const std::string& nodes, const std::string& buffer) {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": )" +
         nodes + R"(,
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"name": "brick", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.2176, 0, 1], "baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "absent.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 432}], "buffers": [{"byteLength": 432)" +
         buffer + "}]}";
}

std::string positions_of(const Mesh& mesh) {
  std::string bytes;
  for (const Point& vertex : mesh.vertices) bytes += bytes_of(vector_cast<float>(vertex));
  return bytes;
}

std::string glb_of(const Mesh& mesh) {
  std::string json = gltf_of(R"([{"mesh": 0}])", "");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<std::uint32_t>(json.size());
  return "glTF" + bytes_of(2, size + 460, size) + "JSON" + json + bytes_of(432) +
         std::string("BIN\0", 4) + positions_of(mesh);
}

TEST(Meshes, EveryFormatGivesTheSameBlockInItsOwnAxes) {
  const std::tuple<const char*, std::string, UpAxis> files[] = {
      {"block.OBJ", obj_of(block()), UpAxis::kY},
      {"block.glb", glb_of(block()), UpAxis::kY},
      {"text.stl", text_stl_of(block()), UpAxis::kZ},
      {"binary.stl", binary_stl_of(block()), UpAxis::kZ},
      {"text.ply", ply_of(block(), false), UpAxis::kZ},
      {"binary.ply", ply_of(block(), true), UpAxis::kZ}};
  for (const auto& [name, bytes, up] : files) {
    const ImportedTerrain world = imported(name, bytes, kSolid);
    EXPECT_EQ(world.terrain.octree().solid_count(), 512) << name;
    EXPECT_EQ(world.terrain.octree().solid_bounds(), kBlockCells) << name;
    EXPECT_EQ(world.terrain.up(), up) << name;
    EXPECT_THAT(world.warnings, ElementsAre()) << name;
    if (name != std::string("block.OBJ"))
      expect_refusal(name, bytes.substr(0, bytes.size() - 30), "");
  }
  EXPECT_EQ(imported("block.obj", obj_of(block())).terrain.voxel_size(), 4.0 / 512);
}

TEST(Meshes, ASurveysCoordinatesAreNotRoundedToFloats) {
  const Mesh far = block(kSurveyed);
  for (const auto& [name, bytes] : {std::pair("far.obj", obj_of(far)),
                                    {"far.stl", text_stl_of(far)},
                                    {"far.ply", ply_of(far, true)}}) {
    const VoxelTerrainCollider terrain = imported(name, bytes, kSolid).terrain;
    const Cell shift = vector_cast<int>((kSurveyed - terrain.origin()) * 4);
    EXPECT_EQ(terrain.octree().solid_bounds(),
              (CellBox{kBlockCells.min + shift, kBlockCells.max + shift}))
        << name;
  }
}

TEST(Meshes, NodesPlaceTurnAndMirrorTheirMeshes) {
  make_file("block.bin", positions_of(block()));
  const std::string nodes = R"([{"translation": [10, 0, 0], "children": [1, 2]},
      {"mesh": 0, "scale": [-1, 1, 1]}, {"mesh": 0, "rotation": [0.70710678, 0, 0, 0.70710678]}])";
  const ImportedTerrain world =
      imported("scene.gltf", gltf_of(nodes, R"(, "uri": "block.bin")"), {.voxel_size = 0.25});
  EXPECT_EQ(world.terrain.octree().solid_bounds(), (CellBox{{28, -24, 0}, {52, 4, 24}}));
  EXPECT_EQ(world.palette[1], (Color{255, 127, 0}));
  EXPECT_THAT(world.material_names, ElementsAre("", "brick"));
  expect_refusal("scene.gltf", gltf_of(nodes, R"(, "uri": "absent.bin")"), "absent.bin");
}

TEST(Meshes, MaterialsKeepTheirColoursAsFarAs255Allow) {
  std::string library;
  std::string text = "mtllib many.mtl\n";
  for (int i = 0; i < 300; ++i) {
    library += std::format("newmtl m{}\nKd {} 0 1\n", i, i % 255 / 255.0);
    text += std::format(
        "usemtl m{0}\nv {0} 0 0\nv {0} 0 1\nv {0}.9 0 1\nv {0}.9 0 0\nf -4 -3 -2 -1\n", i);
  }
  // Without their library, the materials are still told apart.
  EXPECT_EQ(imported("many.obj", text, {.voxel_size = 1}).terrain.octree().material_at({9, -1, 0}),
            10);
  make_file("many.mtl", library);
  const ImportedTerrain world = imported("many.obj", text + "l 1 2\n", {.voxel_size = 1});
  for (int i = 0; i < 300; ++i) {
    const Material material = world.terrain.octree().material_at({i, -1, 0});
    ASSERT_EQ(material, 1 + i % 255);
    ASSERT_EQ(world.palette[material].red, i % 255);
  }
  EXPECT_THAT(world.warnings,
              ElementsAre(HasSubstr("300 materials"), HasSubstr("1 lines and points")));
}

TEST(Meshes, BadOnesAreRefusedByName) {
  Mesh open = block();
  open.triangles.pop_back();
  expect_refusal("open.obj", obj_of(open), "not closed", kSolid);
  Mesh broken = block();
  broken.vertices[4].y = NAN;
  expect_refusal("nan.obj", obj_of(broken), "line 5");
  expect_refusal("nan.stl", binary_stl_of(broken), "NaN");
  expect_refusal("nan.ply", ply_of(broken, true), "NaN");
  expect_refusal("index.obj", obj_of(block()) + "f 1 2 99\n", "index");
  expect_refusal("prose.obj", "This is no mesh, though it is long enough to be one.\n",
                 "no vertex");
  expect_refusal("block.obj", obj_of(block()), "would fit", {.voxel_size = 1e-5});
  expect_refusal("block.obj", obj_of(block()), "only a raster", {.height_scale = 2});
  EXPECT_THAT(imported("block.obj", obj_of(block()), {.voxel_size = 50, .solid = true}).warnings,
              ElementsAre(HasSubstr("empty")));
}

TEST(Points, TextAsPeopleSaveItGivesTheSameVoxels) {
  for (const char* text :
       {"0.1 0.2 0.3\n-1.2 2.6 0.7\n", "x;y;z\r\n0.1;0.2;0.3\r\n\r\n-1.2;2.6;0.7\r\n;;\r\n",
        "\xEF\xBB\xBFSurvey of 3 May\r0,1;0,2;0,3\r-1,2;2,6;0,7",
        "2\n 0.1\t0.2\t+.3\t255 0 0\n# A note\n-12e-1  2.6 0.7 1\n",
        "//X,Y,Z,When\n0.1, 0.2, 0.3,3 May 2020\n\"-1.2\",\"2.6\",\"0.7\"\n",
        "name,z,x,y\n\"Peg, north\",0.3,0.1,0.2\nB,0.7,-1.2,2.6\n"}) {
    const ImportedTerrain world = imported("points.csv", text, {.voxel_size = 0.5});
    EXPECT_EQ(world.terrain.octree().solid_count(), 2) << text;
    EXPECT_EQ(world.terrain.octree().solid_bounds(), (CellBox{{-3, 0, 0}, {1, 6, 2}})) << text;
    EXPECT_EQ(world.terrain.up(), UpAxis::kZ);
  }
  expect_refusal("short.xyz", "1 2\n1 2 3\n", "line 1");
  expect_refusal("word.xyz", "1 2 3\nfour 5 6\n", "line 2");
  expect_refusal("first.csv", "x,y,z\nn/a,2,3\n4,5,6\n", "line 2");
  expect_refusal("nan.xyz", "1 2 3\nnan 5 6\n", "NaN");
  expect_refusal("wide.xyz",
                 std::string("\xFF\xFE"
                             "1\0 \0",
                             6),
                 "UTF-16");
  expect_refusal("none.xyz", "x y z\n", "no line");
  expect_refusal("solid.xyz", "1 2 3\n", "only a mesh", kSolid);
}

TEST(Points, APlyCloudKeepsItsDoublesAndColours) {
  std::string bytes =
      "ply\r\nformat binary_big_endian 1.0\r\ncomment scanned\r\nelement vertex 2\r\n";
  for (const char* property :
       {"double x", "double y", "double z", "uchar red", "uchar green", "uchar blue"})
    bytes += std::format("property {}\r\n", property);
  bytes += "element face 0\r\nproperty list uchar int vertex_indices\r\nend_header\r\n";
  for (const auto& [north, red] : {std::pair(4'206'250.01, '\x10'), {4'206'250.11, '\xF0'}}) {
    std::string reversed = bytes_of(0.01, north, 0.01);
    std::ranges::reverse(reversed);
    bytes += reversed + red + "ab";
  }
  const ImportedTerrain world = imported("cloud.ply", bytes, {.voxel_size = 0.05});
  EXPECT_EQ(world.terrain.origin(), (Point{0, 4'206'250, 0}));
  EXPECT_EQ(world.palette[world.terrain.octree().material_at({0, 2, 0})], (Color{0xF0, 'a', 'b'}));
  expect_refusal("cloud.ply", bytes.substr(0, bytes.size() - 1), "cut short");
}

}  // namespace
}  // namespace talus::test
