#include "talus/io/internal/archive.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

namespace talus::internal {
namespace {

/// The first byte is not text, and the last two show a transfer that has changed line endings.
constexpr std::array<char, 8> kMagic = {'\x89', 'T', 'A', 'L', 'U', 'S', '\r', '\n'};
constexpr std::uint32_t kVersion = 2;
constexpr std::size_t kMaxSections = 1024;

constexpr std::array kNeededTags = {tag::kVoxelWorld,   tag::kVoxelTree, tag::kStream,
                                    tag::kTileRuns,     tag::kTileSet,   tag::kSwitchLines,
                                    tag::kTileMixtures, tag::kFrame};

struct FileHeader {
  std::array<char, 8> magic = {};
  std::uint32_t version = 0;
  /// Of everything after it.
  std::uint32_t checksum = 0;
  std::uint64_t size = 0;
};

struct SectionHeader {
  std::array<char, 4> tag = {};
  std::uint32_t reserved = 0;
  std::uint64_t stored_size = 0;
  std::uint64_t content_size = 0;
};

static_assert(sizeof(FileHeader) == 24 && sizeof(SectionHeader) == 24);

template <class Header>
std::span<std::byte> bytes_of(Header& header) {
  return std::as_writable_bytes(std::span(&header, 1));
}

std::uint32_t checksum_of(const OpenFile& file, std::uint64_t size) {
  std::vector<std::byte> buffer(1 << 17);
  std::uint32_t checksum = 0;
  for (std::uint64_t offset = offsetof(FileHeader, size); offset < size; offset += buffer.size()) {
    buffer.resize(std::min<std::uint64_t>(buffer.size(), size - offset));
    file.read(offset, buffer);
    checksum = crc32_of(buffer, checksum);
  }
  return checksum;
}

[[noreturn]] void throw_corrupt(const std::string& cause) {
  throw Error("the file is corrupt: " + cause);
}

void check_header(const OpenFile& file, std::uint64_t size) {
  FileHeader header;
  file.read(0, bytes_of(header).first(std::min<std::uint64_t>(size, sizeof header)));
  if (std::memcmp(&header.magic, &kMagic, std::min<std::uint64_t>(size, kMagic.size())) != 0) {
    throw Error("not a .talus file");
  }
  if (size < sizeof header) throw Error("the file is cut short, within its header");
  require_version("the file", header.version, kVersion);
  if (size != header.size) {
    throw Error(std::string(size < header.size ? "the file is cut short" : "the file is corrupt") +
                ": it has " + std::to_string(size) + " bytes, and its header says " +
                std::to_string(header.size));
  }
  if (header.checksum != checksum_of(file, size)) throw_corrupt("its checksum does not match");
}

void check_tag(const std::string& tag) {
  if (!std::ranges::all_of(tag, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    throw_corrupt("a section's tag is not text");
  }
  if (tag[0] >= 'A' && tag[0] <= 'Z' && std::ranges::count(kNeededTags, tag) == 0) {
    throw Error("the file is from a newer Talus: this one cannot read its " + tag + " section");
  }
}

}  // namespace

ArchiveWriter::ArchiveWriter(const std::filesystem::path& path)
    : file_(path), size_(sizeof(FileHeader)) {}

void ArchiveWriter::write(std::string_view tag, FunctionRef<void(SectionWriter&)> fill) {
  SectionWriter section(file_, size_ + sizeof(SectionHeader), source_);
  fill(section);
  if (tag == tag::kFrame) version_ = 2;
  const SectionExtent extent = section.finish();
  SectionHeader header = {.stored_size = extent.stored_size, .content_size = extent.content_size};
  tag.copy(header.tag.data(), header.tag.size());
  file_.write(size_, bytes_of(header));
  size_ = extent.offset + extent.stored_size;
}

void ArchiveWriter::write_name(const std::string& name) {
  if (name.empty()) return;
  write(tag::kName, [&](SectionWriter& out) { out.put_list(name, kMaxTextBytes); });
}

void ArchiveWriter::commit() {
  FileHeader header = {.magic = kMagic, .version = version_, .size = size_};
  file_.write(0, bytes_of(header));
  header.checksum = checksum_of(file_, size_);
  file_.write(0, bytes_of(header));
  file_.commit();
}

ArchiveReader::ArchiveReader(const std::filesystem::path& path, ColumnFilter filter)
    : file_(path), filter_(std::move(filter)) {
  const std::uint64_t size = file_.size();
  check_header(file_, size);
  for (std::uint64_t offset = sizeof(FileHeader); offset < size;) {
    SectionHeader header;
    file_.read(offset, bytes_of(header));
    offset += sizeof header;
    const std::string tag(header.tag.begin(), header.tag.end());
    check_tag(tag);
    if (header.stored_size > size - offset) throw_corrupt("its " + tag + " section passes its end");
    if (has(tag)) throw_corrupt("it has two " + tag + " sections");
    if (sections_.size() == kMaxSections) {
      throw_corrupt("it passes the limit of " + std::to_string(kMaxSections) + " sections");
    }
    sections_[tag] = {offset, header.stored_size, header.content_size};
    offset += header.stored_size;
  }
}

TerrainKind ArchiveReader::kind() const {
  if (has(tag::kVoxelWorld) == has(tag::kTileRuns)) throw_corrupt("it does not hold one world");
  return has(tag::kVoxelWorld) ? TerrainKind::kVoxels : TerrainKind::kTiles;
}

void ArchiveReader::require_kind(TerrainKind wanted) const {
  if (kind() == wanted) return;
  throw Error(wanted == TerrainKind::kVoxels ? "the file holds tiles, not voxels"
                                             : "the file holds voxels, not tiles");
}

const SectionExtent& ArchiveReader::extent(std::string_view tag) const {
  const auto found = sections_.find(tag);
  if (found == sections_.end()) throw_corrupt("it has no " + std::string(tag) + " section");
  return found->second;
}

void ArchiveReader::read(std::string_view tag, FunctionRef<void(SectionReader&)> parse) const {
  SectionReader section(file_, tag, extent(tag), filter_);
  parse(section);
  section.finish();
}

std::string ArchiveReader::read_name() const {
  std::string name;
  if (has(tag::kName))
    read(tag::kName, [&](SectionReader& in) { in.get_list(name, kMaxTextBytes); });
  return name;
}

void write_archive(const std::filesystem::path& path, FunctionRef<void(ArchiveWriter&)> fill) {
  in_context(path, [&] {
    ArchiveWriter archive(path);
    fill(archive);
    archive.commit();
  });
}

}  // namespace talus::internal
