#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "talus/core/material.h"

namespace talus {

/// Some of the 256 materials, `kAir` among them. It starts empty.
class MaterialSet {
 public:
  constexpr MaterialSet() = default;
  constexpr explicit MaterialSet(std::span<const Material> materials) {
    for (const Material material : materials) {
      words_[material >> 5] |= std::uint32_t{1} << (material & 31);
    }
  }
  constexpr MaterialSet(std::initializer_list<Material> materials)
      : MaterialSet(std::span(materials.begin(), materials.size())) {}

  static constexpr MaterialSet all() { return ~MaterialSet(); }

  constexpr bool contains(Material material) const {
    return (words_[material >> 5] >> (material & 31) & 1) != 0;
  }

  /// Every other material.
  constexpr MaterialSet operator~() const {
    MaterialSet others = *this;
    for (std::uint32_t& word : others.words_) word = ~word;
    return others;
  }

  constexpr bool operator==(const MaterialSet&) const = default;

 private:
  std::array<std::uint32_t, 8> words_ = {};
};

}  // namespace talus
