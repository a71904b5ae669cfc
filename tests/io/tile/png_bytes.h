// Writes the pieces of PNG files, for fixtures that libpng would not write.
#pragma once

#include <cstdint>
#include <string>

#include <zlib.h>

namespace talus::test::png {

inline std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

inline std::string deflated(const std::string& plain) {
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
            reinterpret_cast<const Bytef*>(plain.data()), plain.size(), Z_BEST_SPEED);
  return packed.substr(0, size);
}

/// Given its kind and then its content.
inline std::string chunk(const std::string& body) {
  return big_endian(body.size() - 4) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// The body of an IHDR chunk.
inline std::string header(int width, int height, char depth, char color_type,
                          bool interlaced = false) {
  return "IHDR" + big_endian(width) + big_endian(height) +
         std::string{depth, color_type, 0, 0, static_cast<char>(interlaced)};
}

inline std::string file(const std::string& chunks) {
  return "\x89PNG\r\n\x1A\n" + chunks + chunk("IEND");
}

}  // namespace talus::test::png
