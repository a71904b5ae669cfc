#include "talus/cli/lines.h"

#include <algorithm>
#include <ios>
#include <string>
#include <utility>

#include "talus/core/error.h"

namespace talus::cli {
namespace {

/// The rest of a long line is skipped, but not that of /dev/zero.
constexpr std::size_t kEndlessLineBytes = std::size_t{1} << 28;

/// Waits for at least one byte, and no more. Empty at the end.
std::string read_piece(std::streambuf& input) {
  constexpr std::streamsize kMostBytes = 1 << 16;
  try {
    if (input.sgetc() == std::streambuf::traits_type::eof()) return "";
    std::string piece(std::clamp<std::streamsize>(input.in_avail(), 1, kMostBytes), '\0');
    piece.resize(input.sgetn(piece.data(), std::ssize(piece)));
    return piece;
  } catch (const std::ios_base::failure& failure) {
    throw Error(failure.code().message());
  }
}

/// A byte-order mark may start any line, as files are joined.
bool is_blank(std::string_view line) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return line.size() <= kMaxLineBytes &&
         line.find_first_not_of(" \t", line.starts_with(kMark) ? kMark.size() : 0) ==
             std::string_view::npos;
}

}  // namespace

void read_lines(std::streambuf& input, FunctionRef<bool(std::string_view, std::size_t)> visit,
                FunctionRef<void()> before_waiting) {
  std::string line;
  std::size_t length = 0;
  std::size_t number = 1;
  bool after_return = false;
  for (bool last = false; !last;) {
    if (input.in_avail() <= 0) before_waiting();
    std::string text = read_piece(input);
    last = text.empty();
    if (last) text = "\n";
    for (auto from = text.begin(); from != text.end(); ++from) {
      if (std::exchange(after_return, false) && *from == '\n') continue;
      const auto end =
          std::find_if(from, text.end(), [](char byte) { return byte == '\n' || byte == '\r'; });
      line.append(&*from, std::min<std::size_t>(end - from, kMaxLineBytes + 1 - line.size()));
      length += end - from;
      if (length > kEndlessLineBytes) {
        throw Error("line " + std::to_string(number) + " has no end within " +
                    std::to_string(kEndlessLineBytes) + " bytes");
      }
      if (end == text.end()) break;
      if (!is_blank(line) && !visit(line, number)) return;
      line.clear();
      length = 0;
      ++number;
      after_return = *end == '\r';
      from = end;
    }
  }
}

}  // namespace talus::cli
