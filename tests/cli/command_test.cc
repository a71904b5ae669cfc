#include <algorithm>
#include <filesystem>

#include <gmock/gmock.h>

#include "talus/tests/cli/run_talus.h"
#include "talus/tests/io/utf16.h"
#include "talus/tests/io/voxel/vox_bytes.h"
#include "talus/tests/support/every_isa.h"

namespace talus::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const char* kFloor = R"({"op":"fill","min":[-40,-1,-40],"max":[40,0,40],"material":7})"
                               "\n";
constexpr const char* kRay = R"({"op":"ray","from":[2,5,2],"motion":[0,-10,0]})"
                             "\n";

void make_model(const std::string& name) {
  make_file(name, vox::file(vox::model({4, 4, 4}, {{0, 0, 0, 1}, {1, 0, 0, 2}, {3, 3, 3, 1}})));
}

/// The answer to the last of some queries that follow `kFloor`.
Json ask(const std::string& queries, const std::string& flags = "") {
  const Outcome outcome = run_talus("query empty-voxels " + flags, kFloor + queries);
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  return outcome.answers().back();
}

TEST(Command, HelpNamesEverySubcommand) {
  const Outcome outcome = run_talus("--help");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("simulate"), HasSubstr("query"), HasSubstr("info"),
                                    HasSubstr("render"), HasSubstr("convert")));
}

TEST(Command, AUsageErrorIsOneLineAndStatusTwo) {
  expect_error("", 2, "subcommand");
  expect_error("simulat", 2, "simulat");
  expect_error("info", 2, "WORLD");
  expect_error("simulate --bodies -5", 2, "--bodies");
  expect_error("simulate --bodies 1e99", 2, "whole number");
  expect_error("simulate --threads 0", 2, "--threads");
  expect_error("simulate --shape cone", 2, "cone");
  expect_error("simulate --isa mmx", 2, "mmx");
  expect_error("simulate --out ''", 2, "--out");
  expect_error("render hills a.png --zoom nan", 2, "--zoom");
  expect_error("render hills model.vox", 2, ".png");
}

TEST(Command, AFailureIsOneLineNamingTheFileAndStatusOne) {
  make_file("text.vox", "not voxels");
  expect_error("info absent.vox", 1, "absent.vox: No such file");
  expect_error("info text.vox", 1, "text.vox: not a MagicaVoxel file");
  expect_error("info hils", 1, "hils: neither a built-in world");
  expect_error("query empty-voxels absent.jsonl", 1, "absent.jsonl: No such file");
  expect_error("query empty-voxels .", 1, ".: Is a directory");
  expect_error("query empty-voxels /dev/zero", 1, "/dev/zero: line 1 has no end");
  expect_error("simulate --out a.png --png ./a.png", 1, "need a file each");
  expect_error("simulate empty-voxels", 1, "empty-voxels: the terrain has no solid voxel");
  expect_error("simulate --steps 1000000000 --out absent/a.csv", 1, "absent/a.csv: No such file");
  expect_error("info empty-voxels >/dev/full", 1, "standard output");
  expect_error(best_isa() == Isa::kNeon ? "info hills --isa sse2" : "info hills --isa neon", 1,
               "CPU");
}

TEST(Command, AFailureLeavesOutputFilesAsTheyWere) {
  const std::string kept = make_file("kept.csv", "earlier results");
  EXPECT_EQ(run_talus("simulate absent.vox --out kept.csv --png new.png").status, 1);
  EXPECT_EQ(contents_of(kept), "earlier results");
  EXPECT_FALSE(std::filesystem::exists(temporary_path("new.png")));
}

