#ifndef _WIN32

#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "talus/core/error.h"
#include "talus/io/internal/open_file.h"

namespace talus::internal {
namespace {

/// Makes a system call, again if a signal interrupts it.
template <class Call>
auto checked(const Call& call) {
  for (;;) {
    if (const auto result = call(); result >= 0) return result;
    if (errno != EINTR) throw_errno();
  }
}

void require_regular(const struct stat& status) {
  if (!S_ISREG(status.st_mode)) throw Error("not a regular file");
}

/// Unlike `canonical`, it follows a link to a file that does not exist yet. There must be no loop.
std::filesystem::path follow_links(std::filesystem::path path) {
  for (;;) {
    std::error_code not_a_link;
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
}

}  // namespace

OpenFile::OpenFile(const std::filesystem::path& path) : OpenFile() {
  // Merely opening a device can act on it, and opening a pipe waits for a writer.
  struct stat status = {};
  checked([&] { return stat(path.c_str(), &status); });
  require_regular(status);
  if (status.st_size == 0) throw Error("the file is empty");
  adopt(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

void OpenFile::close_now() {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
}

std::uint64_t OpenFile::size() const {
  struct stat status = {};
  checked([&] { return fstat(descriptor_, &status); });
  return status.st_size;
}

void OpenFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const std::size_t count = checked(
        [&] { return pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)); });
    if (count == 0) throw Error("the file is cut short");
    offset += count;
    bytes = bytes.subspan(count);
  }
}

ReplacementFile::ReplacementFile(const std::filesystem::path& path) {
  struct stat old = {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && (errno != ENOENT || !path.has_filename())) throw_errno();
  if (exists) {
    require_regular(old);
    checked([&] { return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS); });
  }
  target_ = follow_links(path);

  temporary_ = temporary_beside(target_);
  adopt(open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666));
  if (!exists) return;
  // Only root may give a file away, and some file systems have no permissions to keep.
  std::ignore = fchown(descriptor(), static_cast<uid_t>(-1), old.st_gid);
  std::ignore = fchown(descriptor(), old.st_uid, static_cast<gid_t>(-1));
  fchmod(descriptor(), old.st_mode & 0777);
}

ReplacementFile::~ReplacementFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void ReplacementFile::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t count = checked([&] {
      return pwrite(descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    });
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void ReplacementFile::commit() {
  checked([&] { return fsync(descriptor()); });
  checked([&] { return rename(temporary_.c_str(), target_.c_str()); });
  temporary_.clear();
  // This makes the new name last through a power cut. The save has happened whether or not it
  // works.
  const int folder = open((target_.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

}  // namespace talus::internal

#endif
