#include "talus/readers/internal/contents.h"

#include <span>

#include "talus/io/internal/open_file.h"

namespace talus::internal {

std::string Reading::bytes() const {
  constexpr std::uint64_t kMaxFileBytes = std::uint64_t{1} << 32;
  const OpenFile file(path);
  if (file.size() > kMaxFileBytes) {
    throw Error("the file has " + std::to_string(file.size()) + " bytes, and the limit is " +
                std::to_string(kMaxFileBytes));
  }
  std::string contents(file.size(), '\0');
  file.read(0, std::as_writable_bytes(std::span(contents)));
  return contents;
}

Material ColorMaterials::add(const Color& color) {
  Material& material =
      materials_[(color.red * 6 / 256 * 7 + color.green * 7 / 256) * 6 + color.blue * 6 / 256];
  if (material == kAir) {
    sums_.emplace_back();
    material = static_cast<Material>(sums_.size());
  }
  Sum& sum = sums_[material - 1];
  sum = {sum.channels + vector_cast<double>(Cell{color.red, color.green, color.blue}),
         sum.count + 1};
  return material;
}

std::vector<Color> ColorMaterials::colors() const {
  std::vector<Color> means;
  for (const Sum& sum : sums_) {
    const auto mean =
        vector_cast<std::uint8_t>(sum.channels * (1 / sum.count) + Point{0.5, 0.5, 0.5});
    means.push_back({mean.x, mean.y, mean.z});
  }
  return means;
}

void Raster::require_size(std::uint64_t width, std::uint64_t height) {
  constexpr std::uint64_t kMaxPixels = work_limit(29);
  if (width * height > 0 && width * height <= kMaxPixels) return;
  throw Error("the raster is " + std::to_string(width) + " by " + std::to_string(height) +
              " pixels, and must have from 1 to " + std::to_string(kMaxPixels));
}

void Raster::place_at_zero(double pixel_size) {
  const std::size_t rows = heights.size() / width;
  corner = {0, pixel_size * static_cast<double>(rows)};
  spacing = {pixel_size, -pixel_size};
}

}  // namespace talus::internal
