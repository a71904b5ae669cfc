// Builds and takes apart .talus files from docs/talus-files.md alone, with none of the library.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include <zlib.h>
#include <zstd.h>

namespace talus::test {

/// The numbers' bytes, one after another.
template <class... Numbers>
std::string bytes(Numbers... numbers) {
  return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

template <class... Numbers>
std::string u8(Numbers... numbers) {
  return bytes(static_cast<std::uint8_t>(numbers)...);
}

inline std::string u64(std::uint64_t number) { return bytes(number); }

struct Section {
  std::string tag;
  std::string content;
  /// What its header says, if that is not the truth.
  std::optional<std::uint64_t> claimed_size;

  friend bool operator==(const Section&, const Section&) = default;
};

/// A file with a true header, whatever follows it.
inline std::string with_header(const std::string& body, std::uint32_t version = 1) {
  const std::string checked = u64(24 + body.size()) + body;
  const auto checksum = static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()));
  return "\x89TALUS\r\n" + bytes(version, checksum) + checked;
}

inline std::string pack(const std::vector<Section>& sections) {
  std::string body;
  for (const auto& [tag, content, claimed_size] : sections) {
    std::string frame(ZSTD_compressBound(content.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), 1));
    body += tag + bytes(0) + u64(frame.size()) + u64(claimed_size.value_or(content.size())) + frame;
  }
  return with_header(body);
}

inline std::vector<Section> unpack(const std::string& file) {
  std::vector<Section> sections;
  for (std::size_t at = 24; at < file.size();) {
    std::uint64_t sizes[2];
    std::memcpy(sizes, &file[at + 8], sizeof sizes);
    const char* frame = &file[at + 24];
    std::string content(sizes[1], '\0');
    content.resize(ZSTD_decompress(content.data(), content.size(), frame,
                                   ZSTD_findFrameCompressedSize(frame, sizes[0])));
    sections.push_back({file.substr(at, 4), content});
    at += 24 + sizes[0];
  }
  return sections;
}

}  // namespace talus::test
