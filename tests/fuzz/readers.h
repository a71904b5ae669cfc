// Each reader as a function of bytes, for the fuzzer and for the test that replays its seeds.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace talus::test::fuzz {

/// Parts an input that stands for several files, or for the plain sections of one.
inline constexpr std::string_view kBreak = "\n@@\n";

/// The parts of a Tiled input are the map, in either syntax, and then these files beside it. The
/// last is given as for `read_png`.
inline constexpr std::array<const char*, 5> kTiledFiles = {"set.tsx", "set.tsj", "object.tx",
                                                           "object.tj", "sheet.png"};

// Each returns whether the input was accepted. It throws only if the reader has broken a promise:
// by another exception than `Error`, or by a message that is not one line and names no file.

bool read_vox(std::string_view input);

bool read_tiled(std::string_view input);

/// The parts are chunks, each its kind and its content. They are given their lengths and checksums,
/// and IDAT is compressed.
bool read_png(std::string_view input);

/// The parts are sections, each its tag and its content, which are compressed and sealed. An input
/// that starts with `!` is instead all that follows a file's header, and one with `TE` an edit list
/// without its checksum.
bool read_talus(std::string_view input);

/// The first byte picks the world: `t` for tiles, `s` for streamed voxels, and otherwise voxels.
bool read_queries(std::string_view input);

/// The input is the file, of the kind that its first byte names: `x` for points as text, `p` for
/// PLY, `o` for OBJ, `s` for STL, `b` for an OctoMap, `t` for GeoTIFF, or else a height map as for
/// `read_png`.
bool read_import(std::string_view input);

// Inputs that those accept.
std::vector<std::string> point_seeds();
std::vector<std::string> map_seeds();
std::vector<std::string> vox_seeds();
std::vector<std::string> tiled_seeds();
std::vector<std::string> png_seeds();
std::vector<std::string> talus_seeds();
std::vector<std::string> query_seeds();

struct Reader {
  std::string_view name;
  bool (*read)(std::string_view input);
  std::vector<std::string> (*seeds)();
};

inline constexpr std::array<Reader, 7> kReaders = {{{"vox", &read_vox, &vox_seeds},
                                                    {"tiled", &read_tiled, &tiled_seeds},
                                                    {"png", &read_png, &png_seeds},
                                                    {"talus", &read_talus, &talus_seeds},
                                                    {"points", &read_import, &point_seeds},
                                                    {"maps", &read_import, &map_seeds},
                                                    {"query", &read_queries, &query_seeds}}};

/// A path in a folder of this process's own, which is removed when it exits.
std::string scratch_path(const std::string& name);

}  // namespace talus::test::fuzz
