#include "talus/io/tile/internal/layer_data.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <memory>
#include <span>
#include <string>

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "talus/core/error.h"
#include "talus/io/internal/text.h"

namespace talus::internal {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

std::string decode_base64(std::string_view text) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::uint32_t bits = 0;
  int pending = 0;
  for (const char letter : text) {
    const std::size_t digit = kDigits.find(letter);
    if (digit == std::string_view::npos) {
      if (letter == '=' || kSpace.find(letter) != std::string_view::npos) continue;
      throw Error("its data is not valid base64");
    }
    bits = bits << 6 | static_cast<std::uint32_t>(digit);
    pending += 6;
    if (pending < 8) continue;
    pending -= 8;
    bytes += static_cast<char>(bits >> pending);
  }
  return bytes;
}

/// Returns how many bytes it wrote.
std::size_t decompress(std::string& packed, std::string_view compression, std::span<char> out) {
  const auto broken = [&](const char* cause) {
    return Error("its " + std::string(compression) + " data is broken: " + cause);
  };
  constexpr const char* kTooLong = "it is longer than the layer";
  if (compression == "zstd") {
    const std::size_t size = ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size());
    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) throw broken(kTooLong);
    if (ZSTD_isError(size) != 0) throw broken(ZSTD_getErrorName(size));
    return size;
  }
  if (compression != "zlib" && compression != "gzip") {
    throw Error("its compression " + in_quotes(compression) + " is not zlib, gzip or zstd");
  }
  z_stream stream = {.next_in = reinterpret_cast<Bytef*>(packed.data()),
                     .avail_in = static_cast<uInt>(packed.size()),
                     .next_out = reinterpret_cast<Bytef*>(out.data()),
                     .avail_out = static_cast<uInt>(out.size())};
  constexpr int kEitherHeader = MAX_WBITS + 32;
  if (inflateInit2(&stream, kEitherHeader) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> cleanup(&stream, &inflateEnd);
  if (inflate(&stream, Z_FINISH) == Z_STREAM_END) return stream.total_out;
  if (stream.msg != nullptr) throw broken(stream.msg);
  throw broken(stream.avail_in == 0 ? "it ends early" : kTooLong);
}

}  // namespace

void require_cell_count(std::size_t found, std::size_t count) {
  if (found == count) return;
  throw Error("its data has " + std::to_string(found) + " cells, but its size needs " +
              std::to_string(count));
}

std::vector<std::uint32_t> decode_csv_cells(std::string_view text, std::size_t count) {
  constexpr std::string_view kBetween = ", \t\r\n";
  std::vector<std::uint32_t> cells;
  for (std::size_t at = text.find_first_not_of(kBetween); at != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(kBetween, at) - at);
    const char* end = word.data() + word.size();
    const std::from_chars_result read = std::from_chars(word.data(), end, cells.emplace_back());
    if (read.ec != std::errc() || read.ptr != end) {
      throw Error(in_quotes(word) + " in its data is not a tile number");
    }
    at = text.find_first_not_of(kBetween, at + word.size());
  }
  require_cell_count(cells.size(), count);
  return cells;
}

std::vector<std::uint32_t> decode_base64_cells(std::string_view text, std::string_view compression,
                                               std::size_t count) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::size_t kCellBytes = sizeof(std::uint32_t);
  std::string packed = decode_base64(text);
  // zlib needs somewhere to write, even for no cells.
  std::vector<std::uint32_t> cells(std::max<std::size_t>(count, 1));
  const std::span out(reinterpret_cast<char*>(cells.data()), count * kCellBytes);
  if (compression.empty()) packed.copy(out.data(), out.size());
  const std::size_t size =
      compression.empty() ? packed.size() : decompress(packed, compression, out);
  require_cell_count(size / kCellBytes, count);
  cells.resize(count);
  return cells;
}

}  // namespace talus::internal
