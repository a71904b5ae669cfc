#include <array>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/batch_checks.h"
#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/contact/contact_batches.h"
#include "talus/core/voxel/internal/convex/convex_rules.h"
#include "talus/core/voxel/internal/world/probe_batches.h"
#include "talus/core/voxel/internal/world/streamed_items.h"
#include "talus/core/voxel/internal/world/targets_of.h"

namespace talus {
namespace internal {
namespace {

/// Some tens of microseconds of overlaps.
constexpr std::size_t kGrain = 64;

/// Voxels. A body that has moved up to something ends within this of it.
constexpr double kTouchingMaterial = 1e-3;

/// Null if the item is invalid.
PlacedConvex* place(const VoxelScale& scale, const Convex& all, const Shape& own,
                    const Pose& pose) {
  PlacedConvex& shape = PlacedConvex::scratch();
  const bool valid = all.hull ? shape.place_hull(scale, state_of(*all.hull), pose)
                              : shape.place_box(scale, own.half_extents, own.radius, pose);
  return valid ? &shape : nullptr;
}

/// Calls `answer(view, item, shape)` for each item, with a null shape for one that is invalid.
template <class Answer>
void for_each_shape(RunRanges run, VoxelTerrainRef terrain, const ConvexBatch& shapes,
                    const PoseBatch& poses, const StreamedItems& items, const Answer& answer) {
  check_columns(poses);
  check_columns(ShapeBatch{{}, shapes.half_extents, shapes.radius}, poses.size());
  if (shapes.all.hull && !(shapes.half_extents.empty() && shapes.radius.empty())) {
    throw Error("a hull takes no half_extents or radius");
  }
  const TerrainView& view = view_of(terrain.get());
  answer_each(terrain, items, run, kGrain, [&](std::size_t item, CellBox* wanted) {
    Shape own = shapes.all.shape;
    if (!shapes.half_extents.empty()) own.half_extents = shapes.half_extents[item];
    if (!shapes.radius.empty()) own.radius = shapes.radius[item];
    answer({view.voxels, view.scale, wanted}, item,
           place(view.scale, shapes.all, own, poses[item]));
  });
}

/// Returns `rule(view, shape)` for one item, or throws.
template <class Rule>
auto ask_one(VoxelTerrainRef terrain, const Convex& convex, const Pose& pose, const Vec3& motion,
             const Rule& rule) {
  const DefaultFloatMode float_mode;
  return ask(terrain, {pose.position, motion}, [&](const TerrainView& view) {
    PlacedConvex* const shape = place(view.scale, convex, convex.shape, pose);
    if (shape == nullptr) {
      throw Error(
          "a shape must have sizes from 0 to 262144 voxels, a position within 5e8, and a rotation "
          "of unit length");
    }
    return rule(view, *shape);
  });
}

/// Finds one material after another, among those that are left.
OverlapStatus gather_materials(const TerrainView& terrain, PlacedConvex& shape,
                               MaterialSet& found) {
  std::array<Material, 256> list;
  found = {};
  for (std::size_t count = 0;; ++count) {
    const MaterialSet left = ~found;
    CellBox box;
    const OverlapStatus status =
        find_target(terrain, {terrain.voxels, left, false}, shape, kTouchingMaterial, &box);
    if (status == OverlapStatus::kNotLoaded) return status;
    if (status == OverlapStatus::kClear) return count == 0 ? status : OverlapStatus::kOverlapping;
    list[count] = static_cast<Material>(terrain.voxels.solid_material(cell_met(shape, box)));
    found = MaterialSet(std::span(list).first(count + 1));
  }
}

}  // namespace

void run_convex_overlaps(RunRanges run, VoxelTerrainRef terrain, const ConvexBatch& shapes,
                         const PoseBatch& poses, std::span<OverlapStatus> overlaps,
                         const QueryOptions& options) {
  require_column("overlaps", overlaps, poses.size());
  const Targets targets = targets_of(terrain.get(), options);
  for_each_shape(run, terrain, shapes, poses, {WaitingItems(overlaps), poses.position},
                 [&](const TerrainView& view, std::size_t item, PlacedConvex* shape) {
                   overlaps[item] = shape == nullptr ? OverlapStatus::kInvalid
                                                     : find_target(view, targets, *shape, -kTouch);
                 });
}

void run_convex_casts(RunRanges run, VoxelTerrainRef terrain, const ConvexBatch& shapes,
                      const PoseBatch& poses, const Columns3<const float>& motion,
                      const HitBatch& hits, const QueryOptions& options) {
  require_column("motion", motion, poses.size());
  check_columns(hits, poses.size());
  const Targets targets = targets_of(terrain.get(), options);
  for_each_shape(
      run, terrain, shapes, poses, {WaitingItems(hits.status), poses.position, motion, hits.t},
      [&](const TerrainView& view, std::size_t item, PlacedConvex* shape) {
        store_hit(hits, item,
                  shape == nullptr ? PlainHit{.status = static_cast<int>(HitStatus::kInvalid)}
                                   : cast_placed(view, targets, *shape, motion[item]));
      });
}

void run_convex_contacts(RunRanges run, VoxelTerrainRef terrain, const ConvexBatch& shapes,
                         const PoseBatch& poses, const ContactBatch& contacts,
                         const ContactOptions& options) {
  check_columns(contacts, poses.size());
  const float margin = margin_in_voxels(options, view_of(terrain.get()).scale);
  for_each_shape(run, terrain, shapes, poses, {WaitingItems(contacts.status), poses.position},
                 [&](const TerrainView& view, std::size_t item, PlacedConvex* shape) {
                   thread_local std::vector<Contact> found;
                   found.clear();
                   const ListStatus status = shape == nullptr
                                                 ? ListStatus::kInvalid
                                                 : add_contacts(view, *shape, margin, found);
                   store_contacts(contacts, item, status, found);
                 });
}

void run_materials(RunRanges run, VoxelTerrainRef terrain, const ConvexBatch& shapes,
                   const PoseBatch& poses, std::span<OverlapStatus> status,
                   std::span<MaterialSet> materials) {
  require_column("status", status, poses.size());
  require_column("materials", materials, poses.size());
  for_each_shape(run, terrain, shapes, poses, {WaitingItems(status), poses.position},
                 [&](const TerrainView& view, std::size_t item, PlacedConvex* shape) {
                   materials[item] = {};
                   status[item] = shape == nullptr
                                      ? OverlapStatus::kInvalid
                                      : gather_materials(view, *shape, materials[item]);
                 });
}

}  // namespace internal

using internal::PlacedConvex;
using internal::TerrainView;

bool convex_overlaps(VoxelTerrainRef terrain, const Convex& shape, const Pose& pose,
                     const QueryOptions& options) {
  const internal::Targets targets = internal::targets_of(terrain.get(), options);
  return internal::ask_one(
      terrain, shape, pose, {}, [&](const TerrainView& view, PlacedConvex& placed) {
        return find_target(view, targets, placed, -internal::kTouch) == OverlapStatus::kOverlapping;
      });
}

std::optional<Hit> cast_convex(VoxelTerrainRef terrain, const Convex& shape, const Pose& pose,
                               const Vec3& motion, const QueryOptions& options) {
  const internal::Targets targets = internal::targets_of(terrain.get(), options);
  const internal::PlainHit hit = internal::ask_one(
      terrain, shape, pose, motion, [&](const TerrainView& view, PlacedConvex& placed) {
        return cast_placed(view, targets, placed, motion);
      });
  if (hit.has_status(HitStatus::kInvalid)) throw Error("a motion must be within 1e9 voxels");
  return internal::to_public(hit);
}

std::vector<Contact> find_convex_contacts(VoxelTerrainRef terrain, const Convex& shape,
                                          const Pose& pose, const ContactOptions& options) {
  return internal::ask_one(
      terrain, shape, pose, {}, [&](const TerrainView& view, PlacedConvex& placed) {
        std::vector<Contact> contacts;
        add_contacts(view, placed, margin_in_voxels(options, view.scale), contacts);
        return contacts;
      });
}

MaterialSet find_materials(VoxelTerrainRef terrain, const Convex& shape, const Pose& pose) {
  return internal::ask_one(terrain, shape, pose, {},
                           [&](const TerrainView& view, PlacedConvex& placed) {
                             MaterialSet found;
                             internal::gather_materials(view, placed, found);
                             return found;
                           });
}

}  // namespace talus
