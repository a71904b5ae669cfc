// `snapshot`, `restore`, and the options of `fill`.
#include <ranges>

#include <gmock/gmock.h>

#include "talus/tests/cli/run_talus.h"

namespace talus::test {
namespace {

TEST(Snapshots, RollBackEveryKindOfWorld) {
  const std::string dig = R"({"op":"fill","min":[-9,0,-9],"max":[9,99,9],"material":0})";
  const std::string down = R"({"op":"ray","from":[0.5,120,0.5],"motion":[0,-200,0]})";
  const std::string build = R"({"op":"tile","at":[2,-20]})";
  const std::string across = R"({"op":"ray","from":[0,-310],"motion":[100,0]})";
  const auto check = [](const std::string& world, const std::string& edit, const std::string& ray) {
    const auto answers =
        run_talus("query " + world, ray + "\n" + R"({"op":"snapshot","name":"a"})" + "\n" + edit +
                                        "\n" + ray + "\n" + R"({"op":"restore","name":"a"})" +
                                        "\n" + ray)
            .answers();
    EXPECT_NE(answers.at(3), answers.at(0)) << world;
    EXPECT_EQ(answers.at(5), answers.at(0)) << world;
  };
  check("building", dig, down);
  check("endless", dig, down);
  check("loops", build, across);
}

TEST(Snapshots, AreKnownByNameAndLimitedInNumber) {
  std::string lines = R"({"op":"restore","name":"0"})";
  for (const int name : std::views::iota(0, 1026))
    lines += "\n" + Json{{"op", "snapshot"}, {"name", std::to_string(name % 1025)}}.dump();
  const auto answers = run_talus("query empty-voxels", lines).answers();
  EXPECT_TRUE(answers.at(0).contains("error"));
  EXPECT_TRUE(answers.at(1025).contains("error"));
  EXPECT_EQ(answers.at(1026)["snapshots"], 1024);
}

TEST(Fill, SparesOtherMaterialsAndReportsWhatItRemoved) {
  const auto answers = run_talus("query empty-voxels", R"(
{"op":"fill","min":[0,0,0],"max":[4,4,4],"material":2}
{"op":"fill","min":[0,0,0],"max":[4,1,4],"material":3}
{"op":"fill","min":[0,0,0],"max":[2,9,4],"material":0,"only":[2],"report":true}
{"op":"info"})")
                           .answers();
  EXPECT_EQ(answers.at(1), Json::parse(R"({"changed":true})"));
  EXPECT_EQ(answers.at(2)["removed"], Json::parse(R"([{"material":2,"count":24}])"));
  EXPECT_EQ(answers.at(3)["solid_voxels"], 40);
}

}  // namespace
}  // namespace talus::test
