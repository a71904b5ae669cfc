#include "talus/tests/fuzz/readers.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "talus/cli/query.h"
#include "talus/cli/tile/operations.h"
#include "talus/cli/voxel/operations.h"
#include "talus/io/internal/file.h"
#include "talus/io/internal/text.h"
#include "talus/io/tile/png_mask.h"
#include "talus/io/tile/tiled.h"
#include "talus/io/voxel/edits.h"
#include "talus/io/voxel/vox.h"
#include "talus/readers/import.h"
#include "talus/simulation/tile/checkpoint.h"
#include "talus/simulation/voxel/checkpoint.h"
#include "talus/tests/io/talus_bytes.h"
#include "talus/tests/io/tile/png_bytes.h"

namespace talus::test::fuzz {
namespace {

constexpr std::size_t kMemoryLimit = 4 << 20;

void require(bool kept, const std::string& promise) {
  if (!kept) throw std::logic_error("broken promise: " + promise);
}

/// Whether `work` ends without an `Error`, whose message must start with `start`.
bool accepts(const std::string& start, FunctionRef<void()> work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    const std::string message = error.what();
    require(message.starts_with(start) && message.size() < 10'000 &&
                message == internal::on_one_line(message),
            "a message is one line that names its file: " + message);
    return false;
  }
}

/// The last of at most `count` has all the rest.
std::vector<std::string> parts_of(std::string_view input, std::size_t count = 2000) {
  std::vector<std::string> parts;
  for (std::size_t end = 0;
       parts.size() + 1 < count && (end = input.find(kBreak)) != std::string_view::npos;) {
    parts.emplace_back(input.substr(0, end));
    input.remove_prefix(end + kBreak.size());
  }
  parts.emplace_back(input);
  return parts;
}

std::string scratch_file(const std::string& name, std::string_view bytes) {
  std::string path = scratch_path(name);
  std::filesystem::remove(path);  // Some file systems make truncation wait for the disk.
  internal::write_file(path, bytes);
  return path;
}

std::string sealed_png(std::string_view input) {
  std::string chunks;
  for (const std::string& part : parts_of(input)) {
    if (part.size() < 4) continue;
    chunks += png::chunk(part.starts_with("IDAT") ? "IDAT" + png::deflated(part.substr(4)) : part);
  }
  return png::file(chunks);
}

std::string sealed_talus(std::string_view input) {
  if (input.starts_with('!')) return with_header(std::string(input.substr(1)));
  std::vector<Section> sections;
  for (const std::string& part : parts_of(input)) {
    if (part.size() >= 4) sections.push_back({part.substr(0, 4), part.substr(4)});
  }
  return pack(sections);
}

StreamOptions flat_ground(const std::string& /*source*/) {
  return {.fill =
              [](const CellBox& chunk, std::span<Material> voxels) {
                if (chunk.min.y < 0) std::ranges::fill(voxels, 1);
              },
          .bounds = CellBox{{-32, -32, -32}, {32, 32, 32}}};
}

bool read_edits(std::string_view input) {
  const auto checksum = static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(input.data()), input.size()));
  const std::string packet = std::string(input) + bytes(checksum);
  return accepts("", [&] {
    const std::vector<VoxelEdit> edits = parse_edits(std::as_bytes(std::span(packet)));
    const std::vector<std::byte> again = serialize_edits(edits);
    require(serialize_edits(parse_edits(again)) == again, "edits come back bit for bit");
    VoxelTerrainCollider(VoxelOctree({.depth = 6})).apply(edits);
  });
}

/// Whatever a checkpoint holds, its crowd takes a step or is refused.
template <class Crowd, class Terrain, class State>
void take_a_step(Terrain& terrain, State crowd) {
  crowd.options.craters = std::min(crowd.options.craters, 1);
  accepts("", [&] { Crowd::resume(terrain, std::move(crowd)).step(); });
}

void read_voxels(const std::string& path, bool has_crowd) {
  const VoxelOpenOptions options = {.memory_limit = kMemoryLimit, .stream = flat_ground};
  if (has_crowd) {
    auto [world, crowd] = internal::read_voxel_checkpoint(path, options);
    take_a_step<internal::VoxelCrowd>(world.terrain, std::move(crowd));
    return;
  }
  const SavedVoxels saved = read_talus_voxels(path, options);
  const std::string copy = scratch_path("copy.talus");
  const bool same = accepts("", [&] {
    write_talus(copy, saved.terrain);
    require(read_talus_voxels(copy, {.stream = flat_ground}).terrain.octree().solid_count() ==
                saved.terrain.octree().solid_count(),
            "a copy has the same voxels");
  });
  require(same, "what opens can be saved, and opens again");
}

void read_tiles(const std::string& path, bool has_crowd) {
  if (!has_crowd) {
    read_talus_tiles(path);
    return;
  }
  auto [world, crowd] = internal::read_tile_checkpoint(path);
  take_a_step<internal::TileCrowd>(world.map, std::move(crowd));
}

/// Refuses a query whose `key` has a number past `most`: one that is in order, but slow.
void skip_slow(cli::Operation& operation, const char* key, double most) {
  operation.add = [=, add = operation.add](const cli::Field& query) {
    if (query.has(key)) {
      const bool is_list = std::string_view(key) != "frames";
      for (const cli::Field& field : is_list ? query[key].items() : std::vector{query[key]}) {
        if (field.number() > most) field.reject("is too slow to fuzz");
      }
    }
    add(query);
  };
}

