// `--voxel-size`.
#include <gmock/gmock.h>

#include "talus/tests/cli/run_talus.h"
#include "talus/tests/io/voxel/vox_bytes.h"

namespace talus::test {
namespace {

TEST(VoxelSize, ScalesEveryKindOfVoxelWorldAndIsSavedWithIt) {
  make_file("cube.vox", vox::file(vox::model({1, 1, 1}, {{0, 0, 0, 1}})));
  const std::string floor = R"({"op":"fill","min":[0,-9,-1],"max":[1,-8,0]})";
  const auto ask = [&](const std::string& world, double scale) {
    const Json ray = {{"op", "ray"},
                      {"from", {0.5 * scale, 200 * scale, -0.5 * scale}},
                      {"motion", {0, -400 * scale, 0}}};
    return run_talus("query " + world, floor + "\n" + ray.dump()).answers().at(1);
  };
  for (const std::string world : {"building", "endless", "empty-voxels", "cube.vox"}) {
    SCOPED_TRACE(world);
    const Json unit = ask(world, 1);
    const Json fine = ask(world + " --voxel-size 0.1", 0.1);
    EXPECT_EQ(fine["cell"], unit["cell"]);
    EXPECT_NEAR(fine["point"][1], unit["point"][1].get<double>() * 0.1, 1e-6);
    ASSERT_EQ(run_talus("convert " + world + " fine.talus --voxel-size 0.1").status, 0);
    EXPECT_EQ(ask("fine.talus", 0.1), fine);
    EXPECT_EQ(ask("fine.talus --voxel-size 1e-1", 0.1), fine);
  }
  EXPECT_EQ(report("info fine.talus")["voxel_size"], 0.1);
  EXPECT_THAT(run_talus("info building --voxel-size 0.0125").output,
              ::testing::HasSubstr(" 0.0125\n"));
}

TEST(VoxelSize, OfOneChangesNothing) {
  const std::string run = "simulate building --bodies 200 --steps 100 --craters 1";
  EXPECT_EQ(report(run + " --voxel-size 1")["checksum"], report(run)["checksum"]);
  EXPECT_NE(report(run + " --voxel-size 0.5")["checksum"], report(run)["checksum"]);
}

TEST(VoxelSize, ThatCannotApplyIsAnError) {
  for (const std::string size : {"0", "-0.1", "nan", "inf", "1e7", "1e-7", "10cm", "0,1", "''"}) {
    expect_error("info building --voxel-size " + size, 2, "--voxel-size");
  }
  expect_error("simulate building --voxel-size 1e-6", 1, "building: the voxels are too small");
  expect_error("simulate endless --voxel-size 1e-4", 1, "must be 0.001 or more");
  expect_error("info loops --voxel-size 1", 1, "loops: --voxel-size is for voxel worlds");

  report("simulate loops --bodies 5 --steps 1 --save t.talus");
  report("simulate building --bodies 5 --steps 1 --voxel-size 0.25 --save v.talus");
  expect_error("simulate --resume t.talus --voxel-size 1", 1, "is for voxel worlds");
  expect_error("simulate --resume v.talus --voxel-size 1", 1, "--voxel-size 0.25, not 1");
  expect_error("info v.talus --voxel-size 0.1", 1, "v.talus: it was saved with --voxel-size 0.25");
}

}  // namespace
}  // namespace talus::test
