#include "talus/readers/internal/lines.h"

#include <algorithm>
#include <charconv>

#include "talus/core/error.h"
#include "talus/io/internal/text.h"

namespace talus::internal {

bool Lines::next() {
  if (end_ == text_.size()) return false;
  const std::string_view rest = text_.substr(end_);
  line_ = {rest.begin(), std::ranges::find_if(
                             rest, [](char letter) { return letter == '\n' || letter == '\r'; })};
  const std::string_view ending = rest.substr(line_.size());
  end_ += line_.size() + (ending.starts_with("\r\n") ? 2 : ending.empty() ? 0 : 1);
  ++number_;
  return true;
}

void Lines::reject(const std::string& complaint) const {
  throw Error("line " + std::to_string(number_) + ", " + in_quotes(line_) + ", " + complaint);
}

void require_text(std::string& bytes) {
  if (bytes.find('\0') != std::string::npos) {
    throw Error("it has a zero byte, as UTF-16 would: save it as UTF-8 text");
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
}

std::string_view take_word(std::string_view& text) {
  const auto is_space = [](unsigned char letter) { return letter <= ' '; };
  const auto* const begin = std::ranges::find_if_not(text, is_space);
  const std::string_view word = {begin, std::find_if(begin, text.end(), is_space)};
  text = {word.end(), text.end()};
  return word;
}

std::optional<double> parse_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc()) return std::nullopt;
  if (end == word.end()) return number;
  if (*end != ',' || word.find('.') != std::string_view::npos) return std::nullopt;
  std::string dotted(word);
  dotted[end - word.begin()] = '.';
  return parse_number(dotted);
}

}  // namespace talus::internal
