// Lines of numbers, as people and programs write them. Nothing here depends on the locale.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace talus::internal {

/// Text whose lines end in LF, CR or both.
class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text) {}

  /// Moves on to the next line, and returns false if there is none.
  bool next();

  std::string_view line() const { return line_; }
  /// Where the line after it starts.
  std::size_t end() const { return end_; }

  /// Throws `Error` with the line's number and its start, then `complaint`.
  [[noreturn]] void reject(const std::string& complaint) const;

 private:
  std::string_view text_;
  std::string_view line_;
  std::size_t end_ = 0;
  std::size_t number_ = 0;
};

/// Removes a byte order mark. Throws `Error` if the bytes are not text.
void require_text(std::string& bytes);

/// Takes the next run of letters that are not white space from `text`. It is empty at the end.
std::string_view take_word(std::string_view& text);

/// Nothing unless all of `word` is a number. It may have a decimal comma.
std::optional<double> parse_number(std::string_view word);

}  // namespace talus::internal
