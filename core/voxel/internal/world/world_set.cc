#include "talus/core/voxel/internal/world/world_set.h"

#include <algorithm>
#include <string>
#include <utility>
#include <variant>

#include "talus/core/error.h"
#include "talus/core/internal/columns.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/internal/remove_repeats.h"
#include "talus/core/voxel/internal/edit/report.h"

namespace talus {
namespace internal {
namespace {

/// Some tens of microseconds of craters or resets.
constexpr std::size_t kWorldGrain = 16;

VoxelStore& store_in(VoxelTerrainCollider& terrain) { return store_of(state_of(terrain).octree); }

/// Calls `work(terrain, item)` for each item that has a world, and marks the others invalid. One
/// thread takes all the items of a world, in order.
void for_each_item(WorldSet& set, std::span<const std::uint32_t> world,
                   std::span<EditStatus> status, RunRanges run,
                   FunctionRef<EditStatus(VoxelTerrainCollider&, std::size_t)> work) {
  require_column("status", status, world.size());
  std::vector<std::pair<std::uint32_t, std::size_t>> items;
  for (std::size_t item = 0; item < world.size(); ++item) {
    status[item] = EditStatus::kInvalid;
    if (world[item] < set.worlds.size()) items.emplace_back(world[item], item);
  }
  if (!std::ranges::is_sorted(items)) std::ranges::sort(items);
  const auto start_of_world = [&](std::size_t place) {
    while (place > 0 && place < items.size() && items[place].first == items[place - 1].first)
      ++place;
    return place;
  };
  run(items.size(), kWorldGrain, [&](Range range) {
    const DefaultFloatMode float_mode;
    const std::size_t end = start_of_world(range.end);
    for (std::size_t place = start_of_world(range.begin); place < end; ++place) {
      const auto [index, item] = items[place];
      status[item] = work(set.worlds[index], item);
    }
  });
}

/// Brings `set.voxels` up to date.
void renew(WorldSet& set) {
  const Occupancy before = set.voxels;
  store_in(set.start).update_view();
  set.voxels = store_in(set.start).view();
  const bool moved = before.nodes != set.voxels.nodes || before.masks != set.voxels.masks ||
                     before.materials != set.voxels.materials;
  // The old arrays go once no world holds them.
  for (VoxelTerrainCollider& terrain : std::span(set.worlds).first(moved ? set.worlds.size() : 0))
    store_in(terrain).update_view();
  set.voxels.bounds = before.bounds;
}

bool is_in_range(const VoxelTerrainCollider& terrain, const VoxelEdit& edit) {
  const VoxelEdit scaled = in_voxels(scale_of(terrain), edit);
  const auto* const sphere = std::get_if<SphereEdit>(&scaled);
  return sphere == nullptr || sphere_fault(sphere->centre, sphere->radius) == nullptr;
}

/// Joins the reports of single edits, each to the world that `world` has at its index.
EditReport join_reports(std::span<const EditReport> reports, std::span<const std::uint32_t> world) {
  EditReport all;
  for (std::size_t edit = 0; edit < reports.size(); ++edit) {
    for (const RemovedVoxels& one : reports[edit].removed)
      all.removed.push_back({edit, one.material, one.count});
    for (const ChangedChunk& one : reports[edit].chunks)
      all.chunks.push_back({one.cells, world[edit]});
  }
  sort_and_merge(all);
  return all;
}

}  // namespace

WorldSet::WorldSet(const VoxelTerrainCollider& first, std::size_t count) : start(first.fork()) {
  worlds.reserve(count);
  views.reserve(count);
  while (worlds.size() < count) {
    const TerrainView& view = view_of(worlds.emplace_back(start.fork()));
    views.push_back({&view, &view.voxels});
  }
  voxels = view_of(start).voxels;
}

void WorldSet::apply(std::span<const std::uint32_t> world, std::span<const VoxelEdit> edits,
                     std::span<EditStatus> status, const EditOptions& options, RunRanges run) {
  require_column("world", world, edits.size());
  std::vector<EditReport> reports(options.report != nullptr ? edits.size() : 0);
  for_each_item(*this, world, status, run, [&](VoxelTerrainCollider& terrain, std::size_t item) {
    if (!is_in_range(terrain, edits[item])) return EditStatus::kInvalid;
    const EditOptions own = {options.only, reports.empty() ? nullptr : &reports[item]};
    try {
      return terrain.apply(edits.subspan(item, 1), own).empty() ? EditStatus::kUnchanged
                                                                : EditStatus::kChanged;
    } catch (const Error&) {
      return EditStatus::kRefused;
    }
  });
  renew(*this);
  for (std::size_t item = 0; item < world.size(); ++item) {
    if (status[item] == EditStatus::kChanged)
      voxels.bounds = join(voxels.bounds, views[world[item]].voxels->bounds);
  }
  if (options.report != nullptr) *options.report = join_reports(reports, world);
}

void WorldSet::reset(std::span<const std::uint32_t> world, const VoxelTerrainCollider& snapshot,
                     std::span<EditStatus> status, RunRanges run) {
  require_restorable(state_of(start), state_of(snapshot));
  const VoxelStore& given = store_of(snapshot.octree());
  const VoxelStore& family = store_in(start);
  const VoxelStore wanted = &given.arena() == &family.arena() ? given : given.copy(&family);
  for_each_item(*this, world, status, run,
                [&](VoxelTerrainCollider& terrain, std::size_t /*item*/) {
                  if (store_in(terrain).shares_tree_with(wanted)) return EditStatus::kUnchanged;
                  store_in(terrain) = wanted;
                  raise_version(state_of(terrain));
                  return EditStatus::kChanged;
                });
  renew(*this);
  // Only bounds that have grown can shrink, and finding out takes a pass over every world.
  voxels.bounds = join(voxels.bounds, wanted.view().bounds);
  if (voxels.bounds == wanted.view().bounds) return;
  voxels.bounds = {};
  for (const WorldColumn::World& one : views)
    voxels.bounds = join(voxels.bounds, one.voxels->bounds);
}

}  // namespace internal

VoxelWorlds::VoxelWorlds(const VoxelTerrainCollider& start, std::size_t count) {
  if (start.streamed_bounds()) {
    throw Error("a set of worlds cannot be streamed: paste what it needs into a plain world");
  }
  if (count > kMaxWorlds) {
    throw Error("a set holds up to " + std::to_string(kMaxWorlds) + " worlds, not " +
                std::to_string(count));
  }
  state_ = std::make_unique<internal::WorldSet>(start, count);
}

VoxelWorlds::VoxelWorlds(VoxelWorlds&& other) noexcept = default;
VoxelWorlds& VoxelWorlds::operator=(VoxelWorlds&& other) noexcept = default;
VoxelWorlds::~VoxelWorlds() = default;

std::size_t VoxelWorlds::size() const { return state_->worlds.size(); }
const VoxelTerrainCollider& VoxelWorlds::operator[](std::size_t index) const {
  return state_->worlds[index];
}
const VoxelTerrainCollider& VoxelWorlds::start() const { return state_->start; }

void VoxelWorlds::apply(std::span<const std::uint32_t> world, std::span<const VoxelEdit> edits,
                        std::span<EditStatus> status, const EditOptions& options) {
  state_->apply(world, edits, status, options, internal::in_one_range);
}

void VoxelWorlds::reset(std::span<const std::uint32_t> world, const VoxelTerrainCollider& snapshot,
                        std::span<EditStatus> status) {
  state_->reset(world, snapshot, status, internal::in_one_range);
}

std::size_t VoxelWorlds::memory_bytes() const {
  std::vector<std::pair<const internal::Entry*, std::size_t>> roots;
  for (const VoxelTerrainCollider& terrain : state_->worlds) {
    const internal::VoxelStore& store = internal::store_of(terrain.octree());
    roots.emplace_back(store.view().root, store.root_bytes());
  }
  internal::remove_repeats(roots);
  std::size_t bytes = start().memory_bytes() +
                      size() * (sizeof(internal::ColliderState) + sizeof(internal::VoxelStore));
  for (const auto& [root, root_bytes] : roots) bytes += root_bytes;
  return bytes;
}

}  // namespace talus
