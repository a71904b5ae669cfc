#include "talus/io/internal/section.h"

#include <new>
#include <utility>

#include <zstd.h>

#include "talus/core/error.h"
#include "talus/io/internal/open_file.h"

namespace talus::internal {
namespace {

constexpr std::size_t kBufferSize = 1 << 17;

/// A section is stored in no fewer bytes than its content over this, so a small file cannot ask for
/// much memory or time. One that compresses better is padded.
constexpr std::uint64_t kMaxExpansion = 1024;

std::string past_the_limit(std::uint64_t count, std::uint64_t limit) {
  return "a list of " + std::to_string(count) + " items, and the limit is " + std::to_string(limit);
}

}  // namespace

SectionWriter::SectionWriter(ReplacementFile& file, std::uint64_t offset, ColumnSource source)
    : file_(&file),
      source_(std::move(source)),
      extent_{.offset = offset},
      zstd_(ZSTD_createCCtx(), &ZSTD_freeCCtx),
      packed_(kBufferSize) {
  if (!zstd_) throw std::bad_alloc();
  content_.reserve(kBufferSize);
}

void SectionWriter::put_bytes(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const std::span piece = bytes.first(std::min(bytes.size(), kBufferSize - content_.size()));
    content_.insert(content_.end(), piece.begin(), piece.end());
    bytes = bytes.subspan(piece.size());
    if (content_.size() == kBufferSize) compress(false);
  }
}

void SectionWriter::put_count(std::size_t count, std::uint64_t limit) {
  if (count > limit) throw Error("the file would have " + past_the_limit(count, limit));
  put(std::uint64_t{count});
}

SectionExtent SectionWriter::finish() {
  compress(true);
  const std::uint64_t least = extent_.content_size / kMaxExpansion;
  if (extent_.stored_size < least) store(std::vector<std::byte>(least - extent_.stored_size));
  return extent_;
}

void SectionWriter::compress(bool last) {
  ZSTD_inBuffer input = {content_.data(), content_.size(), 0};
  for (bool done = false; !done;) {
    ZSTD_outBuffer output = {packed_.data(), packed_.size(), 0};
    const std::size_t left =
        ZSTD_compressStream2(zstd_.get(), &output, &input, last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(left)) throw Error(std::string("zstd: ") + ZSTD_getErrorName(left));
    store(std::span(packed_).first(output.pos));
    done = last ? left == 0 : input.pos == input.size;
  }
  extent_.content_size += content_.size();
  content_.clear();
}

void SectionWriter::store(std::span<const std::byte> bytes) {
  file_->write(extent_.offset + extent_.stored_size, bytes);
  extent_.stored_size += bytes.size();
}

SectionReader::SectionReader(const OpenFile& file, std::string_view tag,
                             const SectionExtent& extent, ColumnFilter filter)
    : file_(&file),
      filter_(std::move(filter)),
      tag_(tag),
      offset_(extent.offset),
      stored_left_(extent.stored_size),
      content_left_(extent.content_size),
      zstd_(ZSTD_createDCtx(), &ZSTD_freeDCtx),
      packed_buffer_(kBufferSize),
      content_buffer_(kBufferSize) {
  if (!zstd_) throw std::bad_alloc();
  if (extent.content_size / kMaxExpansion > extent.stored_size) {
    reject("unpacks from " + std::to_string(extent.stored_size) + " bytes to " +
           std::to_string(extent.content_size) + ", and the limit is " +
           std::to_string(kMaxExpansion) + " times as many");
  }
}

std::size_t SectionReader::get_count(std::size_t item_size, std::uint64_t limit) {
  const auto count = get<std::uint64_t>();
  if (count > limit) reject("has " + past_the_limit(count, limit));
  if (count > content_left_ / item_size) reject("ends too soon");
  return count;
}

void SectionReader::finish() {
  if (!at_end()) reject("has bytes left over");
  if (!content_.empty() || decompress()) reject("unpacks to more bytes than it says");
}

void SectionReader::reject(const std::string& complaint) const {
  throw Error("the file is corrupt: its " + tag_ + " section " + complaint);
}

bool SectionReader::decompress() {
  while (!frame_ended_) {
    if (packed_.empty()) {
      packed_ = std::span(packed_buffer_).first(std::min<std::uint64_t>(stored_left_, kBufferSize));
      file_->read(offset_, packed_);
      offset_ += packed_.size();
      stored_left_ -= packed_.size();
    }
    ZSTD_inBuffer input = {packed_.data(), packed_.size(), 0};
    ZSTD_outBuffer output = {content_buffer_.data(), content_buffer_.size(), 0};
    const std::size_t wanted = ZSTD_decompressStream(zstd_.get(), &output, &input);
    if (ZSTD_isError(wanted))
      reject(std::string("cannot be unpacked: ") + ZSTD_getErrorName(wanted));
    frame_ended_ = wanted == 0;
    packed_ = packed_.subspan(input.pos);
    content_ = std::span(content_buffer_).first(output.pos);
    if (!content_.empty()) return true;
    if (input.size == 0 && !frame_ended_) reject("ends within its zstd frame");
  }
  return false;
}

}  // namespace talus::internal
