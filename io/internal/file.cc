#include "talus/io/internal/file.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "talus/core/error.h"

namespace talus::internal {

void throw_file_error(const std::filesystem::path& path, std::string_view cause) {
  throw Error(path.string() + ": " + std::string(cause));
}

void throw_system_error(const std::filesystem::path& path) {
  throw_file_error(path, std::generic_category().message(errno));
}

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw_file_error(path, error.message());
  if (size > limit) {
    throw_file_error(path, "the file has " + std::to_string(size) + " bytes, and the limit is " +
                               std::to_string(limit));
  }
  std::string bytes(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream || !stream.read(bytes.data(), std::ssize(bytes))) throw_system_error(path);
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream stream(path, std::ios::binary);
  if (!stream || !stream.write(bytes.data(), std::ssize(bytes)).flush()) throw_system_error(path);
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return std::ranges::equal(path.extension().string(), extension, {},
                            [](unsigned char letter) { return std::tolower(letter); });
}

}  // namespace talus::internal
