#include "talus/io/talus_file.h"

#include "talus/io/internal/archive.h"

namespace talus {

TerrainKind read_talus_kind(const std::filesystem::path& path) {
  return internal::read_archive(
      path, [](const internal::ArchiveReader& archive) { return archive.kind(); });
}

}  // namespace talus
