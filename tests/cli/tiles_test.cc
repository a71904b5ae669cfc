// The command on tile worlds. tests/core/tile has the rules behind the answers.
#include <gmock/gmock.h>

#include "talus/tests/cli/run_talus.h"

namespace talus {
namespace {

using test::Json;
using test::Outcome;
using test::run_talus;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const char* kFloor = R"({"op": "tile", "at": [-10, 2], "size": [60, 2], "material": 4})";

/// The answers to `queries`, on ground whose top is at y = 32.
std::vector<Json> ask(const std::string& queries, int status = 0) {
  const Outcome outcome = run_talus("query empty-tiles", kFloor + queries);
  EXPECT_EQ(outcome.status, status) << outcome.output;
  const std::vector<Json> answers = outcome.answers();
  return {answers.begin() + 1, answers.end()};
}

TEST(TileQueries, SensorsAndRaysKeepTheirOrderWhateverTheySee) {
  const std::vector<Json> answers = ask(R"(
      {"op": "tile", "at": [0, 1], "rows": [0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,3], "solidity": "top_only", "angle": 9}
      {"op": "sensor", "at": [0.5, 20], "direction": "down", "sees": ["full", "top_only"]}
      {"op": "sensor", "at": [0.5, 20], "direction": "down"}
      {"op": "sensor", "at": [0.5, 20], "direction": "up", "sees": ["full", "top_only"]}
      {"op": "ray", "from": [20, -8], "motion": [60, 80]}
      {"op": "info"})");
  ASSERT_EQ(answers.size(), 6);
  EXPECT_EQ(answers[1],
            R"({"found": true, "distance": 10, "tile_angle": 9, "buried": false})"_json);
  EXPECT_EQ(answers[2]["distance"], 12);
  EXPECT_EQ(answers[3], R"({"found": false})"_json);
  EXPECT_EQ(answers[4]["distance"], 50);
  EXPECT_EQ(answers[4]["cell"], "[3, 2]"_json);
  EXPECT_EQ(answers[5]["solid_pixels"], 120 * 256 + 3);
  EXPECT_EQ(answers[5]["min"], "[-160, 30]"_json);
}

TEST(TileQueries, BodiesInOneBatchRunForTheirOwnNumberOfFrames) {
  const std::vector<Json> answers = ask(R"(
      {"op": "switch", "from": [50, -99], "to": [50, 99]}
      {"op": "resolve", "body": {"y": 14, "x_vel": 3, "y_vel": 2}}
      {"op": "step", "body": {"y": 12, "on_ground": true, "ground_speed": 6}, "hold": ["right"]}
      {"op": "step", "body": {"y": 12, "on_ground": true}, "hold": ["jump"], "frames": 70}
      {"op": "step", "body": {"y": 12, "on_ground": true, "ground_speed": 6}, "hold": ["right"], "frames": 10})");
  ASSERT_EQ(answers.size(), 5);
  EXPECT_EQ(answers[1]["body"]["ground_speed"], 3);
  EXPECT_EQ(answers[1]["events"], R"(["landed"])"_json);
  EXPECT_EQ(answers[1]["ground_material"], 4);
  EXPECT_EQ(answers[2]["body"]["x"], 6);
  EXPECT_EQ(answers[3]["airborne_frames"], 60);
  EXPECT_EQ(answers[3]["quadrants"], "[0]"_json);
  EXPECT_EQ(answers[4]["body"]["x"], 60);
  EXPECT_EQ(answers[4]["body"]["layer"], 1);
}

TEST(TileQueries, AnAnswersBodyCarriesOnExactlyWhereItLeftOff) {
  const auto jump = [](const Json& body, int frames) {
    const Json query = {
        {"op", "step"}, {"body", body}, {"frames", frames}, {"hold", {"jump", "left"}}};
    return ask("\n" + query.dump()).at(0)["body"];
  };
  const Json start = R"({"y": 12, "on_ground": true, "ground_speed": 3.3})"_json;
  EXPECT_EQ(jump(jump(start, 20), 50), jump(start, 70));
}

TEST(TileQueries, EachBadLineGetsItsOwnError) {
  const std::vector<Json> answers = ask(R"(
      {"op": "tile", "at": [0, 0], "heights": [17,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}
      {"op": "tile", "at": [4090, 0], "size": [9, 1]}
      {"op": "sensor", "at": [0, 0], "direction": "sideways"}
      {"op": "step", "body": {"z": 1}}
      {"op": "step", "body": {"x": 1e20}}
      {"op": "step", "body": {}})",
                                        1);
  ASSERT_EQ(answers.size(), 6);
  const auto error = [&](int index) { return answers[index].value("error", "none"); };
  EXPECT_EQ(error(0), "line 2: heights[0] must be from 0 to 16");
  EXPECT_THAT(error(1), HasSubstr("outside the world"));
  EXPECT_THAT(error(2), HasSubstr("one of down, right, up, left"));
  EXPECT_THAT(error(3), HasSubstr("unknown key 'z'"));
  EXPECT_THAT(error(4), HasSubstr("out of range"));
  EXPECT_EQ(error(5), "none");
}

TEST(TileQueries, BoxesMoveCastAndOverlapEachWithItsOwnOptions) {
  const std::vector<Json> answers = ask(R"(
      {"op": "tile", "at": [4, 1], "heights": [5,5,5,5,5,5,5,5,5,5,5,5,5,5,5,5], "material": 6}
      {"op": "move", "half": [6, 8], "from": [40, 24], "motion": [30, 0]}
      {"op": "move", "half": [6, 8], "from": [40, 24], "motion": [30, 0], "step_height": 5}
      {"op": "move", "half": [600, 8], "from": [40, 24], "motion": [30, 0]}
      {"op": "move", "half": [6, 8], "from": [40, 24], "motion": [30, 0], "snap_distance": 2000}
      {"op": "cast", "half": [6, 8], "from": [0, 4], "motion": [0, 40]}
      {"op": "overlap", "half": [6, 8], "at": [0, 24]}
      {"op": "overlap", "half": [6, 8], "at": [0, 24.5]})",
                                        1);
  ASSERT_EQ(answers.size(), 8);
  EXPECT_EQ(answers[1], R"({"position": [58, 24], "grounded": true, "wall": true, "ceiling": false,
      "stuck": false, "crushed": false, "layer": 0, "ground_material": 4, "wall_material": 6})"_json);
  EXPECT_EQ(answers[2]["position"], "[70, 19]"_json);
  EXPECT_THAT(answers[3]["error"], HasSubstr("half must be"));
  EXPECT_THAT(answers[4]["error"], HasSubstr("snap_distance must be"));
  EXPECT_EQ(answers[5], R"({"hit": true, "t": 0.5, "inside": false, "normal": [0, -1],
      "pixel": [-6, 32], "material": 4})"_json);
  EXPECT_EQ(answers[6]["overlaps"], false);
  EXPECT_EQ(answers[7]["overlaps"], true);
}

