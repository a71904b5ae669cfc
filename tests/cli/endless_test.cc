// The command on a streamed world.
#include <filesystem>

#include <gmock/gmock.h>

#include "talus/tests/cli/run_talus.h"

namespace talus::test {
namespace {

TEST(Endless, IsDescribedAndDrawnByItsMiddleWhichIsTheHills) {
  ASSERT_EQ(run_talus("convert endless endless.talus").status, 0);
  EXPECT_LT(contents_of(temporary_path("endless.talus")).size(), 500);
  const Json info = run_talus("info endless.talus --json").answers().at(0);
  EXPECT_EQ(info["solid_voxels"], run_talus("info hills --json").answers().at(0)["solid_voxels"]);
  EXPECT_EQ(info["max"], Json({131072, 128, 131072}));
  EXPECT_EQ(info["edited_chunks"], 0);

  const auto picture_of = [](const std::string& world) {
    EXPECT_EQ(run_talus("render " + world + " a.png --width 64 --height 48 --samples 1").status, 0);
    return contents_of(temporary_path("a.png"));
  };
  EXPECT_TRUE(picture_of("endless --memory-budget 1") == picture_of("hills"));
}

TEST(Endless, AnswersQueriesAnywhereWhateverTheBudget) {
  const std::string queries = R"(
    {"op":"fill","min":[99998,110,-90002],"max":[100002,111,-89998],"material":7}
    {"op":"ray","from":[-120000,127,5],"motion":[0,-127,0]}
    {"op":"cast","shape":{"sphere":1},"from":[100000,127,-90000],"motion":[0,-127,0]}
    {"op":"move","shape":{"sphere":1},"from":[7000,127,7000],"motion":[0,-127,0]}
    {"op":"contacts","shape":{"sphere":1},"at":[100000,111.9,-90000]}
    {"op":"triangles","min":[50000,0,0],"max":[50002,128,2]}
    {"op":"info"}
    {"op":"cast","shape":{"box":[90000,1,90000]},"from":[0,200,0],"motion":[0,-200,0]})";
  const Outcome outcome = run_talus("query endless", queries);
  EXPECT_EQ(run_talus("query endless --memory-budget 1", queries).output, outcome.output);
  const std::vector<Json> answers = outcome.answers();
  ASSERT_EQ(answers.size(), 8U);
  EXPECT_EQ(answers[1]["hit"], true);
  EXPECT_EQ(answers[2]["material"], 7);
  EXPECT_LT(answers[3]["position"][1], 100);
  EXPECT_EQ(answers[4]["contacts"][0]["material"], 7);
  EXPECT_FALSE(answers[5]["triangles"].empty());
  EXPECT_EQ(answers[6]["edited_chunks"], 2);
  EXPECT_THAT(answers[7]["error"], ::testing::HasSubstr("than can be loaded at once"));
}

TEST(Endless, AWorldStreamedByAnotherProgramIsRefusedByName) {
  const std::string file = std::filesystem::absolute("tests/io/data/v1-streamed.talus");
  expect_error("info '" + file + "'", 1, "streamed from 'plain'");
}

}  // namespace
}  // namespace talus::test
