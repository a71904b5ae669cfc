#include "talus/core/voxel/internal/contact/contact_batches.h"

#include <algorithm>
#include <vector>

namespace talus::internal {
namespace {

void store(const ContactBatch& batch, std::size_t place, const Contact& contact) {
  batch.depth[place] = contact.depth;
  batch.normal.set(place, contact.normal);
  if (!batch.point.empty()) batch.point.set(place, contact.point);
  if (!batch.cell.empty()) batch.cell.set(place, contact.cell);
  if (!batch.material.empty()) batch.material[place] = contact.material;
}

}  // namespace

void check_batch(const ContactQuery& query, const ContactBatch& contacts) {
  check_query(query);
  check_columns(contacts, query.at.size());
}

void check_columns(const ContactBatch& contacts, std::size_t count) {
  const std::size_t places = contacts.depth.size();
  require_column("status", contacts.status, count);
  require_column("count", contacts.count, count);
  require_shares("depth", places, count);
  require_column("normal", contacts.normal, places);
  allow_column("point", contacts.point, places);
  allow_column("cell", contacts.cell, places);
  allow_column("material", contacts.material, places);
}

void store_contacts(const ContactBatch& contacts, std::size_t item, ListStatus status,
                    std::span<const Contact> found) {
  const std::size_t capacity = contacts.depth.size() / contacts.status.size();
  const std::size_t kept = std::min(found.size(), capacity);
  for (std::size_t i = 0; i < kept; ++i) store(contacts, item * capacity + i, found[i]);
  contacts.status[item] = kept < found.size() ? ListStatus::kFull : status;
  contacts.count[item] = static_cast<std::uint32_t>(kept);
}

void check_batch(const ContactQuery& query, std::span<OverlapStatus> overlaps) {
  check_query(query);
  require_column("overlaps", overlaps, query.at.size());
}

void answer(const ContactKernels& kernels, const ContactQuery& query, const ContactBatch& contacts,
            Range range) {
  const VoxelScale& scale = query.faces.view.scale;
  thread_local std::vector<Contact> scratch;
  std::vector<Contact>& found = scratch;
  const auto finish = [&](std::size_t item, ListStatus status, const PlacedShape& shape,
                          std::vector<Penetration>& penetrations) {
    found.clear();
    if (status == ListStatus::kComplete) build_manifold(shape, scale, penetrations, found);
    store_contacts(contacts, item, status, found);
  };
  find_penetrations(kernels, query, range, Keep::kAll, finish);
}

void answer(const ContactKernels& kernels, const ContactQuery& query,
            std::span<OverlapStatus> overlaps, Range range) {
  const auto finish = [&](std::size_t item, ListStatus status, const PlacedShape& /*shape*/,
                          std::vector<Penetration>& penetrations) {
    overlaps[item] = penetrations.empty() ? OverlapStatus::kClear : OverlapStatus::kOverlapping;
    if (status == ListStatus::kInvalid) overlaps[item] = OverlapStatus::kInvalid;
    if (status == ListStatus::kNotLoaded) overlaps[item] = OverlapStatus::kNotLoaded;
  };
  find_penetrations(kernels, query, range, Keep::kFirst, finish);
}

}  // namespace talus::internal