TEST(TileQueries, PlatformsCarryBoxesAndBodiesAndABodyIsLaunched) {
  const std::vector<Json> answers = ask(R"(
      {"op": "platforms", "list": [{"half": [16, 2], "from": [0, 2], "motion": [0.1, -1], "one_way": true}]}
      {"op": "move", "half": [4, 4], "from": [0, -4], "motion": [0, 1]}
      {"op": "step", "body": {"y": -20, "on_ground": true}, "frames": 50}
      {"op": "step", "body": {"x": 99, "y": 12, "on_ground": true}, "launch": [0, -10]})");
  ASSERT_EQ(answers.size(), 4);
  EXPECT_EQ(answers[1]["position"], "[0, -5]"_json);
  EXPECT_EQ(answers[1]["platform"], 0);
  EXPECT_EQ(answers[2]["body"]["x"], 5);
  EXPECT_EQ(answers[2]["body"]["y"], -70);
  EXPECT_EQ(answers[2]["platform"], 0);
  EXPECT_EQ(answers[3]["body"]["y"], 2);
}

TEST(TileCommand, WarnsOfAnEmptyMapAndGoesOn) {
  test::make_file("bare.tmx",
                  "<map orientation='orthogonal' tilewidth='8' tileheight='8'>"
                  "<objectgroup name='ground'/></map>");
  const Outcome outcome = run_talus("info bare.tmx");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, StartsWith("talus: warning: bare.tmx: the map is empty"));
}

TEST(TileCommand, SimulatesLoopsWithOneChecksumAndWritesItsFiles) {
  const std::string command = "simulate loops --bodies 200 --steps 50 --json ";
  const Json plain = run_talus(command + "--isa scalar --threads 1").answers().at(0);
  const Json full = run_talus(command + "--out a.csv --png a.png --width 400").answers().at(0);
  EXPECT_EQ(plain["checksum"], full["checksum"]);
  EXPECT_THAT(test::contents_of(test::temporary_path("a.csv")), StartsWith("x,y\n"));
  const Json picture = run_talus("info a.png --json").answers().at(0);
  EXPECT_GT(picture["solid_pixels"], 0);
  EXPECT_LE(picture["max"][0], 400);

  EXPECT_THAT(run_talus("render a.png ./a.png").errors, HasSubstr("the world's own file"));
  EXPECT_EQ(run_talus("info a.png --json").answers().at(0), picture);
}

TEST(TileCommand, ReadsTheLayersThatItIsToldTo) {
  test::make_file("level.tmx", R"(<map orientation="orthogonal" tilewidth="16" tileheight="16">
      <objectgroup name="a"><object width="3" height="3"/></objectgroup>
      <objectgroup name="b c"><object x="9" width="2" height="2"/></objectgroup></map>)");
  EXPECT_EQ(
      run_talus("info --layer a --layer 'b c' level.tmx --json").answers().at(0)["solid_pixels"],
      13);
  EXPECT_THAT(run_talus("simulate level.tmx").errors,
              HasSubstr("level.tmx: the terrain has no floor"));
  EXPECT_THAT(run_talus("info loops --layer a").errors, HasSubstr("for Tiled maps"));
}

}  // namespace
}  // namespace talus
