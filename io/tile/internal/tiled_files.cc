#include "talus/io/tile/internal/tiled_files.h"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "talus/core/error.h"
#include "talus/io/internal/file.h"
#include "talus/io/internal/text.h"

namespace talus::internal {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 27;

/// Reading is recursive, so nesting is limited.
constexpr int kMaxDepth = 128;

Json attributes_of(const pugi::xml_node& element) {
  Json object = Json::object();
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    object[attribute.name()] = attribute.value();
  }
  return object;
}

/// The text inside `data` or a `chunk`. A list of `tile` elements becomes CSV.
std::string cells_of(const pugi::xml_node& element) {
  std::string text;
  for (const pugi::xml_node& child : element.children()) {
    const bool is_tile = std::string_view(child.name()) == "tile";
    text += is_tile ? std::string(child.attribute("gid").as_string("0")) + "," : child.value();
  }
  return text;
}

void add_data(const pugi::xml_node& data, Json& layer) {
  layer.update(attributes_of(data));
  for (const pugi::xml_node& chunk : data.children("chunk")) {
    Json& entry = layer["chunks"].emplace_back(attributes_of(chunk));
    entry["data"] = cells_of(chunk);
  }
  layer["data"] = cells_of(data);
}

void add_image(const pugi::xml_node& image, Json& owner) {
  for (const auto& [from, to] :
       {std::pair("source", "image"), std::pair("width", "imagewidth"),
        std::pair("height", "imageheight"), std::pair("trans", "transparentcolor")}) {
    if (const pugi::xml_attribute value = image.attribute(from)) owner[to] = value.value();
  }
}

/// Adds the points of polygons and polylines to `points`.
Json from_xml(const pugi::xml_node& element, int depth, std::size_t& points) {
  require_shallow(depth, kMaxDepth);
  const std::string_view parent = element.name();
  Json object = attributes_of(element);
  for (const pugi::xml_node& child : element.children()) {
    const std::string name = child.name();
    if (name == "properties") {
      for (const pugi::xml_node& property : child.children("property")) {
        object[name].push_back(attributes_of(property));
      }
    } else if (name == "data") {
      add_data(child, object);
    } else if (name == "image") {
      add_image(child, object);
    } else if (name == "polygon" || name == "polyline") {
      const std::string_view pairs = child.attribute("points").value();
      points += std::ranges::count(pairs, ',');
      object[name] = pairs;
    } else if (name == "ellipse" || name == "capsule" || name == "point" || name == "text") {
      object[name] = true;
    } else if (name == "tileoffset" || parent == "template" ||
               (name == "objectgroup" && parent == "tile")) {
      object[name] = from_xml(child, depth + 1, points);
    } else if (name == "tileset" || name == "tile" || name == "object") {
      object[name + "s"].push_back(from_xml(child, depth + 1, points));
    } else if (name == "layer" || name == "objectgroup" || name == "group") {
      Json& layer = object["layers"].emplace_back(from_xml(child, depth + 1, points));
      layer["type"] = name == "layer" ? "tilelayer" : name;
    }
  }
  return object;
}

Json parse_xml(const std::string& bytes, std::size_t& points) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  if (!result) {
    const auto end = bytes.begin() + std::min(result.offset, std::ssize(bytes));
    throw Error("not valid XML, at line " +
                std::to_string(std::count(bytes.begin(), end, '\n') + 1) + ": " +
                result.description());
  }
  Json root = from_xml(document.document_element(), 1, points);
  root["type"] = document.document_element().name();
  return root;
}

/// The library's text is "[its own code] the cause; last read: any amount of the file".
std::string cause_of(const Json::exception& error) {
  constexpr std::size_t kMostBytes = 200;
  const std::string_view text = error.what();
  return std::string(
      text.substr(0, text.find("; last read")).substr(text.find("] ") + 2, kMostBytes));
}

bool is_xml(const std::filesystem::path& path) {
  return has_extension(path, ".tmx") || has_extension(path, ".tsx") || has_extension(path, ".tx") ||
         has_extension(path, ".xml");
}

}  // namespace

void TiledFiles::count_use(const std::filesystem::path& path) {
  const auto found = files_.find(path.string());
  if (found == files_.end()) {
    files_.emplace(path.string(), parse(path));
    return;
  }
  spend(bytes_, found->second.bytes);
  spend(parts_, found->second.parts);
}

void TiledFiles::spend(Budget& budget, std::size_t amount) {
  passed_limits_ = true;
  budget.spend(amount);
  passed_limits_ = false;
}

TiledNode TiledFiles::root(const std::filesystem::path& path) const {
  return TiledNode(files_.at(path.string()).root.get());
}

// A part takes up to 30 times its text once it is parsed, so parts are counted first.
TiledFiles::File TiledFiles::parse(const std::filesystem::path& path) {
  const std::string text = read_file(path, kMaxFileBytes);
  File file = {.bytes = text.size()};
  const auto count_parts = [&](std::size_t parts) {
    spend(parts_, parts);
    file.parts += parts;
  };
  const bool xml = is_xml(path);
  in_context(path, [&] {
    spend(bytes_, file.bytes);
    try {
      if (xml) {
        count_parts(std::ranges::count(text, '<') + std::ranges::count(text, '='));
        std::size_t points = 0;
        file.root = std::make_shared<Json>(parse_xml(text, points));
        count_parts(points);
      } else {
        count_parts(count_json_parts(text, kMaxDepth));
        file.root = std::make_shared<Json>(Json::parse(text));
      }
    } catch (const Json::exception& error) {
      throw Error((xml ? "not a Tiled file: " : "not valid JSON: ") + cause_of(error));
    }
  });
  return file;
}

}  // namespace talus::internal
