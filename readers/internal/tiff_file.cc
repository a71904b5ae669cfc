#include "talus/readers/internal/tiff_file.h"

#include <array>
#include <cstdarg>
#include <cstdio>

#include "talus/core/error.h"
#include "talus/io/internal/open_file.h"

namespace talus::internal {
namespace {

/// Keeps a message in `kept`, unless that is null.
[[gnu::format(printf, 4, 0)]] int keep_message(TIFF* /*tiff*/, void* kept, const char* /*module*/,
                                               const char* format, va_list arguments) {
  std::array<char, 200> message = {};
  std::vsnprintf(message.data(), message.size(), format, arguments);
  if (kept != nullptr) *static_cast<std::string*>(kept) = message.data();
  return 1;
}

}  // namespace

TiffFile::TiffFile(const std::filesystem::path& path) {
  const OpenFile regular(path);  // It refuses a folder, a pipe or an empty file.
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             &TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), &keep_message, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), &keep_message, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), tmsize_t{1} << 31);
  // Unmapped, a file that shrinks meanwhile gives an error rather than a signal.
#ifdef _WIN32
  tiff_.reset(TIFFOpenWExt(path.c_str(), "rm", options.get()));
#else
  tiff_.reset(TIFFOpenExt(path.c_str(), "rm", options.get()));
#endif
  if (!tiff_) fail();
}

std::string_view TiffFile::text(std::uint32_t tag) const {
  if (const std::span<const char> letters = list<char>(tag, TIFF_ASCII); !letters.empty()) {
    const std::string_view all(letters.data(), letters.size());
    return all.substr(0, all.find('\0'));
  }
  const TIFFField* const field = TIFFFindField(get(), tag, TIFF_ASCII);
  const char* letters = "";
  if (field != nullptr && TIFFFieldPassCount(field) == 0) TIFFGetField(get(), tag, &letters);
  return letters;
}

void TiffFile::fail() const { throw Error("not a readable TIFF: " + complaint_); }

}  // namespace talus::internal
