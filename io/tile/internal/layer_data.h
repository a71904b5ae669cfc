// The encodings of a Tiled layer's cells. Each throws `Error` unless there are exactly `count`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace talus::internal {

std::vector<std::uint32_t> decode_csv_cells(std::string_view text, std::size_t count);

/// `compression` is empty, "zlib", "gzip" or "zstd".
std::vector<std::uint32_t> decode_base64_cells(std::string_view text, std::string_view compression,
                                               std::size_t count);

void require_cell_count(std::size_t found, std::size_t count);

}  // namespace talus::internal
