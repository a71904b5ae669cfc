// Whole files. Every error names the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace talus::internal {

/// Throws `Error` with the message "path: cause".
[[noreturn]] void throw_file_error(const std::filesystem::path& path, std::string_view cause);

/// The same, with the cause that `errno` holds.
[[noreturn]] void throw_system_error(const std::filesystem::path& path);

/// A file's bytes. One longer than `limit` bytes is refused before any is read.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Creates or replaces a file.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether the name ends in `extension`, given like ".vox", in any letter case.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

}  // namespace talus::internal
