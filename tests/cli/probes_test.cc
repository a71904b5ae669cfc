// Scans, distances, turned shapes and materials in `talus query`.
#include <gmock/gmock.h>

#include "talus/tests/cli/run_talus.h"

namespace talus::test {
namespace {

/// On a floor of material 1 at y = 0, with a wall of material 2 from x = 10.
Json ask(const std::string& query) {
  return run_talus("query empty-voxels", R"({"op":"fill","min":[-40,-1,-40],"max":[40,0,40]}
{"op":"fill","min":[10,0,-40],"max":[11,20,40],"material":2}
)" + query)
      .answers()
      .at(2);
}

TEST(Probes, ScansGiveRangesAndNullForAMiss) {
  const std::string scan = R"({"op":"scan","from":[2,4,0],"range":16,)";
  EXPECT_EQ(ask(scan + R"("directions":[[5,0,0],[0,-1,0],[0,1,0]]})")["ranges"],
            Json::parse("[8,4,null]"));
  EXPECT_EQ(ask(scan + R"("directions":[[-1,0,0]],"rotation":[0,1,0,0]})")["ranges"][0], 8);
  EXPECT_EQ(ask(scan + R"("camera":[1,2,0.5]})")["ranges"], Json::parse("[8,8]"));
  EXPECT_EQ(ask(scan + R"("lidar":[1,2,0]})")["ranges"], Json::parse("[null,8]"));
  EXPECT_EQ(ask(scan + R"("grid":[1,1,1],"materials":[2]})")["ranges"], Json::parse("[null]"));
}

TEST(Probes, TheNearestPointIsSigned) {
  EXPECT_EQ(ask(R"({"op":"nearest","at":[8,9,0],"max_distance":5})")["distance"], 2);
  EXPECT_EQ(ask(R"({"op":"nearest","at":[10.25,9,0],"max_distance":5})")["distance"], -0.25);
  EXPECT_EQ(ask(R"({"op":"nearest","at":[0,9,0],"max_distance":5})")["found"], false);
}

TEST(Probes, ShapesTurnAndMayBeHulls) {
  const std::string plank = R"("shape":{"box":[3,0.5,0.5]},"at":[8,2,0])";
  const std::string turned = R"(,"rotation":[0,0.70710678,0,0.70710678]})";
  EXPECT_EQ(ask(R"({"op":"overlap",)" + plank + "}")["overlaps"], true);
  EXPECT_EQ(ask(R"({"op":"overlap",)" + plank + turned)["overlaps"], false);
  EXPECT_EQ(ask(R"({"op":"contacts",)" + plank + turned)["contacts"].size(), 0U);
  EXPECT_EQ(ask(R"({"op":"materials",)" + plank + "}")["materials"], Json::parse("[2]"));
  const std::string spike = R"("shape":{"hull":[[0,-2,0],[1,0,0],[-1,0,1],[-1,0,-1]]})";
  EXPECT_NEAR(ask(R"({"op":"cast","from":[0,6,0],"motion":[0,-8,0],)" + spike + "}")["t"], 0.5,
              1e-5);
  EXPECT_TRUE(
      ask(R"({"op":"move","from":[0,6,0],"motion":[0,-8,0],)" + spike + "}").contains("error"));
  EXPECT_EQ(ask(R"({"op":"robot","at":[8,2,0],"parts":[{"centre":[0,0,0],"radius":1},)"
                R"({"centre":[1,0,0],"radius":0.2,"half_axis":[1,0,0]}]})")["part"],
            1);
}

TEST(Probes, BadInputIsAnError) {
  for (const char* const query : {
           R"({"op":"scan","from":[0,4,0],"range":9,"directions":[[0,0,0]]})",
           R"({"op":"scan","from":[0,4,0],"range":9,"directions":[[1,0,0]],"rotation":[0,0,0,2]})",
           R"({"op":"scan","from":[0,4,0],"range":9,"lidar":[2048,2048,1]})",
           R"({"op":"scan","from":[0,4,0],"range":9})",
           R"({"op":"overlap","shape":{"hull":[]},"at":[0,0,0]})",
           R"({"op":"ray","from":[0,4,0],"motion":[1,0,0],"materials":[256]})",
       }) {
    EXPECT_TRUE(ask(query).contains("error")) << query;
  }
}

TEST(Pieces, ACutTowerIsFoundLiftedAndLaidDown) {
  const auto answers =
      run_talus("query empty-voxels", R"({"op":"fill","min":[-9,-1,-9],"max":[9,0,9]}
{"op":"fill","min":[0,0,0],"max":[2,40,2],"material":2}
{"op":"islands","min":[-5,0,-5],"max":[5,60,5]}
{"op":"fill","min":[0,9,0],"max":[2,10,2],"material":0}
{"op":"islands","min":[0,9,0],"max":[2,10,2],"around":true}
{"op":"lift","name":"top","min":[-5,0,-5],"max":[5,60,5],"density":-1}
{"op":"lift","name":"top","min":[-5,0,-5],"max":[5,60,5],"densities":[[2,10]]}
{"op":"stamp","name":"top","at":[40,0,0],"rotation":[0,0,0.70710678,0.70710678]}
{"op":"boxes","min":[5,0,-5],"max":[99,99,5],"by_material":true}
{"op":"stamp","name":"top"}
)")
          .answers();
  EXPECT_EQ(answers.at(2)["islands"].size(), 0U);
  EXPECT_EQ(answers.at(4)["islands"],
            Json::parse(R"([{"voxels":120,"min":[0,10,0],"max":[2,40,2],"centre":[1,25,1]}])"));
  EXPECT_TRUE(answers.at(5).contains("error"));
  EXPECT_EQ(answers.at(6)["mass"], 1200);
  EXPECT_EQ(answers.at(8)["boxes"],
            Json::parse(R"([{"min":[10,0,0],"max":[40,2,2],"material":2}])"));
  EXPECT_TRUE(answers.at(9).contains("error"));
}

}  // namespace
}  // namespace talus::test