TEST(Info, DescribesAFileWhateverTheCaseOfItsExtension) {
  make_model("my model.VOX");
  const Json info = run_talus("info 'my model.VOX' --json").answers().at(0);
  EXPECT_EQ(info["solid_voxels"], 3);
  EXPECT_EQ(info["exposed_area"], 16);
  EXPECT_EQ(info["min"], Json({0, 0, -4}));
  EXPECT_EQ(info["max"], Json({4, 4, 0}));
  EXPECT_GT(info["memory_bytes"], 0);
  EXPECT_THAT(run_talus("info 'my model.VOX'").output,
              ::testing::ContainsRegex("solid voxels +3\n"));
}

TEST(Render, WritesAPngOfTheSizeAskedFor) {
  make_model("model.vox");
  ASSERT_EQ(run_talus("render model.vox model.png --width 040 --height 30").status, 0);
  const std::string png = contents_of(temporary_path("model.png"));
  EXPECT_THAT(png, StartsWith("\x89PNG"));
  EXPECT_EQ(png.substr(16, 8), std::string("\0\0\0\x28\0\0\0\x1E", 8));
}

TEST(Simulate, ReportsItsRunAndWritesItsFiles) {
  const Outcome outcome = run_talus(
      "simulate building --bodies 30 --steps 20 --threads 3 --isa scalar --json --out crowd.csv "
      "--png crowd.png --width 32 --height 32");
  EXPECT_EQ(outcome.errors, "");
  const Json report = outcome.answers().at(0);
  EXPECT_EQ(report["isa"], "scalar");
  EXPECT_EQ(report["threads"], 3);
  EXPECT_EQ(report["bodies"], 30);
  EXPECT_EQ(report["steps"], 20);
  EXPECT_EQ(report["inside_solid"], 0);
  EXPECT_NEAR(report["body_steps_per_second"].get<double>(), 600 / report["seconds"].get<double>(),
              1);
  const std::string csv = contents_of(temporary_path("crowd.csv"));
  EXPECT_THAT(csv, StartsWith("x,y,z\n"));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 31);
  EXPECT_EQ(std::ranges::count(csv, ','), 62);
  EXPECT_THAT(contents_of(temporary_path("crowd.png")), StartsWith("\x89PNG"));
}

TEST(Simulate, TheChecksumFollowsTheCrowdAndNotTheMachine) {
  const auto checksum = [](const std::string& flags) {
    return run_talus("simulate building --bodies 200 --steps 90 --json " + flags)
        .answers()
        .at(0)["checksum"];
  };
  const Json plain = checksum("");
  EXPECT_EQ(checksum("--threads 1 --isa scalar --shape box"), plain);
  for (const char* flags : {"--seed 2", "--shape sphere", "--shape capsule", "--craters 2"}) {
    EXPECT_NE(checksum(flags), plain) << flags;
  }
}

TALUS_TEST_ON_EVERY_ISA(QueryKernels);

TEST_P(QueryKernels, AnswerRaysCastsAndMoves) {
  const std::string isa = "--isa " + std::string(isa_name(GetParam()));
  EXPECT_EQ(ask(kRay, isa), Json::parse(R"({"hit":true,"t":0.5,"inside":false,"point":[2,0,2],
                                            "normal":[0,1,0],"cell":[2,-1,2],"material":7})"));
  EXPECT_EQ(ask(R"({"op":"ray","from":[2,5,2],"motion":[0,1,0]})", isa), Json({{"hit", false}}));

  for (const auto& [shape, t] : {std::pair{R"({"box":[1,2,1]})", 0.3},
                                 {R"({"sphere":1})", 0.4},
                                 {R"({"capsule":[1,3]})", 0.1}}) {
    const Json cast =
        ask(R"({"op":"cast","from":[0,5,0],"motion":[0,-10,0],"shape":)" + std::string(shape) + "}",
            isa);
    EXPECT_NEAR(cast["t"].get<double>(), t, 1e-5) << shape;
    EXPECT_EQ(cast["normal"], Json({0, 1, 0})) << shape;
  }

  const Json move =
      ask(R"({"op":"move","shape":{"box":[1,1,1]},"from":[0,3,0],"motion":[4,-4,0]})", isa);
  EXPECT_NEAR(move["position"][0].get<double>(), 4, 1e-3);
  EXPECT_NEAR(move["position"][1].get<double>(), 1, 1e-3);
  EXPECT_EQ(move["grounded"], true);
  EXPECT_EQ(move["stuck"], false);
}

