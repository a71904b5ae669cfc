// Points as text: a line for each, which starts with x, y and z.
#include <algorithm>
#include <cmath>

#include "talus/io/internal/text.h"
#include "talus/readers/internal/contents.h"
#include "talus/readers/internal/lines.h"

namespace talus::internal {
namespace {

/// In the order in which they are tried. A space stands for any run of white space.
constexpr std::string_view kSeparators = ";|\t ,";

std::string_view trimmed(std::string_view text, std::string_view letters = " \t\"") {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

std::string_view take_field(std::string_view& line, char separator) {
  if (separator == ' ') return trimmed(take_word(line));
  line = trimmed(line, " ");
  const std::size_t quoted = line.starts_with('"') ? line.find('"', 1) : 0;
  const std::string_view field = line.substr(0, line.find(separator, quoted));
  line.remove_prefix(std::min(field.size() + 1, line.size()));
  return trimmed(field);
}

/// How the lines of a file are divided, and which of their fields are x, y and z.
struct Layout {
  char separator = ' ';
  Cell fields = {0, 1, 2};

  std::optional<Point> read(std::string_view line) const {
    Point point;
    for (int field = 0; field <= std::max({fields.x, fields.y, fields.z}); ++field) {
      const std::string_view text = take_field(line, separator);
      for (int axis = 0; axis < 3; ++axis) {
        if (fields[axis] != field) continue;
        const std::optional<double> number = parse_number(text);
        if (!number) return std::nullopt;
        point[axis] = *number;
      }
    }
    return point;
  }
};

/// The fields that a header calls x, y and z, if it has all three.
std::optional<Cell> named_fields(std::string_view header) {
  for (const char separator : kSeparators) {
    std::string_view rest = trimmed(header, " #/");
    Cell fields = {-1, -1, -1};
    for (int field = 0; !rest.empty(); ++field) {
      const std::string name = lower_case(std::string(take_field(rest, separator)));
      if (name == "x" || name == "y" || name == "z") fields[name[0] - 'x'] = field;
    }
    if (std::min({fields.x, fields.y, fields.z}) >= 0) return fields;
  }
  return std::nullopt;
}

/// Nothing if the line has no point in any layout.
std::optional<Layout> layout_of(std::string_view line, const Cell& fields) {
  for (const char separator : kSeparators) {
    if (const Layout layout = {separator, fields}; layout.read(line)) return layout;
  }
  return std::nullopt;
}

/// Whether a line that is no point may come before the first: a title, or a count of the points.
/// One that has two of the three numbers is a broken point.
bool is_heading(std::string_view line, const Cell& fields) {
  return std::ranges::none_of(kSeparators, [&](char separator) {
    int numbers = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Layout alone = {separator, Cell{1, 1, 1} * fields[axis]};
      numbers += alone.read(line) ? 1 : 0;
    }
    return numbers >= 2;
  });
}

}  // namespace

Model read_point_text(Reading& reading) {
  std::string text = reading.bytes();
  require_text(text);
  Model cloud;
  Budget count("the file has", kMaxItems, "points");
  Cell fields = Layout().fields;
  std::optional<Layout> layout;
  for (Lines lines(text); lines.next();) {
    const std::string_view line = lines.line();
    const std::string_view content = trimmed(line, " \t\",;|\x1A");
    if (cloud.vertices.empty()) fields = named_fields(line).value_or(fields);
    if (content.empty() || content.starts_with('#') || content.starts_with("//")) continue;

    // A line that is typed in another way than the last is tried in every way.
    std::optional<Point> point = layout ? layout->read(line) : std::nullopt;
    if (!point && (layout = layout_of(line, fields))) point = layout->read(line);
    if (!point && cloud.vertices.empty() && is_heading(line, fields)) continue;
    if (!point) lines.reject("does not have the numbers x, y and z");
    if (!std::isfinite(point->x + point->y + point->z))
      lines.reject("has a coordinate that is NaN or infinite");
    count.spend(1);
    cloud.vertices.push_back(*point);
    if (count.spent() % 65'536 == 0) reading.report(1.0 * lines.end() / text.size());
  }
  if (cloud.vertices.empty()) throw Error("no line has the numbers x, y and z");
  return cloud;
}

}  // namespace talus::internal
