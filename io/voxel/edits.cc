#include "talus/io/voxel/edits.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <variant>

#include "talus/core/error.h"
#include "talus/io/internal/bytes.h"

namespace talus {
namespace {

using internal::Storable;

constexpr std::uint16_t kMagic = 'T' | 'E' << 8;
constexpr std::uint8_t kVersion = 1;

enum class Kind : std::uint8_t { kPoint = 0, kBox = 1, kSphere = 2 };

/// A cell is stored as its difference from the one before, modulo 2^32.
using WrappingCell = Vector3<std::uint32_t>;

[[noreturn]] void throw_corrupt(const std::string& cause) {
  throw Error("the edit list is corrupt: " + cause);
}

class Encoder {
 public:
  Encoder() {
    put(kMagic);
    put(kVersion);
  }

  void operator()(const PointEdit& edit) {
    put(Kind::kPoint);
    put_cell(edit.cell);
    put(edit.material);
  }

  void operator()(const BoxEdit& edit) {
    put(Kind::kBox);
    put_cell(edit.box.min);
    put_cell(edit.box.max);
    put(edit.material);
  }

  void operator()(const SphereEdit& edit) {
    put(Kind::kSphere);
    for (int axis = 0; axis < 3; ++axis) put(edit.centre[axis]);
    put(edit.radius);
    put(edit.material);
  }

  std::vector<std::byte> finish() && {
    put(internal::crc32_of(bytes_));
    return std::move(bytes_);
  }

 private:
  void put(Storable auto value) {
    for (const std::byte byte : std::as_bytes(std::span(&value, 1))) bytes_.push_back(byte);
  }

  void put_cell(const Cell& cell) {
    const auto next = vector_cast<std::uint32_t>(cell);
    const WrappingCell step = next - std::exchange(last_, next);
    for (int axis = 0; axis < 3; ++axis) {
      std::uint32_t bits = step[axis] << 1 ^ (0U - (step[axis] >> 31));
      for (; bits >= 0x80; bits >>= 7) put(static_cast<std::uint8_t>(bits | 0x80));
      put(static_cast<std::uint8_t>(bits));
    }
  }

  std::vector<std::byte> bytes_;
  WrappingCell last_;
};

class Decoder {
 public:
  explicit Decoder(std::span<const std::byte> bytes) : rest_(bytes) {}

  std::size_t bytes_left() const { return rest_.size(); }

  template <Storable T>
  T get() {
    std::array<std::byte, sizeof(T)> bytes;
    if (rest_.size() < bytes.size()) throw Error("the edit list is cut short");
    std::memcpy(bytes.data(), rest_.data(), bytes.size());
    rest_ = rest_.subspan(bytes.size());
    return std::bit_cast<T>(bytes);
  }

  VoxelEdit get_edit() {
    const auto kind = get<Kind>();
    switch (kind) {
      case Kind::kPoint:
        return PointEdit{get_cell(), get<Material>()};
      case Kind::kBox:
        return BoxEdit{{get_cell(), get_cell()}, get<Material>()};
      case Kind::kSphere:
        return SphereEdit{
            {get<double>(), get<double>(), get<double>()}, get<double>(), get<Material>()};
    }
    throw_corrupt("there is no edit of kind " + std::to_string(static_cast<int>(kind)));
  }

 private:
  std::uint32_t get_step() {
    std::uint32_t bits = 0;
    for (int shift = 0;; shift += 7) {
      const std::uint32_t byte = get<std::uint8_t>();
      if (shift == 28 && byte > 0xF) throw_corrupt("a coordinate has more than 32 bits");
      bits |= (byte & 0x7F) << shift;
      if (byte < 0x80) return bits >> 1 ^ (0U - (bits & 1));
    }
  }

  Cell get_cell() {
    last_ = last_ + WrappingCell{get_step(), get_step(), get_step()};
    return vector_cast<std::int32_t>(last_);
  }

  std::span<const std::byte> rest_;
  WrappingCell last_;
};

}  // namespace

std::vector<std::byte> serialize_edits(std::span<const VoxelEdit> edits) {
  Encoder encoder;
  for (const VoxelEdit& edit : edits) std::visit(encoder, edit);
  return std::move(encoder).finish();
}

std::vector<VoxelEdit> parse_edits(std::span<const std::byte> bytes) {
  const std::span checked = bytes.first(std::max<std::size_t>(bytes.size(), 4) - 4);
  Decoder decoder(checked);
  if (decoder.get<std::uint16_t>() != kMagic) throw Error("the bytes are not an edit list");
  internal::require_version("the edit list", decoder.get<std::uint8_t>(), kVersion);
  if (Decoder(bytes.last(4)).get<std::uint32_t>() != internal::crc32_of(checked)) {
    throw Error("the edit list is cut short or corrupt: its checksum does not match");
  }
  std::vector<VoxelEdit> edits;
  while (decoder.bytes_left() > 0) edits.push_back(decoder.get_edit());
  return edits;
}

}  // namespace talus