TEST_P(QueryKernels, AnswerContactsWithinAMargin) {
  const std::string isa = "--isa " + std::string(isa_name(GetParam()));
  const std::string sphere = R"({"op":"contacts","shape":{"sphere":1},)";
  EXPECT_EQ(ask(sphere + R"("at":[0.5,0.75,0.5]})", isa)["contacts"],
            Json::parse(R"([{"point":[0.5,0,0.5],"normal":[0,1,0],"depth":0.25,"cell":[0,-1,0],
                             "material":7}])"));
  EXPECT_EQ(ask(sphere + R"("at":[0.5,1.25,0.5]})", isa)["contacts"], Json::array());
  EXPECT_EQ(ask(sphere + R"("at":[0.5,1.25,0.5],"margin":0.5})", isa)["contacts"][0]["depth"],
            -0.25);
}

TEST(Query, EachMoveOfABatchKeepsItsOwnStepHeight) {
  const std::string move =
      R"({"op":"move","shape":{"box":[0.5,1,0.5]},"from":[0,1,0],"motion":[4,0,0])";
  const std::vector<Json> answers =
      run_talus("query empty-voxels",
                kFloor + std::string(R"({"op":"fill","min":[2,0,-9],"max":[9,1,9]})") + "\n" +
                    move + "}\n" + move + ",\"step_height\":1.1}\n" + move + "}\n")
          .answers();
  ASSERT_EQ(answers.size(), 5);
  EXPECT_NEAR(answers[2]["position"][0].get<double>(), 1.5, 1e-3);
  EXPECT_NEAR(answers[3]["position"][0].get<double>(), 4, 1e-3);
  EXPECT_EQ(answers[4], answers[2]);
}

TEST(Query, AMoveTakesEveryOptionAndNamesWhatItMet) {
  const std::string move = R"({"op":"move","shape":{"box":[0.5,1,0.5]},"motion":[4,0,0],)";
  const std::string lines = R"({"op":"fill","min":[2,0,0],"max":[3,1,9]})"
                            "\n" +
                            move +
                            R"("from":[0,1,0.25]})"
                            "\n" +
                            move +
                            R"("from":[0,1,0.25],"side_step":1,"max_climb":0.5,"max_slope":0.5})"
                            "\n" +
                            move +
                            R"("from":[2.5,2,0.5],"snap_distance":1})"
                            "\n" +
                            move +
                            R"("from":[0,0.5,0.25],"recovery_distance":0.1})"
                            "\n" +
                            move +
                            R"("from":[0,1,0.25],"max_climb":50})"
                            "\n";
  const std::vector<Json> answers = run_talus("query empty-voxels", kFloor + lines).answers();
  ASSERT_EQ(answers.size(), 7);
  EXPECT_EQ(answers[2]["wall_cell"], Json({2, 0, 0}));
  EXPECT_EQ(answers[2]["wall_normal"], Json({-1, 0, 0}));
  EXPECT_EQ(answers[2]["ground_cell"], Json({1, -1, 0}));
  EXPECT_EQ(answers[2]["ground_normal"], Json({0, 1, 0}));
  EXPECT_EQ(answers[3]["position"][2], -0.5);
  EXPECT_EQ(answers[4]["position"], Json({6.5, 1, 0.5}));
  EXPECT_EQ(answers[5]["stuck"], true);
  EXPECT_THAT(answers[6].value("error", ""), HasSubstr("max_climb must be in radians"));
}

