#include "talus/io/tile/internal/tiled_syntax.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <sstream>

#include <pugixml.hpp>

#include "talus/core/error.h"
#include "talus/io/internal/file.h"

namespace talus::internal {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 27;

/// Reading is recursive, so nesting is limited.
constexpr int kMaxDepth = 128;

void require_shallow(int depth) {
  if (depth > kMaxDepth) throw Error("it nests more than " + std::to_string(kMaxDepth) + " deep");
}

Json attributes_of(const pugi::xml_node& element) {
  Json object = Json::object();
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    object[attribute.name()] = attribute.value();
  }
  return object;
}

Json points_of(const pugi::xml_node& element) {
  Json points = Json::array();
  std::istringstream pairs(element.attribute("points").value());
  for (std::string pair; pairs >> pair;) {
    const std::size_t comma = pair.find(',');
    if (comma == std::string::npos) throw Error("the point '" + pair + "' is not x,y");
    points.push_back({{"x", pair.substr(0, comma)}, {"y", pair.substr(comma + 1)}});
  }
  return points;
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

Json from_xml(const pugi::xml_node& element, int depth) {
  require_shallow(depth);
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
      object[name] = points_of(child);
    } else if (name == "ellipse" || name == "capsule" || name == "point" || name == "text") {
      object[name] = true;
    } else if (name == "tileoffset" || parent == "template" ||
               (name == "objectgroup" && parent == "tile")) {
      object[name] = from_xml(child, depth + 1);
    } else if (name == "tileset" || name == "tile" || name == "object") {
      object[name + "s"].push_back(from_xml(child, depth + 1));
    } else if (name == "layer" || name == "objectgroup" || name == "group") {
      Json& layer = object["layers"].emplace_back(from_xml(child, depth + 1));
      layer["type"] = name == "layer" ? "tilelayer" : name;
    }
  }
  return object;
}

Json parse_xml(const std::string& bytes) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  if (!result) {
    const auto end = bytes.begin() + std::min(result.offset, std::ssize(bytes));
    throw Error("not valid XML, at line " +
                std::to_string(std::count(bytes.begin(), end, '\n') + 1) + ": " +
                result.description());
  }
  Json root = from_xml(document.document_element(), 0);
  root["type"] = document.document_element().name();
  return root;
}

// The parser does not recurse, so the depth can be checked afterwards.
Json parse_json(const std::string& bytes) {
  Json root = Json::parse(bytes);
  std::vector<std::pair<const Json*, int>> pending = {{&root, 0}};
  while (!pending.empty()) {
    const auto [value, depth] = pending.back();
    pending.pop_back();
    require_shallow(depth);
    for (const Json& child : *value) {
      if (child.is_structured()) pending.emplace_back(&child, depth + 1);
    }
  }
  return root;
}

}  // namespace

Json read_tiled_file(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, kMaxFileBytes);
  const bool xml = has_extension(path, ".tmx") || has_extension(path, ".tsx") ||
                   has_extension(path, ".tx") || has_extension(path, ".xml");
  try {
    return xml ? parse_xml(bytes) : parse_json(bytes);
  } catch (const Error& error) {
    throw_file_error(path, error.what());
  } catch (const Json::exception& error) {
    // The library's text is "[its own code] the cause; last read: any amount of the file".
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read")).substr(cause.find("] ") + 2);
    throw_file_error(path, (xml ? "not a Tiled file: " : "not valid JSON: ") + std::string(cause));
  }
}

std::string lower_case(std::string text) {
  for (char& letter : text) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

TiledNode TiledNode::operator[](std::string_view key) const {
  if (!present()) return TiledNode(nullptr, key);
  if (!value_->is_object()) reject("must be an object");
  const auto found = value_->find(key);
  return TiledNode(found == value_->end() || found->is_null() ? nullptr : &*found, key);
}

TiledNode TiledNode::property(std::string_view name) const {
  for (const TiledNode& entry : (*this)["properties"].items()) {
    if (lower_case(entry["name"].text()) == name) return TiledNode(entry["value"].value_, name);
  }
  return TiledNode(nullptr, name);
}

std::vector<TiledNode> TiledNode::items() const {
  std::vector<TiledNode> nodes;
  if (!present()) return nodes;
  if (!is_list()) reject("must be a list");
  for (const Json& item : *value_) nodes.emplace_back(&item, name_);
  return nodes;
}

std::string TiledNode::text() const {
  if (!present()) return "";
  if (value_->is_structured()) reject("must be text");
  return value_->is_string() ? value_->get<std::string>() : value_->dump();
}

double TiledNode::number(std::optional<double> fallback) const {
  if (!present()) {
    if (!fallback) reject("is missing");
    return *fallback;
  }
  double value = NAN;
  if (value_->is_number()) {
    value = value_->get<double>();
  } else {
    std::string digits;
    std::istringstream words(text());
    words >> digits >> std::ws;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, value).ptr != end || !words.eof()) value = NAN;
  }
  if (!(std::abs(value) <= 1e10)) reject("must be a number within 1e10");
  return value;
}

int TiledNode::integer(int low, int high, std::optional<int> fallback) const {
  if (!present() && fallback) return *fallback;
  const double value = number();
  if (value != std::floor(value) || value < low || value > high) {
    reject("must be a whole number from " + std::to_string(low) + " to " + std::to_string(high));
  }
  return static_cast<int>(value);
}

std::uint32_t TiledNode::gid() const {
  const double value = number(0);
  if (value != std::floor(value) || value < 0 || value > UINT32_MAX)
    reject("must be a tile number");
  return static_cast<std::uint32_t>(value);
}

bool TiledNode::flag(bool fallback) const {
  if (!present()) return fallback;
  const std::string word = lower_case(text());
  if (word != "true" && word != "1" && word != "false" && word != "0") {
    reject("must be true or false");
  }
  return word == "true" || word == "1";
}

void TiledNode::reject(const std::string& complaint) const {
  const bool quoted = present() && !value_->is_structured();
  throw Error(std::string(name_) + " " + complaint +
              (quoted ? ", not '" + text().substr(0, 40) + "'" : ""));
}

}  // namespace talus::internal
