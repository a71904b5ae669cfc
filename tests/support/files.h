#pragma once

#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

namespace talus::test {

/// A path in this test's own temporary folder.
inline std::string temporary_path(const std::string& name) { return ::testing::TempDir() + name; }

/// Writes a temporary file, and returns its path.
inline std::string make_file(const std::string& name, std::string_view bytes) {
  std::string path = temporary_path(name);
  std::remove(path.c_str());  // Some file systems make truncation wait for the disk.
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

inline std::string contents_of(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace talus::test
