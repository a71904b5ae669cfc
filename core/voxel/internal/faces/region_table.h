#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace talus::internal {

/// A hash table from a region's key to a value that stays where it is. Every face query starts
/// here, and `std::unordered_map` took a ninth of the time of a contact.
template <class Value>
class RegionTable {
 public:
  std::size_t size() const { return size_; }

  /// Null if there is none.
  const Value* find(std::uint64_t key) const { return slots_[place_of(key)].value.get(); }
  Value* find(std::uint64_t key) { return slots_[place_of(key)].value.get(); }

  /// `key` is not in the table yet.
  Value& insert(std::uint64_t key, Value value) {
    if (kSlotsPerEntry * (size_ + 1) > slots_.size()) grow();
    Slot& slot = slots_[place_of(key)];
    slot = {key, std::make_unique<Value>(std::move(value))};
    ++size_;
    return *slot.value;
  }

  /// `key` is in the table.
  void erase(std::uint64_t key) {
    std::size_t place = place_of(key);
    slots_[place].value.reset();
    --size_;
    // The entries that follow may have passed over this slot, so each is placed again.
    for (place = after(place); slots_[place].value; place = after(place)) {
      put(std::exchange(slots_[place], {}));
    }
  }

  /// Calls `visit(key, value)`, in no particular order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Slot& slot : slots_) {
      if (slot.value) visit(slot.key, *slot.value);
    }
  }

  std::size_t slot_bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  /// So that most lookups end at their first slot.
  static constexpr std::size_t kSlotsPerEntry = 3;

  struct Slot {
    std::uint64_t key = 0;
    std::unique_ptr<Value> value;
  };

  std::size_t after(std::size_t place) const { return (place + 1) & (slots_.size() - 1); }

  /// The slot that holds `key`, or the empty one where it would go.
  std::size_t place_of(std::uint64_t key) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15U;
    std::size_t place = (key ^ key >> 29) * kGoldenRatio >> (std::countl_zero(slots_.size()) + 1);
    while (slots_[place].key != key && slots_[place].value) place = after(place);
    return place;
  }

  void put(Slot slot) {
    const std::size_t place = place_of(slot.key);
    slots_[place] = std::move(slot);
  }

  void grow() {
    for (Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.value) put(std::move(slot));
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);  // Always a power of two.
  std::size_t size_ = 0;
};

}  // namespace talus::internal
