#include "talus/io/internal/file.h"

#include <cerrno>
#include <fstream>
#include <span>
#include <system_error>

#include "talus/io/internal/open_file.h"
#include "talus/io/internal/text.h"

namespace talus::internal {

void throw_file_error(const std::filesystem::path& path, std::string_view cause) {
  throw Error(on_one_line(path.string() + ": " + std::string(cause)));
}

void throw_system_error(const std::filesystem::path& path) {
  throw_file_error(path, std::generic_category().message(errno));
}

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  return in_context(path, [&] {
    const OpenFile file(path);
    const std::uint64_t size = file.size();
    if (size > limit) {
      throw Error("the file has " + std::to_string(size) + " bytes, and the limit is " +
                  std::to_string(limit));
    }
    std::string bytes(size, '\0');
    file.read(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
  });
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream stream(path, std::ios::binary);
  if (!stream || !stream.write(bytes.data(), std::ssize(bytes)).flush()) throw_system_error(path);
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return lower_case(path.extension().string()) == extension;
}

}  // namespace talus::internal
