#include <cstdlib>
#include <filesystem>

#include <gmock/gmock.h>

#include "talus/tests/support/files.h"

namespace talus::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::StartsWith;

/// What an example prints, run in the temporary folder.
std::string output_of(const std::string& example, const std::string& arguments = "") {
  const std::string program = std::filesystem::absolute("examples/" + example);
  const std::string command =
      "cd '" + temporary_path("") + "' && '" + program + "' " + arguments + " >output";
  EXPECT_EQ(std::system(command.c_str()), 0);
  return contents_of(temporary_path("output"));
}

TEST(Examples, TheCrowdIsThrownByFiveBlastsAndLandsAgain) {
  EXPECT_THAT(output_of("crowd"),
              ContainsRegex("^(A blast at [^\n]* threw [1-9][0-9]+ bodies.\n){5}"
                            "(19...|20000) of 20000 bodies are on the ground"));
  EXPECT_THAT(contents_of(temporary_path("crowd.png")), StartsWith("\x89PNG"));
}

TEST(Examples, ARollbackEndsWithTheSameBits) {
  EXPECT_THAT(output_of("rollback"),
              ContainsRegex("rollback, [1-9][0-9]+ players.*end, 0 players"));
}

TEST(Examples, EveryoneLeavesTheHouse) {
  EXPECT_THAT(output_of("evacuation", "small"), ContainsRegex("^344 of 344 people left"));
  EXPECT_THAT(contents_of(temporary_path("evacuation.gif")), StartsWith("GIF89a"));
}

TEST(Examples, TheTowerTopplesAndIsCutInTwo) {
  EXPECT_THAT(output_of("tower"),
              ContainsRegex("2736 voxels breaks off.\n(It lies [34].. m high.\n){2}$"));
  EXPECT_THAT(contents_of(temporary_path("tower.gif")), StartsWith("GIF89a"));
}

TEST(Examples, TheLidarSeesGroundAroundItAndWallsBeyond) {
  const std::string output = output_of("lidar");
  EXPECT_THAT(output, ContainsRegex("#{30}.*\n[^\n]*\\.[^\n]*@[^\n]*\\."));
  EXPECT_THAT(output, ContainsRegex("\n1[0-2].... of 131072 rays returned"));
}

TEST(Examples, TheBoxRidesTheLiftAndIsSprungToTheGoal) {
  EXPECT_THAT(
      output_of("lift"),
      ContainsRegex("lift\n[^\n]*26.5.: on rock\n.*spring\n[^\n]*air\n[^\n]* 2.5.: at the goal"));
}

TEST(Examples, TheHeroRunsAroundTheLoopAndThenJumps) {
  EXPECT_THAT(
      output_of("platformer"),
      ContainsRegex("floor\n[^\n]*right\n[^\n]*ceiling\n[^\n]*left\n[^\n]*floor\n[^\n]*jumping"));
}

}  // namespace
}  // namespace talus::test
