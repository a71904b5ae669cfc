// Runs this folder's scripts of the command. A line of a script starts with one of:
//
//   $  A shell command, which must succeed. `$DATA` is the folder of stored files, and `mpi` is
//      `talus-mpi` on two ranks.
//   <  A line of its input.
//   >  Its next line of output, as JSON. An object may have further keys, and "<number>",
//      "<string>" and "<list>" stand for any value of that type.
//   #  A comment.
//
// A line that starts with a space continues the one before.

#include <filesystem>

#include "talus/tests/adapters/mpi/mpirun.h"
#include "talus/tests/cli/run_talus.h"
#include "talus/tests/io/talus_bytes.h"
#include "talus/tests/io/voxel/vox_bytes.h"

namespace talus::test {
namespace {

struct Command {
  std::string text;
  std::string input;
  std::vector<Json> output;
};

std::vector<Command> read_script(const std::string& name) {
  std::string text = contents_of("tests/release/" + name + ".txt");
  for (std::size_t at = 0; (at = text.find("\n ", at)) != std::string::npos;) text[at] = ' ';
  std::vector<Command> commands;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line[0] == '#') continue;
    const std::string rest = line.substr(1);
    if (line[0] == '$') {
      commands.push_back({rest});
    } else if (line[0] == '<') {
      commands.back().input += rest + '\n';
    } else {
      commands.back().output.push_back(Json::parse(rest));
    }
  }
  return commands;
}

bool matches(const Json& printed, const Json& wanted) {
  if (wanted == "<number>") return printed.is_number();
  if (wanted == "<string>") return printed.is_string();
  if (wanted == "<list>") return printed.is_array();
  if (wanted.is_array()) return printed.is_array() && std::ranges::equal(printed, wanted, matches);
  if (!wanted.is_object()) return printed == wanted;
  for (const auto& [key, value] : wanted.items()) {
    if (!printed.contains(key) || !matches(printed[key], value)) return false;
  }
  return true;
}

class Script : public testing::TestWithParam<std::string> {};

TEST_P(Script, StillRuns) {
  make_file("model.vox", vox::file(vox::model({2, 2, 2}, {{0, 0, 0, 1}, {1, 1, 1, 2}})));
  const std::string here = std::filesystem::current_path();
  const std::string start = "set -e; PATH='" + here + "/cli':$PATH; DATA='" + here +
                            "/tests/io/data'; mpi() { " + mpirun(2) + "'" + here +
                            "/cli/talus-mpi' \"$@\"; }; cd '" + temporary_path("") + "';";
  const std::vector<Command> commands = read_script(GetParam());
  ASSERT_FALSE(commands.empty());
  for (const auto& [text, input, output] : commands) {
    SCOPED_TRACE(text);
    const Outcome outcome = run_shell(start + text, input);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    if (output.empty()) continue;
    const std::vector<Json> printed = outcome.answers();
    ASSERT_EQ(printed.size(), output.size()) << outcome.output;
    for (std::size_t i = 0; i < output.size(); ++i) {
      EXPECT_TRUE(matches(printed[i], output[i])) << printed[i] << "\nlacks\n" << output[i];
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Script, testing::Values("flags", "queries", "stored_files"),
                         [](const auto& script) { return script.param; });

// No report shows all of a crowd: where its bodies are heading, say.
TEST(StoredCheckpoints, LoseNothingWhenSavedAgain) {
  for (const std::string name : {"voxel", "fine-voxel", "tile", "capsule", "endless", "tiled"}) {
    const std::string file =
        std::filesystem::absolute("tests/io/data/v1-" + name + "-checkpoint.talus");
    ASSERT_EQ(run_talus("simulate --steps 0 --save again.talus --resume '" + file + "'").status, 0);
    const std::vector<Section> again = unpack(contents_of(temporary_path("again.talus")));
    for (const Section& section : unpack(contents_of(file))) {
      EXPECT_EQ(std::ranges::count(again, section), 1) << name << " lost " << section.tag;
    }
  }
}

}  // namespace
}  // namespace talus::test
