#include "talus/core/voxel/contacts.h"

#include "talus/core/error.h"
#include "talus/core/voxel/internal/contact/contact_search.h"
#include "talus/core/voxel/internal/world/streamed_items.h"

namespace talus {
namespace {

using internal::Keep;
using internal::PlacedShape;
using Penetrations = std::vector<internal::Penetration>;

template <class Finish>
void search_one(VoxelTerrainRef terrain, const Shape& shape, const Point& at,
                const ContactOptions& options, Keep keep, const Finish& finish) {
  const ShapeBatch shapes = {.all = shape};
  internal::ContactQuery query = {internal::faces_of(terrain.get()), shapes, internal::one_item(at),
                                  options};
  internal::check_query(query);
  const auto visit = [&](std::size_t /*item*/, ListStatus status, const PlacedShape& placed,
                         Penetrations& penetrations) {
    if (status == ListStatus::kInvalid) {
      throw Error("a shape's sizes must be from 0 to 262,144 voxels, and its position within 5e8");
    }
    if (status == ListStatus::kComplete) finish(placed, penetrations);
  };
  internal::answer_one(terrain, {at}, internal::kContactReach, [&](CellBox* wanted) {
    query.wanted = wanted;
    internal::find_penetrations(internal::ContactRules<internal::PlainLanes>::kKernels, query,
                                {0, 1}, keep, visit);
  });
}

}  // namespace

bool shape_overlaps(VoxelTerrainRef terrain, const Shape& shape, const Point& at) {
  bool overlaps = false;
  search_one(terrain, shape, at, {}, Keep::kFirst,
             [&](const PlacedShape& /*placed*/, Penetrations& penetrations) {
               overlaps = !penetrations.empty();
             });
  return overlaps;
}

std::vector<Contact> find_contacts(VoxelTerrainRef terrain, const Shape& shape, const Point& at,
                                   const ContactOptions& options) {
  std::vector<Contact> contacts;
  search_one(terrain, shape, at, options, Keep::kAll,
             [&](const PlacedShape& placed, Penetrations& penetrations) {
               internal::build_manifold(placed, internal::view_of(terrain.get()).scale,
                                        penetrations, contacts);
             });
  return contacts;
}

}  // namespace talus
