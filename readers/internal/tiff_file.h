#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <tiffio.h>

namespace talus::internal {

/// The first image of a TIFF file, open in libtiff, whose complaints become `Error`s.
class TiffFile {
 public:
  explicit TiffFile(const std::filesystem::path& path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }

  /// A standard tag, or its default. `T` is the type that libtiff gives it.
  template <class T>
  T value(std::uint32_t tag) const {
    T found = 0;
    TIFFGetFieldDefaulted(get(), tag, &found);
    return found;
  }

  /// A tag that libtiff may not know. It is empty if it is missing, or of another type.
  std::span<const double> doubles(std::uint32_t tag) const {
    return list<double>(tag, TIFF_DOUBLE);
  }
  std::span<const std::uint16_t> shorts(std::uint32_t tag) const {
    return list<std::uint16_t>(tag, TIFF_SHORT);
  }
  std::string_view text(std::uint32_t tag) const;

  /// Throws `Error` with libtiff's last complaint.
  [[noreturn]] void fail() const;

 private:
  template <class T>
  std::span<const T> list(std::uint32_t tag, TIFFDataType type) const {
    const TIFFField* const field = TIFFFindField(get(), tag, type);
    if (field == nullptr || TIFFFieldPassCount(field) == 0) return {};
    const auto fetch = [&](auto count) {
      const T* values = nullptr;
      return TIFFGetField(get(), tag, &count, &values) != 0 ? std::span(values, count)
                                                            : std::span<const T>();
    };
    return TIFFFieldSetGetCountSize(field) == 2 ? fetch(std::uint16_t{}) : fetch(std::uint32_t{});
  }

  std::string complaint_ = "its data is cut short";
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, &TIFFClose};
};

}  // namespace talus::internal
