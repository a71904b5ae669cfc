#pragma once

#include <string>
#include <string_view>

namespace talus::test {

/// A file of UTF-16 with a byte-order mark, as Windows PowerShell writes.
inline std::string utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : ascii) bytes += {letter, '\0'};
  return bytes;
}

}  // namespace talus::test
