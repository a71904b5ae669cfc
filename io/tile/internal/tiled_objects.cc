#include "talus/io/tile/internal/tiled_objects.h"

#include <algorithm>
#include <cmath>

#include "talus/core/tile/internal/checks.h"
#include "talus/io/internal/file.h"
#include "talus/io/internal/text.h"
#include "talus/io/tile/internal/solidity_names.h"

namespace talus::internal {
namespace {

Solidity read_solidity(const TiledNode& node) {
  std::string name = lower_case(node.text());
  if (name.size() == 1) return static_cast<Solidity>(node.integer(0, 3));
  std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return parse_solidity(name);
}

Vertex read_size(const TiledNode& node) {
  return {node["width"].number(0), node["height"].number(0)};
}

Placement read_placement(const TiledNode& object, const Vertex& offset) {
  const Vertex at = object.vertex();
  return {{at.x + offset.x, at.y + offset.y}, object["rotation"].number(0)};
}

bool is_switch(const TiledNode& object) {
  return lower_case(object["class"].text()) == "switch" ||
         lower_case(object["type"].text()) == "switch";
}

void for_each_object(const TiledNode& group, FunctionRef<void(const TiledNode&)> visit) {
  for (const TiledNode& object : group["objects"].items()) {
    in_context("object " + excerpt(object["id"].text()), [&] { visit(object); });
  }
}

}  // namespace

void TiledObjectGroup::count_templates(TiledFiles& files) const {
  for_each_object(node, [&](const TiledNode& object) {
    const std::filesystem::path path = object["template"].path(folder);
    if (path.empty()) return;
    files.count_use(path);
    if (!files.root(path)["object"].is_object()) {
      throw Error(path.string() + " is not an object template");
    }
  });
}

void TiledObjectGroup::for_each(const TiledFiles& files,
                                FunctionRef<void(const TiledNode&)> visit) const {
  for_each_object(node, [&](const TiledNode& object) {
    const std::filesystem::path path = object["template"].path(folder);
    visit(path.empty() ? object : object.over(files.root(path)["object"]));
  });
}

TiledProperties read_properties(const TiledNode& set) {
  TiledProperties properties;
  if (const TiledNode angle = set.property("angle"); angle.present()) {
    properties.angle = static_cast<ByteAngle>(angle.integer(0, 255));
  }
  if (const TiledNode solidity = set.property("solidity"); solidity.present()) {
    properties.solidity = read_solidity(solidity);
  }
  if (const TiledNode material = set.property("material"); material.present()) {
    properties.material = static_cast<Material>(material.integer(0, 255));
  }
  if (const TiledNode path = set.property("path"); path.present()) {
    properties.layers = path.integer(0, 1) == 0 ? Layers::kLayer0 : Layers::kLayer1;
  }
  return properties;
}

Outline read_outline(const TiledNode& object, const Vertex& offset) {
  if (object["capsule"].flag()) throw Error("capsules are not read; use a rectangle and ellipses");
  Outline outline;
  const Vertex size = read_size(object);
  if (object["polygon"].present()) {
    outline.corners = object["polygon"].vertices();
  } else if (!object["polyline"].present() && !object["text"].present() && size.x * size.y != 0) {
    outline = {{{0, 0}, {size.x, 0}, size, {0, size.y}}, object["ellipse"].flag()};
  }
  const Placement placement = read_placement(object, offset);
  for (Vertex& corner : outline.corners) corner = placement.to_world(corner);
  return outline;
}

TiledObject read_object(const TiledNode& object, const Vertex& offset) {
  // A template counts its tile in a tileset of its own.
  if (object["gid"].present() && !object.without_template()["gid"].present()) {
    throw Error("a tile from a template cannot collide; detach it from its template");
  }
  return {read_outline(object, offset), read_properties(object["properties"]), object["gid"].gid(),
          read_placement(object, offset), read_size(object)};
}

std::optional<SwitchLine> read_switch_line(const TiledNode& object, const Vertex& offset) {
  // A game may well have other switches, for doors and lights.
  if (!is_switch(object) || !object["polyline"].present()) return std::nullopt;
  const std::vector<Vertex> points = object["polyline"].vertices();
  if (points.size() != 2) throw Error("a switch line must be a polyline of two points");
  const Placement placement = read_placement(object, offset);
  const auto end = [&](const Vertex& point) {
    const Vertex at = placement.to_world(point);
    return Vec2{static_cast<float>(at.x), static_cast<float>(at.y)};
  };
  const auto layer = [&](std::string_view side, int fallback) {
    return static_cast<std::uint8_t>(object["properties"].property(side).integer(0, 1, fallback));
  };
  SwitchLine line = {end(points[0]), end(points[1]), layer("before", 0), layer("after", 1),
                     object["properties"].property("grounded").flag()};
  // A line drawn without snapping is rarely exact, so one within a pixel of straight is straight.
  const Vec2 extent = {std::abs(line.to.x - line.from.x), std::abs(line.to.y - line.from.y)};
  if (extent.x <= 1 && extent.x < extent.y) line.to.x = line.from.x;
  if (extent.y <= 1 && extent.y < extent.x) line.to.y = line.from.y;
  check_switch_line(line);
  return line;
}

}  // namespace talus::internal
