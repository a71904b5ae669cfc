#include "talus/io/voxel/edits.h"

#include <bit>
#include <cstdint>
#include <limits>
#include <random>
#include <string>

#include <gmock/gmock.h>

#include "talus/core/error.h"
#include "talus/io/internal/bytes.h"

namespace talus {
namespace {

using ::testing::HasSubstr;
using Bytes = std::vector<std::byte>;

/// Every bit of a list, so that NaNs and signed zeros compare too.
std::vector<std::int64_t> bits_of(const std::vector<VoxelEdit>& edits) {
  std::vector<std::int64_t> bits;
  for (const VoxelEdit& edit : edits) {
    bits.push_back(static_cast<std::int64_t>(edit.index()));
    bits.push_back(std::visit([](const auto& any) { return any.material; }, edit));
    for (int axis = 0; axis < 3; ++axis) {
      if (const auto* point = std::get_if<PointEdit>(&edit)) bits.push_back(point->cell[axis]);
      if (const auto* box = std::get_if<BoxEdit>(&edit)) {
        bits.insert(bits.end(), {box->box.min[axis], box->box.max[axis]});
      }
      if (const auto* sphere = std::get_if<SphereEdit>(&edit)) {
        bits.push_back(std::bit_cast<std::int64_t>(sphere->centre[axis]));
        bits.push_back(std::bit_cast<std::int64_t>(sphere->radius));
      }
    }
  }
  return bits;
}

/// The bytes, and their checksum.
Bytes sealed(std::initializer_list<int> values) {
  Bytes bytes;
  for (const int value : values) bytes.push_back(static_cast<std::byte>(value));
  const std::uint32_t crc = internal::crc32_of(bytes);
  for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<std::byte>(crc >> shift));
  return bytes;
}

std::string refusal_of(std::span<const std::byte> bytes) {
  try {
    parse_edits(bytes);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

const std::vector<VoxelEdit> kSample = {PointEdit{{1, -1, 64}, 7},
                                        BoxEdit{{{1, -1, 64}, {3, 0, 65}}, kAir},
                                        SphereEdit{{1, -2, 0}, 0.5, 255}};

TEST(EditLists, AnyListComesBackBitForBit) {
  std::mt19937_64 random(1);
  const auto cell = [&] {
    const auto coordinate = [&] { return static_cast<std::int32_t>(random()) >> random() % 32; };
    return Cell{coordinate(), coordinate(), coordinate()};
  };
  const auto real = [&] { return std::bit_cast<double>(random()); };
  std::vector<VoxelEdit> edits = {
      BoxEdit{{{INT32_MIN, INT32_MAX, 0}, {INT32_MAX, INT32_MIN, INT32_MIN}}, 1},
      SphereEdit{{-0.0, std::numeric_limits<double>::signaling_NaN(), 5e-324}, -1, 2}};
  for (int i = 0; i < 1000; ++i) {
    const auto material = static_cast<Material>(random());
    edits.emplace_back(PointEdit{cell(), material});
    edits.emplace_back(BoxEdit{{cell(), cell()}, material});
    edits.emplace_back(SphereEdit{{real(), real(), real()}, real(), material});
  }
  EXPECT_EQ(bits_of(parse_edits(serialize_edits(edits))), bits_of(edits));
  EXPECT_TRUE(parse_edits(serialize_edits({})).empty());
}

TEST(EditLists, VersionOneHasTheDocumentedBytes) {
  const Bytes bytes = sealed({'T', 'E', 1,                          //
                              0,   2,   1, 0x80, 1, 7,              // The point
                              1,   0,   0, 0,    4, 2, 2,    0,     // The box
                              2,                                    // The sphere
                              0,   0,   0, 0,    0, 0, 0xF0, 0x3F,  //
                              0,   0,   0, 0,    0, 0, 0,    0xC0,  //
                              0,   0,   0, 0,    0, 0, 0,    0,     //
                              0,   0,   0, 0,    0, 0, 0xE0, 0x3F, 255});
  EXPECT_EQ(serialize_edits(kSample), bytes);
  EXPECT_EQ(bits_of(parse_edits(bytes)), bits_of(kSample));
  EXPECT_EQ(internal::crc32_of(std::as_bytes(std::span("123456789", 9))), 0xCBF43926);
}

TEST(EditLists, NeighbouringPointsTakeFiveBytesAnywhere) {
  std::vector<VoxelEdit> edits;
  for (int i = 0; i < 100; ++i) edits.emplace_back(PointEdit{{100'000 + i, -100'000, 90'000}, 1});
  EXPECT_EQ(serialize_edits(edits).size(), 7 + 11 + 99 * 5);
}

TEST(EditLists, EveryCutAndEveryFlippedBitIsRefused) {
  Bytes bytes = serialize_edits(kSample);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT(refusal_of(std::span(bytes).first(size)), HasSubstr("cut short")) << size;
  }
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    bytes[bit / 8] ^= std::byte{1} << bit % 8;
    EXPECT_NE(refusal_of(bytes), "") << bit;
    bytes[bit / 8] ^= std::byte{1} << bit % 8;
  }
  bytes.push_back({});
  EXPECT_THAT(refusal_of(bytes), HasSubstr("checksum"));
}

TEST(EditLists, NonsenseUnderAGoodChecksumIsRefusedByName) {
  EXPECT_THAT(refusal_of(sealed({'P', 'K', 1})), HasSubstr("not an edit list"));
  EXPECT_THAT(refusal_of(sealed({'T', 'E', 2})), HasSubstr("newer Talus"));
  EXPECT_THAT(refusal_of(sealed({'T', 'E', 1, 3})), HasSubstr("no edit of kind 3"));
  EXPECT_THAT(refusal_of(sealed({'T', 'E', 1, 0, 0, 0})), HasSubstr("cut short"));
  EXPECT_THAT(refusal_of(sealed({'T', 'E', 1, 0, 255, 255, 255, 255, 16, 0, 0, 1})),
              HasSubstr("more than 32 bits"));
}

}  // namespace
}  // namespace talus