std::string answers_of(cli::Operations operations, std::string_view lines) {
  std::stringbuf input{std::string(lines)};
  std::stringstream output;
  const std::size_t bad_lines = cli::answer_queries(std::move(operations), input, output);
  std::size_t errors = 0;
  for (std::string line; std::getline(output, line);) {
    const bool is_error = line.starts_with(R"({"error":"line )");
    require(is_error || line.starts_with(R"({"ranges")") || line.find("null") == std::string::npos,
            "numbers are finite: " + line);
    errors += is_error ? 1 : 0;
  }
  require(errors == bad_lines, "each bad line is counted");
  return output.str();
}

std::string answers_of(char world, std::string_view lines, const BatchOptions& batch) {
  if (world == 't') {
    TileMap map;
    cli::Operations operations = cli::tile_operations(map, batch);
    skip_slow(operations.at("tile"), "size", 64);
    skip_slow(operations.at("step"), "frames", 100);
    return answers_of(std::move(operations), lines);
  }
  const OctreeOptions small = {.depth = 6, .memory_limit = kMemoryLimit};
  VoxelTerrainCollider terrain = world == 's' ? VoxelTerrainCollider(flat_ground(""), small)
                                              : VoxelTerrainCollider(VoxelOctree(small));
  cli::Operations operations = cli::voxel_operations(terrain, batch);
  for (const char* pattern : {"lidar", "camera", "grid"})
    skip_slow(operations.at("scan"), pattern, 40);
  return answers_of(std::move(operations), lines);
}

}  // namespace

std::string scratch_path(const std::string& name) {
  static const struct Folder {
    std::string path = std::filesystem::temp_directory_path() / "talus-fuzz-XXXXXX";
    Folder() {
      if (mkdtemp(path.data()) == nullptr) internal::throw_system_error(path);
    }
    ~Folder() { std::filesystem::remove_all(path); }
  } folder;
  return folder.path + "/" + name;
}

bool read_vox(std::string_view input) {
  const std::string path = scratch_file("model.vox", input);
  return accepts(path + ": ", [&] {
    read_vox_palette(path);
    const VoxelOctree octree = talus::read_vox(path, {.memory_limit = kMemoryLimit});
    require(octree.solid_bounds().empty() == (octree.solid_count() == 0), "bounds hold the voxels");
  });
}

bool read_tiled(std::string_view input) {
  std::vector<std::string> parts = parts_of(input, 1 + kTiledFiles.size());
  const bool has_image = parts.size() > kTiledFiles.size();
  if (has_image) parts.back() = sealed_png(parts.back());
  for (std::size_t i = 0; i < kTiledFiles.size(); ++i) {
    std::filesystem::remove(scratch_path(kTiledFiles[i]));
    if (i + 1 < parts.size()) scratch_file(kTiledFiles[i], parts[i + 1]);
  }
  const bool json = parts[0].find('{') < parts[0].find('<');
  const std::string path = scratch_file(json ? "map.tmj" : "map.tmx", parts[0]);
  TiledOptions options = {.opaque_pixels = has_image};
  if (parts[0].find("wanted") != std::string::npos) options.layers = {"wanted"};
  const bool accepted = accepts(path + ": ", [&] { talus::read_tiled(path, options); });
  std::filesystem::remove(path);
  return accepted;
}

bool read_png(std::string_view input) {
  const std::string path = scratch_file("mask.png", sealed_png(input));
  return accepts(path + ": ", [&] { read_png_mask(path); });
}

bool read_import(std::string_view input) {
  if (input.empty()) return false;
  constexpr std::array kExtensions = {".xyz", ".ply", ".obj", ".stl", ".bt", ".tif", ".png"};
  const std::size_t kind =
      std::min(std::string_view("xposbt").find(input.front()), kExtensions.size() - 1);
  ImportOptions options = {.voxels = {.depth = 6, .memory_limit = kMemoryLimit}};
  std::string bytes(input.substr(1));
  if (kind + 1 == kExtensions.size()) {
    bytes = sealed_png(bytes);
    options.height_scale = 0.01;
  }
  if (kind < 4) options.voxel_size = 1;
  options.keep_unknown = kind == 4 && input.size() % 2 == 0;
  const std::string path = scratch_file(std::string("import") + kExtensions[kind], bytes);
  return accepts(path + ": ", [&] {
    const ImportedTerrain world = import_terrain(path, options);
    require(world.terrain.octree().solid_count() > 0 || !world.warnings.empty(),
            "an empty world has a warning");
  });
}

bool read_talus(std::string_view input) {
  if (input.starts_with("TE")) return read_edits(input);
  const std::string path = scratch_file("world.talus", sealed_talus(input));
  const bool has_crowd = input.find("crw") != std::string_view::npos;
  return accepts(path + ": ", [&] {
    (read_talus_kind(path) == TerrainKind::kVoxels ? read_voxels : read_tiles)(path, has_crowd);
  });
}

bool read_queries(std::string_view input) {
  if (input.empty()) return false;
  const std::string answers = answers_of(input.front(), input.substr(1), {.isa = Isa::kScalar});
  if (answers.find(R"({"error")") != std::string::npos) return false;
  require(answers_of(input.front(), input.substr(1), {}) == answers,
          "every instruction set gives the same answers");
  return true;
}

}  // namespace talus::test::fuzz
