#include "talus/io/tile/internal/tiled_objects.h"

#include <algorithm>
#include <cmath>
#include <utility>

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

std::string place_of(const TiledNode& object) { return "object " + excerpt(object["id"].text()); }

void for_each_object(const TiledNode& group, FunctionRef<void(const TiledNode&)> visit) {
  for (const TiledNode& object : group["objects"].items()) {
    in_context(place_of(object), [&] { visit(object); });
  }
}

std::uint8_t read_layer_number(const TiledNode& value) {
  return static_cast<std::uint8_t>(value.integer(0, 1));
}

template <class Read>
auto read_property(const TiledNode& set, std::string_view name, TiledWarnings& warnings,
                   const Read& read) -> std::optional<decltype(read(set))> {
  const auto [value, type] = set.property(name);
  if (!value.present()) return std::nullopt;
  try {
    // The value of a link to an object is its id, which may well be 0 or 1.
    if (type == "object") throw Error(std::string(name) + " links to an object");
    return read(value);
  } catch (const Error& error) {
    warnings.add("a property is ignored: " + std::string(error.what()));
    return std::nullopt;
  }
}

/// The key that gives an object its shape, or none for a rectangle. An instance's own comes first.
std::string_view kind_of(const TiledNode& object) {
  for (const TiledNode& source : {object.without_template(), object}) {
    for (const std::string_view kind : {"polygon", "polyline", "text"}) {
      if (source[kind].present()) return kind;
    }
    for (const std::string_view kind : {"point", "ellipse", "capsule"}) {
      if (source[kind].flag()) return kind;
    }
  }
  return {};
}

Outline in_box(const Vertex& low, const Vertex& high, Outline::Kind kind) {
  return {{low, {high.x, low.y}, high, {low.x, high.y}}, kind};
}

/// A rectangle between two discs.
std::vector<Outline> capsule_of(const Vertex& size) {
  const Vertex low = {std::min(size.x, 0.0), std::min(size.y, 0.0)};
  const Vertex high = {std::max(size.x, 0.0), std::max(size.y, 0.0)};
  const double across = std::min(std::abs(size.x), std::abs(size.y));
  const Vertex cap = std::abs(size.x) > across ? Vertex{across / 2, 0} : Vertex{0, across / 2};
  return {in_box({low.x + cap.x, low.y + cap.y}, {high.x - cap.x, high.y - cap.y},
                 Outline::Kind::kPolygon),
          in_box(low, {low.x + across, low.y + across}, Outline::Kind::kEllipse),
          in_box({high.x - across, high.y - across}, high, Outline::Kind::kEllipse)};
}

/// In the object's own coordinates.
std::vector<Outline> read_outlines(const TiledNode& object) {
  const std::string_view kind = kind_of(object);
  if (kind == "polygon" || kind == "polyline") {
    std::vector<Vertex> points = object[kind].vertices();
    if (points.size() < 2) return {};
    const bool closes = points.size() > 3 && std::abs(points.front().x - points.back().x) < 0.5 &&
                        std::abs(points.front().y - points.back().y) < 0.5;
    return {{std::move(points),
             kind == "polygon" || closes ? Outline::Kind::kPolygon : Outline::Kind::kLine}};
  }
  const Vertex size = read_size(object);
  if (kind == "point" || kind == "text" || size.x * size.y == 0) return {};
  if (kind == "capsule") return capsule_of(size);
  return {in_box({}, size, kind == "ellipse" ? Outline::Kind::kEllipse : Outline::Kind::kPolygon)};
}

/// A level or upright line that ends on the edge of a pixel does not go on into it.
void trim_ends(std::vector<Vertex>& points) {
  const auto trim = [](Vertex& end, const Vertex& next) {
    if (end.y == next.y && end.x > next.x) end.x = std::nextafter(end.x, next.x);
    if (end.x == next.x && end.y > next.y) end.y = std::nextafter(end.y, next.y);
  };
  trim(points.front(), points[1]);
  trim(points.back(), points[points.size() - 2]);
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

void TiledObjectGroup::for_each(const TiledFiles& files, TiledWarnings& warnings,
                                FunctionRef<void(const TiledNode&, TiledWarnings&)> visit) const {
  for_each_object(node, [&](const TiledNode& object) {
    const std::filesystem::path path = object["template"].path(folder);
    TiledWarnings own;
    visit(path.empty() ? object : object.over(files.root(path)["object"]), own);
    if (!own.list().empty()) warnings.add(own, place_of(object));
  });
}

TiledProperties read_properties(const TiledNode& set, TiledWarnings& warnings) {
  const auto byte = [](const TiledNode& value) {
    return static_cast<std::uint8_t>(value.integer(0, 255));
  };
  const auto layers = [](const TiledNode& value) {
    return read_layer_number(value) == 0 ? Layers::kLayer0 : Layers::kLayer1;
  };
  return {read_property(set, "angle", warnings, byte),
          read_property(set, "solidity", warnings, read_solidity),
          read_property(set, "material", warnings, byte),
          read_property(set, "path", warnings, layers)};
}

TiledObject read_object(const TiledNode& object, const Vertex& offset, TiledWarnings& warnings) {
  const Placement placement = read_placement(object, offset);
  std::vector<Outline> outlines = read_outlines(object);
  for (Outline& outline : outlines) {
    for (Vertex& corner : outline.corners) corner = placement.to_world(corner);
    if (outline.kind == Outline::Kind::kLine) trim_ends(outline.corners);
  }
  return {.shapes = {std::move(outlines), read_properties(object["properties"], warnings)},
          .gid = object["gid"].gid(),
          .placement = placement,
          .size = read_size(object)};
}

std::optional<SwitchLine> read_switch_line(const TiledNode& object, const Vertex& offset,
                                           TiledWarnings& warnings) {
  // A game may well have other switches, for doors and lights.
  if (!is_switch(object) || kind_of(object) != "polyline") return std::nullopt;
  const std::vector<Vertex> points = object["polyline"].vertices();
  if (points.size() != 2) throw Error("a switch line must be a polyline of two points");
  const Placement placement = read_placement(object, offset);
  const auto end = [&](const Vertex& point) {
    const Vertex at = placement.to_world(point);
    return Vec2{static_cast<float>(at.x), static_cast<float>(at.y)};
  };
  const TiledNode set = object["properties"];
  const auto flag = [](const TiledNode& value) { return value.flag(); };
  SwitchLine line = {end(points[0]), end(points[1]),
                     read_property(set, "before", warnings, read_layer_number).value_or(0),
                     read_property(set, "after", warnings, read_layer_number).value_or(1),
                     read_property(set, "grounded", warnings, flag).value_or(false)};
  // A line drawn without snapping is rarely exact, so one within a pixel of straight is straight.
  const Vec2 extent = {std::abs(line.to.x - line.from.x), std::abs(line.to.y - line.from.y)};
  if (extent.x <= 1 && extent.x < extent.y) line.to.x = line.from.x;
  if (extent.y <= 1 && extent.y < extent.x) line.to.y = line.from.y;
  check_switch_line(line);
  return line;
}

}  // namespace talus::internal
