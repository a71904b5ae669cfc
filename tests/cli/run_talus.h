// Runs the `talus` command as a user does.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "talus/tests/support/files.h"

namespace talus::test {

using Json = nlohmann::json;

struct Outcome {
  int status = 0;
  std::string output;
  std::string errors;

  /// Each line of `output`, parsed.
  std::vector<Json> answers() const {
    std::vector<Json> parsed;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) parsed.push_back(Json::parse(line));
    return parsed;
  }
};

inline Outcome run_shell(const std::string& command, const std::string& input = "") {
  const std::string output = temporary_path("stdout");
  const std::string errors = temporary_path("stderr");
  const std::string redirected =
      "(" + command + ") <'" + make_file("stdin", input) + "' >'" + output + "' 2>'" + errors + "'";
  const int status = std::system(redirected.c_str());
  return {WEXITSTATUS(status), contents_of(output), contents_of(errors)};
}

/// Runs it as `bazel run` would from the temporary folder, so relative paths name temporary files.
inline Outcome run_talus(const std::string& arguments, const std::string& input = "") {
  return run_shell("BUILD_WORKING_DIRECTORY='" + temporary_path("") + "' cli/talus " + arguments,
                   input);
}

/// What a command prints with --json.
inline Json report(const std::string& arguments) {
  const Outcome outcome = run_talus(arguments + " --json");
  EXPECT_EQ(outcome.status, 0) << arguments << ": " << outcome.errors;
  return outcome.answers().at(0);
}

/// Expects one line on standard error, and nothing on standard output.
inline void expect_error(const std::string& arguments, int status, const std::string& cause) {
  const Outcome outcome = run_talus(arguments);
  EXPECT_EQ(outcome.status, status) << arguments;
  EXPECT_EQ(outcome.output, "") << arguments;
  EXPECT_THAT(outcome.errors,
              ::testing::AllOf(::testing::StartsWith("talus: "), ::testing::HasSubstr(cause)))
      << arguments;
  EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << arguments;
}

}  // namespace talus::test
