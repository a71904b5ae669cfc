#ifdef _WIN32

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include "talus/core/error.h"
#include "talus/io/internal/open_file.h"

namespace talus::internal {
namespace {

namespace fs = std::filesystem;

void require(BOOL succeeded) {
  if (succeeded == 0) throw Error(std::system_category().message(static_cast<int>(GetLastError())));
}

HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

/// Whether it exists. Throws if it does, and is no regular file.
bool is_there(const fs::path& path) {
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (fs::exists(status) && !fs::is_regular_file(status)) throw Error("not a regular file");
  return fs::exists(status);
}

/// Reads or writes all of `bytes`, with `ReadFile` or `WriteFile`.
void transfer(const auto& call, int descriptor, std::uint64_t offset, auto bytes) {
  while (!bytes.empty()) {
    OVERLAPPED place = {};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    const auto wanted = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 30));
    DWORD count = 0;
    require(call(handle_of(descriptor), bytes.data(), wanted, &count, &place) ||
            GetLastError() == ERROR_HANDLE_EOF);
    if (count == 0) throw Error("the file is cut short");
    offset += count;
    bytes = bytes.subspan(count);
  }
}

}  // namespace

OpenFile::OpenFile(const fs::path& path) : OpenFile() {
  is_there(path);
  adopt(_wopen(path.c_str(), _O_RDONLY | _O_BINARY | _O_NOINHERIT));
  if (size() == 0) throw Error("the file is empty");
}

void OpenFile::close_now() {
  if (descriptor_ >= 0) _close(std::exchange(descriptor_, -1));
}

std::uint64_t OpenFile::size() const {
  const std::int64_t length = _filelengthi64(descriptor_);
  if (length < 0) throw_errno();
  return static_cast<std::uint64_t>(length);
}

void OpenFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  transfer(&ReadFile, descriptor_, offset, bytes);
}

ReplacementFile::ReplacementFile(const fs::path& path) : target_(path) {
  constexpr int kMayWrite = 2;
  if (is_there(path) && _waccess(path.c_str(), kMayWrite) != 0) throw_errno();
  temporary_ = temporary_beside(path);
  adopt(_wopen(temporary_.c_str(), _O_RDWR | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
               _S_IREAD | _S_IWRITE));
}

// Windows neither removes nor renames a file that is open.

ReplacementFile::~ReplacementFile() {
  close_now();
  if (!temporary_.empty()) _wunlink(temporary_.c_str());
}

void ReplacementFile::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  transfer(&WriteFile, descriptor(), offset, bytes);
}

void ReplacementFile::commit() {
  require(FlushFileBuffers(handle_of(descriptor())));
  close_now();
  require(MoveFileExW(temporary_.c_str(), target_.c_str(),
                      MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
  temporary_.clear();
}

}  // namespace talus::internal

#endif
