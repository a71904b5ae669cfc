#include "talus/io/voxel/internal/vox_chunks.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <numeric>
#include <optional>
#include <string>

#include "talus/core/error.h"
#include "talus/io/internal/budget.h"
#include "talus/io/voxel/internal/vox_packed.h"

namespace talus::internal {
namespace {

constexpr std::size_t kMaxChunks = 1 << 20;

using Dictionary = std::map<std::string_view, std::string_view>;

/// Takes values from the front of a chunk. Nothing is allocated for a count until its bytes are
/// seen.
class Reader {
 public:
  /// `name` stands for these bytes in errors.
  Reader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name) {}

  bool done() const { return rest_.empty(); }

  std::string_view rest() const { return rest_; }

  std::string_view bytes(std::size_t length) {
    if (length > rest_.size()) throw Error(std::string(name_) + " is cut short");
    const std::string_view front = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return front;
  }

  std::int32_t integer() {
    static_assert(std::endian::native == std::endian::little);
    std::int32_t value = 0;
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }

  std::size_t count() { return static_cast<std::uint32_t>(integer()); }

  Dictionary dictionary() {
    Dictionary entries;
    for (std::size_t left = count(); left > 0; --left) {
      const std::string_view key = bytes(count());
      const std::string_view value = bytes(count());
      if (key == "_hidden" || key == "_t" || key == "_r" || key == "_f") entries[key] = value;
    }
    return entries;
  }

 private:
  std::string_view rest_;
  std::string_view name_;
};

/// The decimal integers under `key`, or `absent` if there is no such key.
template <std::size_t kCount>
std::array<int, kCount> integers(const Dictionary& entries, std::string_view key,
                                 const std::array<int, kCount>& absent) {
  const auto entry = entries.find(key);
  if (entry == entries.end()) return absent;
  std::string_view text = entry->second;
  const auto skip = [&](std::string_view letters) {
    text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  };
  std::array<int, kCount> values = {};
  bool valid = true;
  for (int& value : values) {
    skip(" \t\r\n+");
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    valid = valid && error == std::errc();
    text.remove_prefix(end - text.data());
  }
  skip(" \t\r\n");
  if (!valid || !text.empty()) {
    throw Error("the attribute " + std::string(key) + " is not " +
                (kCount == 1 ? "an integer" : "three integers"));
  }
  return values;
}

int integer(const Dictionary& entries, std::string_view key, int absent) {
  return integers<1>(entries, key, {absent})[0];
}

bool is_hidden(const Dictionary& attributes) { return integer(attributes, "_hidden", 0) != 0; }

VoxTransform read_transform(const Dictionary& frame) {
  constexpr int kIdentity = 4;
  const int rotation = integer(frame, "_r", kIdentity);
  const int first = rotation & 3;
  const int second = rotation >> 2 & 3;
  if (rotation < 0 || rotation > 127 || first == 3 || second == 3 || first == second) {
    throw Error("the attribute _r is " + std::to_string(rotation) + ", which is no rotation");
  }
  const auto sign = [&](int row) { return (rotation >> (4 + row) & 1) != 0 ? -1 : 1; };
  const auto [x, y, z] = integers<3>(frame, "_t", {});
  return {{first, second, 3 - first - second}, {sign(0), sign(1), sign(2)}, {x, y, z}};
}

/// Reads a list of key frames, and passes `keep` each that is the earliest so far. In a shape's
/// list, each frame starts with a model.
template <class Keep>
void read_frames(Reader& content, bool with_models, Keep keep) {
  std::optional<int> earliest;
  for (std::size_t left = content.count(); left > 0; --left) {
    const int model = with_models ? content.integer() : 0;
    const Dictionary frame = content.dictionary();
    const int time = integer(frame, "_f", 0);
    if (earliest && time >= *earliest) continue;
    earliest = time;
    keep(model, frame);
  }
}

void read_node(std::string_view kind, Reader& content, VoxChunks& file) {
  const int id = content.integer();
  VoxNode node = {.hidden = is_hidden(content.dictionary())};
  if (kind == "nTRN") {
    node.children = {content.integer()};
    content.integer();  // Reserved.
    node.layer = content.integer();
    read_frames(content, false,
                [&](int, const Dictionary& frame) { node.transform = read_transform(frame); });
  } else if (kind == "nGRP") {
    const std::size_t count = content.count();
    Reader children(content.bytes(4 * count), "");
    node.children.resize(count);
    for (int& child : node.children) child = children.integer();
  } else {
    read_frames(content, true, [&](int model, const Dictionary&) { node.model = model; });
  }
  if (!file.nodes.emplace(id, std::move(node)).second) {
    throw Error("two scene nodes have the id " + std::to_string(id));
  }
}

VoxModel read_model(const Cell& size, Reader& content) {
  VoxModel model = {.size = size, .voxels = content.bytes(4 * content.count())};
  for (std::size_t i = 0; i < model.voxels.size(); i += 4) {
    const auto* voxel = reinterpret_cast<const std::uint8_t*>(&model.voxels[i]);
    const Cell cell = {voxel[0], voxel[1], voxel[2]};
    if (!CellBox{{}, size}.contains(cell)) throw Error("a voxel lies outside its model's SIZE");
    model.bounds = join(model.bounds, {cell, cell + Cell{1, 1, 1}});
  }
  return model;
}

/// Some tools write only the colours that are in use.
void read_palette(Reader& content, Palette& palette) {
  for (std::size_t material = 1; material < palette.size() && !content.done(); ++material) {
    std::memcpy(static_cast<void*>(&palette[material]), content.bytes(4).data(), sizeof(Color));
  }
}

/// The chunk lists colour indices in the order in which they are shown.
void read_index_map(Reader& content, std::array<Material, 256>& shown) {
  const std::string_view order = content.bytes(shown.size());
  for (std::size_t place = 1; place < shown.size(); ++place) {
    shown[static_cast<Material>(order[place - 1])] = static_cast<Material>(place);
  }
}

/// A colour cube without its black, then ramps of red, green, blue and grey.
Palette default_palette() {
  Palette palette = {};
  std::size_t next = 1;
  const auto level = [](int step) { return static_cast<std::uint8_t>(255 - 51 * step); };
  for (int i = 0; i < 215; ++i) palette[next++] = {level(i / 36), level(i / 6 % 6), level(i % 6)};
  for (const Color ramp : {Color{1, 0, 0}, Color{0, 1, 0}, Color{0, 0, 1}, Color{1, 1, 1}}) {
    for (const int step : {14, 13, 11, 10, 8, 7, 5, 4, 2, 1}) {
      const auto scaled = [&](int on) { return static_cast<std::uint8_t>(on * step * 17); };
      palette[next++] = {scaled(ramp.red), scaled(ramp.green), scaled(ramp.blue)};
    }
  }
  return palette;
}

struct Chunk {
  std::string_view kind;
  std::string_view content;
  std::string_view children;
};

Chunk read_chunk(Reader& reader) {
  const std::string_view kind = reader.bytes(4);
  const std::size_t content_size = reader.count();
  const std::size_t children_size = reader.count();
  return {kind, reader.bytes(content_size), reader.bytes(children_size)};
}

/// The chunks inside MAIN, which are whole and not too many.
std::string_view read_header(std::string_view bytes) {
  if (!bytes.starts_with("VOX ")) {
    throw Error("not a MagicaVoxel file: it must start with \"VOX \"");
  }
  Reader file(bytes.substr(4), "the file");
  if (const int version = file.integer(); version != 150 && version != 200) {
    throw Error("the format's version is " + std::to_string(version) + ", not 150 or 200");
  }
  const Chunk main = read_chunk(file);
  if (main.kind != "MAIN") throw Error("the first chunk is not MAIN");
  Budget count("the file has", kMaxChunks, "chunks");
  for (Reader chunks(main.children, "the MAIN chunk"); !chunks.done(); read_chunk(chunks)) {
    count.spend(1);
  }
  return main.children;
}

}  // namespace

