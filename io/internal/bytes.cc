#include "talus/io/internal/bytes.h"

#include <string>

#include <zlib.h>

#include "talus/core/error.h"

namespace talus::internal {

std::uint32_t crc32_of(std::span<const std::byte> bytes, std::uint32_t before) {
  if (bytes.empty()) return before;  // zlib takes a null pointer as a request to start again.
  return static_cast<std::uint32_t>(
      crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void require_version(std::string_view what, std::uint32_t version, std::uint32_t newest) {
  if (version == 0) throw Error(std::string(what) + " is corrupt: there is no format version 0");
  if (version <= newest) return;
  throw Error(std::string(what) + " is from a newer Talus: its format version is " +
              std::to_string(version) + ", and this one reads up to " + std::to_string(newest));
}

}  // namespace talus::internal