TEST(Query, AnEditIsSeenByLaterLinesAndNotByEarlierOnes) {
  const std::string clear = R"({"op":"fill","min":[2,-1,2],"max":[3,0,3],"material":0})";
  const std::vector<Json> answers =
      run_talus("query empty-voxels", std::string(kFloor) + kRay + clear + "\n" + kRay).answers();
  EXPECT_EQ(answers.at(1)["hit"], true);
  EXPECT_EQ(answers.at(3)["hit"], false);
}

TEST(Query, FindsTrianglesAndDescribesTheWorld) {
  const Json triangles = ask(R"({"op":"triangles","min":[3.2,-0.1,3.2],"max":[3.4,0.1,3.4]})");
  ASSERT_EQ(triangles["triangles"].size(), 2);
  for (const Json& triangle : triangles["triangles"]) {
    EXPECT_TRUE(triangle["id"].is_number_unsigned());
    ASSERT_EQ(triangle["vertices"].size(), 3);
    for (const Json& vertex : triangle["vertices"]) EXPECT_EQ(vertex[1], 0);
  }
  EXPECT_EQ(ask(R"({"op":"info"})"), Json::parse(R"({"solid_voxels":6400,"exposed_area":13120,
                                                     "min":[-40,-1,-40],"max":[40,0,40],
                                                     "voxel_size":1,"origin":[0,0,0],"up":"y"})"));
}

TEST(Query, NumbersReadBackExactly) {
  EXPECT_EQ(ask(R"({"op":"ray","from":[0.1234567890123456,5,2],"motion":[0,-10,0]})")["point"][0],
            0.1234567890123456);
}

TEST(Query, ABadLineGetsItsNumberAndCauseAndTheRestAreAnswered) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{\"op\":", "not valid JSON"},
      {"\xFF\xFE", "not valid JSON"},
      {std::string(100000, '['), "nests more than 16 deep"},
      {std::string(2 << 20, ' ') + "{}", "more than 1048576 bytes"},
      {std::string(3000, '"'), "more than 1024 strings"},
      {std::string(R"({"op":"info"})") + '\0' + "}", "zero byte"},
      {R"({"op":"x)" + std::string(58, 'a') + R"(ééé"})", "a...' is unknown"},
      {"[1]", "must be an object"},
      {"{}", "lacks the key 'op'"},
      {R"({"op":"sensr"})", "'sensr' is unknown"},
      {R"({"op":"info","verbose":1})", "unknown key 'verbose'"},
      {R"({"op":"fill","min":[0,0,0],"max":[9,9,9],"materal":2})", "unknown key 'materal'"},
      {R"({"op":"fill","min":[0,0,0],"max":[9,9,9],"material":256})", "from 0 to 255"},
      {R"({"op":"fill","min":[0.5,0,0],"max":[9,9,9]})", "min[0] must be a whole number"},
      {R"({"op":"fill","min":[9,0,0],"max":[0,9,9]})", "min must not be above max"},
      {R"({"op":"fill","min":[-131072,1,-131072],"max":[131072,2,131072]})", "limit"},
      {R"({"op":"ray","from":[0,0,0]})", "lacks the key 'motion'"},
      {R"({"op":"ray","from":[0,0],"motion":[0,1,0]})", "from must be a list of 3"},
      {R"({"op":"ray","from":[0,"1",0],"motion":[0,1,0]})", "from[1] must be a number"},
      {R"({"op":"ray","from":[0,1e999,0],"motion":[0,1,0]})", "out of range"},
      {R"({"op":"ray","from":[0,1,0],"motion":[0,1e300,0]})", "out of range"},
      {R"({"op":"cast","shape":{"sphere":-1},"from":[0,9,0],"motion":[0,1,0]})", "negative"},
      {R"({"op":"cast","shape":{},"from":[0,9,0],"motion":[0,1,0]})", "exactly one"},
      {R"({"op":"move","shape":{"sphere":1},"from":[1e300,9,0],"motion":[0,1,0]})", "out of range"},
  };
  std::string input = std::string(kFloor) + kRay;
  for (const auto& [line, cause] : cases) input += line + "\n" + kRay;
  const Outcome outcome = run_talus("query empty-voxels", input);
  EXPECT_EQ(outcome.status, 1);
  const std::vector<Json> answers = outcome.answers();
  ASSERT_EQ(answers.size(), 2 + 2 * cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_THAT(
        answers[2 + 2 * i].value("error", ""),
        AllOf(StartsWith("line " + std::to_string(3 + 2 * i) + ": "), HasSubstr(cases[i].second)));
    EXPECT_EQ(answers[3 + 2 * i], answers[1]);
  }
}

