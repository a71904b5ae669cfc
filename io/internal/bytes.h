// What the binary formats share.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

namespace talus::internal {

static_assert(std::endian::native == std::endian::little,
              "The formats are little-endian, and numbers are copied as they lie in memory.");

/// A type that is stored as its raw bytes. Not `bool`, since most byte values are not a valid one.
template <class T>
concept Storable = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !std::is_same_v<T, bool>;

/// zlib's CRC-32. To go on from earlier bytes, pass theirs as `before`.
std::uint32_t crc32_of(std::span<const std::byte> bytes, std::uint32_t before = 0);

/// Throws `Error`, calling the data `what`, unless `version` is from 1 to `newest`.
void require_version(std::string_view what, std::uint32_t version, std::uint32_t newest);

}  // namespace talus::internal
