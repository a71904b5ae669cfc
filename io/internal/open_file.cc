// What open_file_posix.cc and open_file_windows.cc share.
#include "talus/io/internal/open_file.h"

#include <cerrno>
#include <random>
#include <string>
#include <system_error>

#include "talus/core/error.h"

namespace talus::internal {

void throw_errno() { throw Error(std::generic_category().message(errno)); }

void OpenFile::adopt(int descriptor) {
  if (descriptor < 0) throw_errno();
  descriptor_ = descriptor;
}

OpenFile::~OpenFile() { close_now(); }

std::filesystem::path ReplacementFile::temporary_beside(const std::filesystem::path& path) {
  std::random_device random;
  const std::uint64_t number = std::uniform_int_distribution<std::uint64_t>()(random);
  return path.parent_path() / (".talus-" + std::to_string(number) + ".tmp");
}

}  // namespace talus::internal