TEST(Query, ReadsAFileAsEditorsAndWindowsSaveIt) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const std::string text = end + R"({"max":[2.0,1,1],"min":[0,0,0],"op":"fill"})" + end + " \t" +
                             end + R"( {"op": "info"} )" + end + "{}";
    for (const std::string& bytes : {text, "\xEF\xBB\xBF" + text}) {
      const std::vector<Json> answers = run_talus("query empty-voxels", bytes).answers();
      ASSERT_EQ(answers.size(), 3);
      EXPECT_EQ(answers[1]["solid_voxels"], 2);
      EXPECT_THAT(answers[2].value("error", ""), StartsWith("line 5: "));
    }
  }
}

TEST(Query, AsksForUtf8InPlaceOfUtf16) {
  const std::vector<Json> answers =
      run_talus("query empty-voxels", utf16(R"({"op":"info"})")).answers();
  EXPECT_THAT(answers.at(0).value("error", ""), HasSubstr("save it as UTF-8"));
}

TEST(Query, OpensAccentedPathsInAnyLocale) {
  const std::string files = " '" + temporary_path("Château.VOX") + "' '" +
                            make_file("requêtes.JSONL", R"({"op":"info"})") + "'";
  make_model("Château.VOX");
  for (const std::string locale : {"C", "C.UTF-8"}) {
    const Outcome outcome = run_shell("LC_ALL=" + locale + " cli/talus query" + files);
    EXPECT_EQ(outcome.answers().at(0)["solid_voxels"], 3);
  }
}

TEST(Query, KeepsOrderAcrossMoreLinesThanOneBatch) {
  constexpr int kLines = 17000;
  std::string input = kFloor;
  for (int i = 0; i < kLines; ++i) {
    input += R"({"op":"ray","motion":[0,-10,0],"from":[)" + std::to_string(i % 37) + ",5,0]}\n";
  }
  const std::vector<Json> answers = run_talus("query empty-voxels", input).answers();
  ASSERT_EQ(answers.size(), kLines + 1);
  for (int i = 0; i < kLines; ++i) ASSERT_EQ(answers[i + 1]["cell"][0], i % 37);
}

TEST(Query, RefusesABoxOfTooManyTriangles) {
  const Outcome outcome = run_talus("query empty-voxels", R"(
      {"op":"fill","min":[-12800,0,-12800],"max":[12800,32,12800]}
      {"op":"triangles","min":[-1e9,-1e9,-1e9],"max":[1e9,1e9,1e9]})");
  EXPECT_THAT(outcome.answers().at(1).value("error", ""), HasSubstr("more than 1200000 triangles"));
}

TEST(Query, AnswersAProgramThatWaitsForEachLine) {
  const std::string script = make_file("ask.bash", R"(
    coproc cli/talus query empty-voxels
    printf '{"op":"ray","from":[0,0,0],"motion":[1,0,0]}\r\n{"op":' >&"${COPROC[1]}"
    read -r -t 30 answer <&"${COPROC[0]}" && echo "$answer")");
  EXPECT_EQ(run_shell("bash '" + script + "'").output, "{\"hit\":false}\n");
}

}  // namespace
}  // namespace talus::test
