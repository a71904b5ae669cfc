// Files that are read or written a piece at a time. Errors give the cause, and leave the file's
// name to the caller.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace talus::internal {

[[noreturn]] void throw_errno();

/// An open regular file.
class OpenFile {
 public:
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  /// For reading. Throws if it is empty.
  explicit OpenFile(const std::filesystem::path& path);
  ~OpenFile();

  std::uint64_t size() const;

  /// Fills all of `bytes`.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

 protected:
  OpenFile() = default;

  int descriptor() const { return descriptor_; }

  /// Takes ownership of a descriptor that `open` returned.
  void adopt(int descriptor);
  void close_now();

 private:
  int descriptor_ = -1;
};

/// A new file that takes the place of `path` in one step, or else is removed. Except on Windows, if
/// `path` is a symbolic link, the file that it leads to is replaced. That file's permissions are
/// kept.
class ReplacementFile : public OpenFile {
 public:
  /// Throws unless `path` is missing, or a regular file that may be written.
  explicit ReplacementFile(const std::filesystem::path& path);
  ~ReplacementFile();

  void write(std::uint64_t offset, std::span<const std::byte> bytes);

  /// Waits until the bytes are on the disk, and then renames.
  void commit();

 private:
  static std::filesystem::path temporary_beside(const std::filesystem::path& path);

  std::filesystem::path target_;
  std::filesystem::path temporary_;
};

}  // namespace talus::internal
