// The contents of one section of a .talus file, which stream through zstd.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "talus/core/geometry/vector.h"
#include "talus/core/internal/columns.h"
#include "talus/io/internal/bytes.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

namespace talus::internal {

class OpenFile;
class ReplacementFile;

/// The most items in one list, such as a column of bodies.
inline constexpr std::uint64_t kMaxListItems = 1'000'000'000;
inline constexpr std::uint64_t kMaxTextBytes = 65'536;

/// Where a section's stored bytes lie in the file, and how many they unpack to.
struct SectionExtent {
  std::uint64_t offset = 0;
  std::uint64_t stored_size = 0;
  std::uint64_t content_size = 0;
};

class SectionWriter;

/// For bodies that several processes hold between them. A source writes the values that all of them
/// have for a column, given the address of this process's vector. A filter, given a stored column's
/// length, chooses the range of it that this process keeps.
using ColumnSource = std::function<void(SectionWriter&, const void* column)>;
using ColumnFilter = std::function<Range(std::size_t length)>;

class SectionWriter {
 public:
  SectionWriter(ReplacementFile& file, std::uint64_t offset, ColumnSource source);

  void put_bytes(std::span<const std::byte> bytes);
  void put(Storable auto value) { put_bytes(std::as_bytes(std::span(&value, 1))); }

  template <Storable T>
  void put(const Vector3<T>& vector) {
    for (int axis = 0; axis < 3; ++axis) put(vector[axis]);
  }

  /// The length of a list, whose items come next. Throws `Error` if it is past the limit.
  void put_count(std::size_t count, std::uint64_t limit = kMaxListItems);

  template <class List>
    requires Storable<std::ranges::range_value_t<List>>
  void put_list(const List& list, std::uint64_t limit = kMaxListItems) {
    put_count(list.size(), limit);
    put_bytes(std::as_bytes(std::span(list)));
  }

  /// A list with a value for each body.
  void put_column(const auto& column) { source_ ? source_(*this, &column) : put_list(column); }

  SectionExtent finish();

 private:
  void compress(bool last);
  void store(std::span<const std::byte> bytes);

  ReplacementFile* file_;
  ColumnSource source_;
  SectionExtent extent_;
  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> zstd_;
  std::vector<std::byte> content_;
  std::vector<std::byte> packed_;
};

/// Every call throws `Error` if the section does not hold what is asked for.
class SectionReader {
 public:
  SectionReader(const OpenFile& file, std::string_view tag, const SectionExtent& extent,
                ColumnFilter filter);

  bool at_end() const { return content_left_ == 0; }

  void get_bytes(std::span<std::byte> bytes) {
    take(bytes.size(), [&](std::span<const std::byte> piece) {
      std::ranges::copy(piece, bytes.begin());
      bytes = bytes.subspan(piece.size());
    });
  }

  void skip(std::size_t count) {
    take(count, [](std::span<const std::byte>) {});
  }

  template <Storable T>
  T get() {
    T value;
    get_bytes(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  template <Storable T>
  Vector3<T> get_vector() {
    return {get<T>(), get<T>(), get<T>()};
  }

  /// The length of a list, whose items of `item_size` bytes come next.
  std::size_t get_count(std::size_t item_size, std::uint64_t limit = kMaxListItems);

  template <class List>
    requires Storable<typename List::value_type>
  void get_list(List& list, std::uint64_t limit = kMaxListItems) {
    get_items(list, get_count(sizeof list[0], limit));
  }

  /// A list with a value for each body.
  template <Storable T>
  void get_column(std::vector<T>& column) {
    const std::size_t count = get_count(sizeof(T));
    const Range kept = filter_ ? filter_(count) : Range{0, count};
    skip(kept.begin * sizeof(T));
    get_items(column, kept.end - kept.begin);
    skip((count - kept.end) * sizeof(T));
  }

  /// Checks that nothing is left.
  void finish();

  /// Throws `Error` with this section's name, then `complaint`, such as "has no tile 7".
  [[noreturn]] void reject(const std::string& complaint) const;

 private:
  template <class List>
  void get_items(List& list, std::size_t count) {
    list.clear();
    list.reserve(count);
    // In steps, so that a count with nothing behind it touches no memory.
    while (list.size() < count) {
      const std::size_t done = list.size();
      list.resize(std::min<std::size_t>(count, done + (1 << 16)));
      get_bytes(std::as_writable_bytes(std::span(list).subspan(done)));
    }
  }

  /// Passes the next `count` bytes to `consume`, a piece at a time.
  template <class Consume>
  void take(std::size_t count, const Consume& consume) {
    if (count > content_left_) reject("ends too soon");
    content_left_ -= count;
    while (count > content_.size()) {
      consume(content_);
      count -= content_.size();
      if (!decompress()) reject("unpacks to fewer bytes than it says");
    }
    consume(content_.first(count));
    content_ = content_.subspan(count);
  }

  /// Refills `content_`. Returns false at the end of the frame.
  bool decompress();

  const OpenFile* file_;
  ColumnFilter filter_;
  std::string tag_;
  std::uint64_t offset_;
  std::uint64_t stored_left_;
  std::uint64_t content_left_;
  bool frame_ended_ = false;
  std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> zstd_;
  std::vector<std::byte> packed_buffer_;
  std::vector<std::byte> content_buffer_;
  /// What has not yet been consumed of those two buffers.
  std::span<std::byte> packed_;
  std::span<const std::byte> content_;
};

}  // namespace talus::internal
