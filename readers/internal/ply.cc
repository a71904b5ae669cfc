// The vertices of a PLY file, as the doubles that surveys store. Its faces are left to assimp.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "talus/io/internal/text.h"
#include "talus/readers/internal/contents.h"
#include "talus/readers/internal/lines.h"

namespace talus::internal {
namespace {

template <class T>
double value_at(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

struct Type {
  std::string_view name;
  std::string_view alias;
  std::size_t size;
  double (*value)(const char* bytes);
  /// What a colour's channel is at its brightest.
  double full;
};

constexpr auto kTypes = std::to_array<Type>({
    {"char", "int8", 1, &value_at<std::int8_t>, 127},
    {"uchar", "uint8", 1, &value_at<std::uint8_t>, 255},
    {"short", "int16", 2, &value_at<std::int16_t>, 255},
    {"ushort", "uint16", 2, &value_at<std::uint16_t>, 65'535},
    {"int", "int32", 4, &value_at<std::int32_t>, 255},
    {"uint", "uint32", 4, &value_at<std::uint32_t>, 255},
    {"float", "float32", 4, &value_at<float>, 1},
    {"double", "float64", 8, &value_at<double>, 1},
});

struct Property {
  std::string_view name;
  const Type* type;
  /// Null unless it is a list.
  const Type* length;
};

struct Element {
  std::string_view name;
  std::uint64_t count;
  std::vector<Property> properties;

  /// The indices of three properties, if it has them all.
  std::optional<Cell> find(const std::array<std::string_view, 3>& names) const {
    Cell indices;
    for (int i = 0; i < 3; ++i) {
      const auto found = std::ranges::find(properties, names[i], &Property::name);
      if (found == properties.end()) return std::nullopt;
      indices[i] = static_cast<int>(found - properties.begin());
    }
    return indices;
  }
};

class PlyFile {
 public:
  explicit PlyFile(std::string_view bytes) {
    Lines lines(bytes);
    for (bool first = true; lines.next(); first = false) {
      std::string_view words = lines.line();
      const std::string_view keyword = take_word(words);
      if (first && keyword != "ply" && keyword != "PLY")
        throw Error("not a PLY file: it must start with \"ply\"");
      if (keyword == "format") format_ = take_word(words);
      if (keyword == "element") add_element(lines, words);
      if (keyword == "property") add_property(lines, words);
      if (keyword != "end_header") continue;
      if (format_ != "ascii" && format_ != "binary_little_endian" &&
          format_ != "binary_big_endian") {
        throw Error("its header gives no format that PLY has");
      }
      rest_ = bytes.substr(lines.end());
      return;
    }
    throw Error("the file is cut short, within its header");
  }

  const std::vector<Element>& elements() const { return elements_; }
  std::size_t bytes_left() const { return rest_.size(); }

  /// Reads the next item, which is of that element. A list gives its length.
  void read(const Element& element, std::vector<double>& values) {
    values.clear();
    for (const Property& property : element.properties) {
      values.push_back(take(property.length != nullptr ? *property.length : *property.type));
      if (property.length == nullptr) continue;
      if (!(values.back() >= 0 && values.back() <= static_cast<double>(kMaxItems)))
        throw Error("a list has an impossible length");
      for (auto left = static_cast<std::size_t>(values.back()); left > 0; --left)
        take(*property.type);
    }
  }

 private:
  void add_element(const Lines& lines, std::string_view words) {
    const std::string_view name = take_word(words);
    const double count = parse_number(take_word(words)).value_or(-1);
    if (!(count >= 0 && count <= static_cast<double>(kMaxItems)))
      lines.reject("must give a count from 0 to " + std::to_string(kMaxItems));
    elements_.push_back({name, static_cast<std::uint64_t>(count)});
  }

  void add_property(const Lines& lines, std::string_view words) {
    const auto type_of = [&](std::string_view name) {
      for (const Type& type : kTypes) {
        if (name == type.name || name == type.alias) return &type;
      }
      lines.reject("has a type that PLY does not");
    };
    if (elements_.empty()) lines.reject("comes before any element");
    const std::string_view first = take_word(words);
    const Type* const length = first == "list" ? type_of(take_word(words)) : nullptr;
    const Type* const type = type_of(length != nullptr ? take_word(words) : first);
    elements_.back().properties.push_back({take_word(words), type, length});
  }

  double take(const Type& type) {
    if (format_ == "ascii") {
      const std::string_view word = take_word(rest_);
      if (const std::optional<double> number = parse_number(word)) return *number;
      throw Error(word.empty() ? "the file is cut short" : in_quotes(word) + " is not a number");
    }
    if (rest_.size() < type.size) throw Error("the file is cut short");
    static_assert(std::endian::native == std::endian::little);
    std::array<char, sizeof(double)> bytes = {};
    rest_.copy(bytes.data(), type.size);
    rest_.remove_prefix(type.size);
    if (format_ == "binary_big_endian") std::ranges::reverse(std::span(bytes).first(type.size));
    return type.value(bytes.data());
  }

  std::string_view format_;
  std::vector<Element> elements_;
  std::string_view rest_;
};

void read_vertices(PlyFile& file, const Element& element, const Reading& reading, Model& cloud) {
  const std::optional<Cell> place = element.find({"x", "y", "z"});
  const std::optional<Cell> color = element.find({"red", "green", "blue"});
  if (!place) throw Error("its vertices do not have the properties x, y and z");
  if (element.count > file.bytes_left()) throw Error("the file is cut short");
  cloud.vertices.reserve(element.count);
  ColorMaterials materials;
  std::vector<double> values;
  const auto channel = [&](int index) {
    const double share = values[index] / element.properties[index].type->full;
    return static_cast<std::uint8_t>(std::lround(255 * (share > 0 ? std::min(share, 1.0) : 0)));
  };
  for (std::uint64_t i = 0; i < element.count; ++i) {
    file.read(element, values);
    cloud.vertices.push_back({values[place->x], values[place->y], values[place->z]});
    if (color)
      cloud.materials.push_back(
          materials.add({channel(color->x), channel(color->y), channel(color->z)}));
    if (i % 65'536 == 0) reading.report(0.5 * i / element.count);
  }
  cloud.colors = materials.colors();
}

}  // namespace

Model read_ply(Reading& reading) {
  std::string bytes = reading.bytes();
  if (bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE")) require_text(bytes);
  PlyFile file(bytes);
  Model cloud;
  bool has_faces = false;
  std::vector<double> values;
  for (const Element& element : file.elements()) {
    if (element.name == "vertex" && cloud.vertices.empty()) {
      read_vertices(file, element, reading, cloud);
    } else if (!element.properties.empty()) {
      // Even faces are read, since assimp does not notice a file that is cut short.
      for (std::uint64_t i = 0; i < element.count; ++i) file.read(element, values);
      has_faces |= element.count > 0 && (element.name == "face" || element.name == "tristrips");
    }
  }
  if (cloud.vertices.empty()) throw Error("the file holds no vertex");
  return has_faces ? read_mesh(reading, std::move(bytes), std::move(cloud.vertices))
                   : std::move(cloud);
}

}  // namespace talus::internal