VoxChunks parse_vox_chunks(std::string_view bytes) {
  VoxChunks file = {.palette = default_palette()};
  std::iota(file.shown.begin(), file.shown.end(), Material{});
  std::optional<Cell> size;
  VoxUnpacker unpacker(file.unpacked);
  const std::string_view contents = read_header(bytes);
  if (contents.empty()) throw Error("the file holds no model");
  for (Reader chunks(contents, "the MAIN chunk"); !chunks.done();) {
    const Chunk chunk = read_chunk(chunks);
    const std::string name = "the " + std::string(chunk.kind) + " chunk";
    Reader content(chunk.content, name);
    if (chunk.kind == "SIZE") {
      if (size) throw Error("a SIZE chunk has no XYZI after it");
      size = Cell{content.integer(), content.integer(), content.integer()};
      if (size->x < 0 || size->y < 0 || size->z < 0) throw Error("a model's SIZE is negative");
    } else if (chunk.kind == "XYZI") {
      if (!size) throw Error("an XYZI chunk has no SIZE before it");
      file.models.push_back({read_model(*size, content)});
      size.reset();
    } else if (chunk.kind == "TDCZ") {
      const Cell own = {content.integer(), content.integer(), content.integer()};
      if (size != own) throw Error("a TDCZ chunk has no SIZE before it that matches its own");
      file.models.push_back(unpacker.unpack(own, content.rest()));
      size.reset();
    } else if (chunk.kind == "IMAP" && chunk.content.size() == file.shown.size()) {
      read_index_map(content, file.shown);
    } else if (chunk.kind == "nTRN" || chunk.kind == "nGRP" || chunk.kind == "nSHP") {
      read_node(chunk.kind, content, file);
    } else if (chunk.kind == "LAYR") {
      const int layer = content.integer();
      if (is_hidden(content.dictionary())) file.hidden_layers.insert(layer);
    } else if (chunk.kind == "RGBA") {
      read_palette(content, file.palette);
    }
  }
  if (size) throw Error("a SIZE chunk has no XYZI after it");
  return file;
}

}  // namespace talus::internal
