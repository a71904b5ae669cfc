// How the library reaches what its public classes keep private.
#pragma once

#include <type_traits>
#include <utility>

namespace talus::internal {

/// A friend of each of them.
struct Access {
  /// What a pointer member holds, as `const` as its owner.
  template <class Owner, class Pointer>
  static auto& held(Owner& /*owner*/, const Pointer& pointer) {
    using Held = Pointer::element_type;
    return static_cast<std::conditional_t<std::is_const_v<Owner>, const Held, Held>&>(*pointer);
  }

  /// An `Owner` of what `pointer` holds.
  template <class Owner, class Pointer>
  static Owner make(Pointer pointer) {
    return Owner(std::move(pointer));
  }

  static auto& store(auto& owner) { return held(owner, owner.store_); }
  static auto& state(auto& owner) { return held(owner, owner.state_); }
  static auto* changeable(const auto& terrain) { return terrain.changeable(); }
  static auto* map(const auto& terrain) { return terrain.map(); }
  static auto* lookup(const auto& terrain) { return terrain.lookup(); }
  static auto& nodes(const auto& region) { return region.nodes_; }
  static auto& tags(const auto& region) { return region.tags_; }
  static auto& columns(const auto& columns) { return columns.list_; }
};

/// Of a `VoxelOctree` or a `TileMap`.
auto& store_of(auto& owner) { return Access::store(owner); }

/// Of a `VoxelTerrainCollider` or a `VoxelWorlds`.
auto& state_of(auto& terrain) { return Access::state(terrain); }

}  // namespace talus::internal
