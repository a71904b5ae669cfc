#include "talus/cli/voxel/fields.h"

#include <array>

namespace talus::cli {

Point read_point(const Field& field) { return read_vector(field, &Field::number); }

Cell read_cell(const Field& field) {
  return read_vector(field, [](const Field& item) { return item.integer(); });
}

MaterialSet read_materials(const Field& field) {
  std::vector<Material> materials;
  for (const Field& item : field.items())
    materials.push_back(static_cast<Material>(item.integer(0, 255)));
  return MaterialSet(materials);
}

Vec3 read_motion(const Field& field) { return read_vector(field, &Field::single); }

Convex read_shape(const Field& field) {
  constexpr std::array<std::string_view, 4> kKinds = {"box", "sphere", "capsule", "hull"};
  field.allow_only(kKinds);
  if (field.has("box") + field.has("sphere") + field.has("capsule") + field.has("hull") != 1) {
    field.reject("must have exactly one of box, sphere, capsule and hull");
  }
  if (field.has("box")) return Box{read_vector(field["box"], &Field::length)};
  if (field.has("sphere")) return Sphere{field["sphere"].length()};
  if (field.has("hull")) {
    std::vector<Vec3> points;
    for (const Field& point : field["hull"].items()) points.push_back(read_motion(point));
    return Hull(points);
  }
  const std::vector<Field> sizes = field["capsule"].items(2);
  return Capsule{sizes[0].length(), sizes[1].length()};
}

Shape read_body_shape(const Field& field) {
  const Convex convex = read_shape(field);
  if (convex.hull) field.reject("must be a box, a sphere or a capsule");
  return convex.shape;
}

Quaternion read_rotation(const Field& query) {
  if (!query.has("rotation")) return {};
  const std::vector<Field> parts = query["rotation"].items(4);
  return {parts[0].single(), parts[1].single(), parts[2].single(), parts[3].single()};
}

QueryOptions read_options(const Field& query) {
  if (!query.has("materials")) return {};
  return {read_materials(query["materials"])};
}

Json to_json(const std::optional<Hit>& hit) {
  if (!hit) return {{"hit", false}};
  return {{"hit", true},
          {"t", hit->t},
          {"inside", hit->inside},
          {"point", to_json(hit->point)},
          {"normal", to_json(hit->normal)},
          {"cell", to_json(hit->cell)},
          {"material", hit->material}};
}

Json to_json(const Contact& contact) {
  return {{"point", to_json(contact.point)},
          {"normal", to_json(contact.normal)},
          {"depth", contact.depth},
          {"cell", to_json(contact.cell)},
          {"material", contact.material}};
}

}  // namespace talus::cli
