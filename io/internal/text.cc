#include "talus/io/internal/text.h"

#include <algorithm>

#include "talus/core/error.h"

namespace talus::internal {

std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  return text;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMostBytes = 60;
  if (text.size() <= kMostBytes) return on_one_line(std::string(text));
  std::size_t end = kMostBytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Within a character of UTF-8.
  return on_one_line(std::string(text.substr(0, end))) + "...";
}

std::string in_quotes(std::string_view text) { return "'" + excerpt(text) + "'"; }

std::size_t count_json_parts(std::string_view text, int max_depth) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error("it has a zero byte, as UTF-16 would: save it as UTF-8");
  }
  std::size_t parts = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      ++parts;
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (letter == '[' || letter == '{') {
      ++parts;
      require_shallow(++depth, max_depth);
    } else if (letter == ']' || letter == '}') {
      --depth;
    }
  }
  return parts;
}

void require_shallow(int depth, int max_depth) {
  if (depth > max_depth) throw Error("it nests more than " + std::to_string(max_depth) + " deep");
}

}  // namespace talus::internal
