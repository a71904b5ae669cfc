// `move`, `cast` and `overlap`, and the `platforms` that boxes and bodies ride.
#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "talus/cli/tile/fields.h"
#include "talus/cli/tile/movers.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/parallel/tile/queries.h"

namespace talus::cli {
namespace {

constexpr std::string_view kBadBox =
    "half must be from 0.5 to 512, and a position or a motion within 1e6";

struct BoxQuery {
  TileBox box;
  TileMoveOptions options;
  Sees sees = Sees::kFull;
};

struct BoxColumns {
  Array2<float> half{0};
  Array2<float> from{0};
  Array2<float> motion{0};
  std::vector<std::uint8_t> layer;
  std::vector<std::uint8_t> drop;

  explicit BoxColumns(const std::vector<BoxQuery>& queries) {
    for (const BoxQuery& query : queries) {
      half.push_back(query.box.half);
      from.push_back(query.box.from);
      motion.push_back(query.box.motion);
      layer.push_back(query.box.layer);
      drop.push_back(query.box.drop ? 1 : 0);
    }
  }

  TileBoxBatch batch() const { return {half, from, motion, layer, drop}; }
};

BoxQuery read_path(const Field& query) {
  BoxQuery path = {{read_vec2(query["half"]), read_vec2(query["from"]), read_vec2(query["motion"]),
                    read_byte(query, "layer", 1), read_flag(query, "drop")}};
  TileMoveOptions& options = path.options;
  for (const auto& [key, value] : {std::pair("step_height", &options.step_height),
                                   std::pair("snap_distance", &options.snap_distance),
                                   std::pair("recovery_pixels", &options.recovery_pixels)}) {
    if (query.has(key)) *value = query[key].length();
  }
  internal::check_options(options);
  return path;
}

Json move_answer(const TileBoxMove& move) {
  if (has(move.flags, MoveFlags::kInvalid)) return error_answer(kBadBox);
  Json answer = {{"position", {move.position.x, move.position.y}},
                 {"grounded", has(move.flags, MoveFlags::kGrounded)},
                 {"wall", has(move.flags, MoveFlags::kWall)},
                 {"ceiling", has(move.flags, MoveFlags::kCeiling)},
                 {"stuck", has(move.flags, MoveFlags::kStuck)},
                 {"crushed", has(move.flags, MoveFlags::kCrushed)},
                 {"layer", move.layer},
                 {"ground_material", move.ground_material},
                 {"wall_material", move.wall_material}};
  return with_platform(move.platform, std::move(answer));
}

Json cast_answer(const TileBoxHits& hits, std::size_t index) {
  if (hits.status[index] == HitStatus::kInvalid) return error_answer(kBadBox);
  const std::optional<TileBoxHit> hit = hits[index];
  if (!hit) return {{"hit", false}};
  return {{"hit", true},
          {"t", hit->t},
          {"inside", hit->inside},
          {"normal", {hit->normal.x, hit->normal.y}},
          {"pixel", {hit->pixel.x, hit->pixel.y}},
          {"material", hit->material}};
}

Vector2<double> read_exactly(const Field& field) {
  const std::vector<Field> items = field.items(2);
  read_vec2(field);  // Refuses what a `float` cannot hold.
  return {items[0].number(), items[1].number()};
}

}  // namespace

void Platforms::read(const Field& list) {
  constexpr std::array<std::string_view, 6> kKeys = {"half",    "from",     "motion",
                                                     "one_way", "material", "layer"};
  std::vector<Moving> moving;
  std::vector<TilePlatform> first;
  for (const Field& item : list.items()) {
    item.allow_only(kKeys);
    const Vector2<double> from = read_exactly(item["from"]);
    const Vector2<double> motion =
        item.has("motion") ? read_exactly(item["motion"]) : Vector2<double>{};
    first.push_back({read_vec2(item["half"]), vector_cast<float>(from),
                     vector_cast<float>(from + motion), read_flag(item, "one_way"),
                     read_byte(item, "material", 255, 1), read_layers(item)});
    moving.push_back({first.back(), from, motion});
  }
  placed_.assign(first);
  list_ = std::move(moving);
  frame_ = 0;
}

const TilePlatforms* Platforms::in_frame(int frame) {
  if (list_.empty()) return nullptr;
  if (frame == frame_) return &placed_;
  std::vector<TilePlatform> platforms;
  for (const Moving& moving : list_) {
    // It stops at the limit of positions.
    const auto place = [&](int frames) {
      const Vector2<double> at = moving.from + moving.motion * frames;
      const double limit = TilePlatforms::kMaxPosition;
      return vector_cast<float>(
          Vector2<double>{std::clamp(at.x, -limit, limit), std::clamp(at.y, -limit, limit)});
    };
    TilePlatform& platform = platforms.emplace_back(moving.first);
    platform.from = place(frame);
    platform.to = place(frame + 1);
  }
  placed_.assign(platforms);
  frame_ = frame;
  return &placed_;
}

Json with_platform(std::int32_t platform, Json answer) {
  if (platform != kNoPlatform) answer["platform"] = platform;
  return answer;
}

Operation platforms_operation(const SharedPlatforms& platforms) {
  return immediate({"list"}, [platforms](const Field& query) {
    platforms->read(query["list"]);
    return Json{{"platforms", platforms->size()}};
  });
}

Operation move_operation(const TileMap& map, const SharedPlatforms& platforms,
                         const BatchOptions& batch) {
  const auto options_of = [](const BoxQuery& query) {
    return std::tuple(query.options.step_height, query.options.snap_distance,
                      query.options.recovery_pixels);
  };
  const auto move = [&map, platforms, batch](const std::vector<BoxQuery>& group) {
    TileMoveOptions options = group.front().options;
    options.platforms = platforms->in_frame(0);
    TileBoxMoves out(group.size());
    parallel::move_boxes(map, BoxColumns(group).batch(), out, options, batch);
    return [moves = std::move(out)](std::size_t index) { return move_answer(moves[index]); };
  };
  return batched({"half", "from", "motion", "step_height", "snap_distance", "recovery_pixels",
                  "drop", "layer"},
                 read_path, [=](const std::vector<BoxQuery>& queries) {
                   return answer_in_groups(queries, options_of, move);
                 });
}

Operation cast_operation(const TileMap& map, const BatchOptions& batch) {
  return batched({"half", "from", "motion", "drop", "layer"}, read_path,
                 [&map, batch](const std::vector<BoxQuery>& queries) {
                   TileBoxHits hits(queries.size());
                   parallel::cast_boxes(map, BoxColumns(queries).batch(), hits, batch);
                   std::vector<Json> answers;
                   for (std::size_t i = 0; i < hits.size(); ++i)
                     answers.push_back(cast_answer(hits, i));
                   return answers;
                 });
}

Operation overlap_operation(const TileMap& map, const BatchOptions& batch) {
  const auto read = [](const Field& query) {
    return BoxQuery{
        .box = {read_vec2(query["half"]), read_vec2(query["at"]), {}, read_byte(query, "layer", 1)},
        .sees = read_sees(query)};
  };
  const auto test = [&map, batch](const std::vector<BoxQuery>& group) {
    std::vector<OverlapStatus> out(group.size());
    parallel::overlap_boxes(map, BoxColumns(group).batch(), out, group.front().sees, batch);
    return [statuses = std::move(out)](std::size_t index) -> Json {
      if (statuses[index] == OverlapStatus::kInvalid) return error_answer(kBadBox);
      return {{"overlaps", statuses[index] == OverlapStatus::kOverlapping}};
    };
  };
  return batched({"half", "at", "sees", "layer"}, read, [=](const std::vector<BoxQuery>& queries) {
    return answer_in_groups(queries, &BoxQuery::sees, test);
  });
}

}  // namespace talus::cli
