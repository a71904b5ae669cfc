// libFuzzer's entry points, for tools/fuzz. It leaves flags that start with two dashes to them.
//
//   fuzzer --reader=NAME [--seeds=FOLDER] [LIBFUZZER_ARGUMENT...]
#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>

#include "talus/io/internal/file.h"
#include "talus/tests/fuzz/readers.h"

namespace {

using talus::test::fuzz::kReaders;
using talus::test::fuzz::Reader;

const Reader* chosen = nullptr;

std::string value_of(std::string_view flag, std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return std::string(argument.substr(flag.size()));
  }
  return "";
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer gives these names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
  const std::span arguments(*values, *count);
  chosen = std::ranges::find(kReaders, value_of("--reader=", arguments), &Reader::name);
  if (chosen == kReaders.end()) {
    std::cerr << "The readers are:";
    for (const Reader& reader : kReaders) std::cerr << ' ' << reader.name;
    std::cerr << '\n';
    std::exit(2);
  }
  if (const std::string folder = value_of("--seeds=", arguments); !folder.empty()) {
    int number = 0;
    for (const std::string& seed : chosen->seeds()) {
      talus::internal::write_file(folder + "/seed-" + std::to_string(++number), seed);
    }
  }
  // When `ulimit -t` runs out, libFuzzer is asked to finish.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->read({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
