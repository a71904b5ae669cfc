// Whole files. Every error names the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "talus/core/error.h"

namespace talus::internal {

/// Throws `Error` with the message "path: cause", on one line.
[[noreturn]] void throw_file_error(const std::filesystem::path& path, std::string_view cause);

/// The same, with the cause that `errno` holds.
[[noreturn]] void throw_system_error(const std::filesystem::path& path);

/// Returns `work()`, and puts a file's name, or a place in one, before the message of any `Error`.
template <class Work>
decltype(auto) in_context(const auto& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw_file_error(place, error.what());
  }
}

/// A regular file's bytes. One that is empty, or longer than `limit` bytes, is refused unread.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Creates or replaces a file.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether the name ends in `extension`, given like ".vox", in any letter case.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

}  // namespace talus::internal
