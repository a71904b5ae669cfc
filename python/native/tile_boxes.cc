// Boxes and platforms on tile terrain.

#include <cstdint>
#include <vector>

#include "talus/core/tile/internal/checks.h"
#include "talus/parallel/tile/queries.h"
#include "talus/python/native/batch.h"
#include "talus/python/native/tiles.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;

void make_platforms(TilePlatforms* self, const Batch& batch, std::uint8_t layers) {
  std::vector<TilePlatform> platforms;
  batch.whole([&](Block& block) {
    const auto half = block.pairs<const float>("half");
    const auto from = block.pairs<const float>("start");
    const auto to = block.pairs<const float>("end");
    const auto one_way = block.column<const std::uint8_t>("one_way");
    const auto material = block.column<const Material>("material");
    for (std::size_t i = 0; i < half.size(); ++i) {
      platforms.push_back(
          {half[i], from[i], to[i], one_way[i] != 0, material[i], static_cast<Layers>(layers)});
    }
  });
  new (self) TilePlatforms(platforms);
}

TileBoxBatch boxes_of(Block& block) {
  return {block.pairs<const float>("half"), block.pairs<const float>("start"),
          block.pairs<const float>("motion"), block.column<const std::uint8_t>("layer"),
          block.column<const std::uint8_t>("drop")};
}

void move_boxes(Tiles& self, const Batch& batch, float step_height, float snap_distance,
                float recovery_pixels, const TilePlatforms* platforms) {
  const TileMoveOptions options = {step_height, snap_distance, recovery_pixels, platforms};
  internal::check_options(options);
  query(self, batch, [&](const TileMap& map, Block& block) {
    parallel::move_boxes(
        map, boxes_of(block),
        {block.pairs<float>("position"), block.column<MoveFlags>("flags"),
         block.column<std::uint8_t>("new_layer"), block.column<Material>("ground_material"),
         block.column<Material>("wall_material"), block.column<std::int32_t>("platform")},
        options);
  });
}

void cast_boxes(Tiles& self, const Batch& batch) {
  query(self, batch, [&](const TileMap& map, Block& block) {
    parallel::cast_boxes(
        map, boxes_of(block),
        {block.column<HitStatus>("status"), block.column<float>("t"), block.pairs<float>("normal"),
         block.pairs<std::int32_t>("pixel"), block.column<Material>("material")});
  });
}

void overlap_boxes(Tiles& self, const Batch& batch, std::uint8_t sees) {
  query(self, batch, [&](const TileMap& map, Block& block) {
    parallel::overlap_boxes(map, boxes_of(block), block.column<OverlapStatus>("status"),
                            static_cast<Sees>(sees));
  });
}

}  // namespace

void bind_tile_boxes(nb::module_& module, nb::class_<Tiles>& tiles) {
  nb::class_<TilePlatforms>(module, "Platforms")
      .def("__init__", make_platforms, "batch"_a, "layers"_a);
  tiles.def("move_boxes", move_boxes, "batch"_a, "step_height"_a, "snap_distance"_a,
            "recovery_pixels"_a, "platforms"_a.none());
  tiles.def("cast_boxes", cast_boxes, "batch"_a);
  tiles.def("overlap_boxes", overlap_boxes, "batch"_a, "sees"_a);
}

}  // namespace talus::python
