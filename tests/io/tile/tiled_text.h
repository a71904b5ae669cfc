// Writes the pieces of Tiled maps, for fixtures.
#pragma once

#include <algorithm>
#include <format>
#include <string>

#include <zlib.h>
#include <zstd.h>

namespace talus::test::tiled {

inline std::string property(const std::string& name, const std::string& value) {
  return "<properties><property name='" + name + "' value='" + value + "'/></properties>";
}

inline std::string tileset(const std::string& inside = "",
                           const std::string& size = "tilewidth='16' tileheight='16'") {
  return "<tileset firstgid='1' name='set' " + size + ">" + inside + "</tileset>";
}

inline std::string tile(int id, const std::string& objects, const std::string& properties = "") {
  return std::format("<tile id='{}'>{}<objectgroup>{}</objectgroup></tile>", id, properties,
                     objects);
}

/// One row of cells.
inline std::string layer(const std::string& csv, const std::string& attributes = "",
                         const std::string& properties = "") {
  return std::format("<layer width='{}' height='1' {}>{}<data encoding='csv'>{}</data></layer>",
                     std::ranges::count(csv, ',') + 1, attributes, properties, csv);
}

inline std::string map_xml(const std::string& inside, int edge = 16) {
  return std::format("<map orientation='orthogonal' tilewidth='{0}' tileheight='{0}'>{1}</map>",
                     edge, inside);
}

inline std::string map_json(const std::string& members) {
  return R"({"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, )" + members + "}";
}

inline constexpr const char* kRamp = "<object y='16'><polygon points='0,0 16,-16 16,0'/></object>";
inline constexpr const char* kLowerHalf = "<object y='8' width='16' height='8'/>";
inline constexpr const char* kUpperQuarter = "<object width='16' height='4'/>";

inline std::string base64(const std::string& bytes) {
  const std::string digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size() * 8; first += 6) {
    int digit = 0;
    for (std::size_t bit = first; bit < first + 6; ++bit) {
      digit = digit << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1);
    }
    text += digits[digit];
  }
  return text + std::string((4 - text.size() % 4) % 4, '=');
}

/// The cells 1, 0, 0, 1.
inline std::string diagonal_cells(const std::string& compression) {
  std::string raw(16, '\0');
  raw[0] = raw[12] = 1;
  if (compression.empty()) return base64(raw);
  std::string packed(200, '\0');
  if (compression == "zstd") {
    return base64(packed.substr(0, ZSTD_compress(packed.data(), 200, raw.data(), 16, 3)));
  }
  z_stream stream = {.next_in = reinterpret_cast<Bytef*>(raw.data()),
                     .avail_in = 16,
                     .next_out = reinterpret_cast<Bytef*>(packed.data()),
                     .avail_out = 200};
  deflateInit2(&stream, 6, Z_DEFLATED, compression == "gzip" ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return base64(packed.substr(0, stream.total_out));
}

inline std::string square_layer(const std::string& attributes, const std::string& data,
                                int edge = 2) {
  return std::format("{0}<layer name='L' width='{1}' height='{1}'><data {2}>{3}</data></layer>",
                     tileset(), edge, attributes, data);
}

/// For `map_json`: a top-only slab of material 5, as Tiled 1.1 wrote it.
inline constexpr const char* kOldJson = R"(
    "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16,
      "tiles": {"2": {"objectgroup": {"objects": [{"y": 8, "width": 16, "height": 8}]}}},
      "tileproperties": {"2": {"material": 5}}}],
    "layers": [{"type": "tilelayer", "width": 1, "height": 1, "data": [3],
      "properties": {"Solidity": "top_only"}}])";

}  // namespace talus::test::tiled
