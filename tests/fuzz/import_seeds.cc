// Small meshes, points, OctoMaps and rasters, for the fuzzer to start from.

#include <cstdint>

#include "talus/tests/fuzz/readers.h"
#include "talus/tests/io/talus_bytes.h"
#include "talus/tests/io/tile/png_bytes.h"

namespace talus::test::fuzz {
namespace {

using std::string;

/// Two by two samples of 16 bits, with their place and GDAL's tags.
string geotiff() {
  constexpr std::uint32_t kValues = 8 + 2 + 12 * 12 + 4;
  string tags;
  string values;
  const auto number = [&](std::uint16_t tag, std::uint32_t value) {
    tags += bytes(tag) + bytes(std::uint16_t{4}) + bytes(1U) + bytes(value);
  };
  const auto list = [&](std::uint16_t tag, std::uint16_t type, std::uint32_t count,
                        const string& content) {
    tags += bytes(tag) + bytes(type) + bytes(count) +
            bytes(static_cast<std::uint32_t>(kValues + values.size()));
    values += content;
  };
  values = bytes(0x0004000300020001);
  for (const auto& [tag, value] :
       {std::pair(256, 2U), {257, 2}, {258, 16}, {262, 1}, {273, kValues}, {278, 2}, {279, 8}})
    number(static_cast<std::uint16_t>(tag), value);
  list(33550, 12, 2, bytes(1.0) + bytes(1.0));
  list(33922, 12, 6, string(24, '\0') + bytes(5e5) + bytes(4e6) + bytes(0.0));
  list(34735, 3, 8, bytes(0x0001000000010001) + bytes(0x0001000100000400));
  const string xml = R"(<GDALMetadata><Item role="scale" sample="0">2</Item></GDALMetadata>)";
  list(42112, 2, static_cast<std::uint32_t>(xml.size() + 1), xml + '\0');
  list(42113, 2, 6, string("3.000\0", 6));
  return string("tII*\0", 5) + bytes(8U) + bytes(std::uint16_t{12}) + tags + bytes(0U) + values;
}

}  // namespace

std::vector<string> point_seeds() {
  const string xyz = "property float x\nproperty float y\nproperty double z\n";
  return {"x# A scan\n3\n1 2 3\n4.5 -1e0 6 200\n",
          "x\xEF\xBB\xBF\"id\";\"X\";\"Y\";\"Z\"\r\n7;1.5;2;3\r\n",
          "pply\nformat ascii 1.0\nelement vertex 1\n" + xyz +
              "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n1 2 3 9 "
              "9 9\n",
          "pply\nformat binary_little_endian 1.0\nelement vertex 1\n" + xyz +
              "property list uchar int more\nend_header\n" + bytes(1.0F) + bytes(2.0F) +
              bytes(3.0) + '\1' + bytes(4),
          "pply\nformat ascii 1.0\nelement vertex 3\n" + xyz +
              "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n4 0 0\n0 "
              "4 1\n3 0 1 2\n",
          "ov 900 0 0\nv 904 0 0\nv 900 4 1\nv 904 4 1\nf 1 2 4 3\n",
          ("ssolid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 4 0 0\nvertex 0 4 1\n"
           "endloop\nendfacet\nendsolid a\n")};
}

std::vector<string> map_seeds() {
  string tree = string("\0\xC0", 2);
  for (int level = 1; level < 15; ++level) tree += string("\3\0", 2);
  return {"b# Octomap OcTree binary file\nid OcTree\nsize 18\nres 0.1\ndata\n" + tree +
              string("\6\0", 2),
          geotiff(), 'h' + png::header(2, 1, 16, 0) + string(kBreak) + string("IDAT\0\1\2\3\4", 9)};
}

}  // namespace talus::test::fuzz
