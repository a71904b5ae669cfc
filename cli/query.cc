#include <fstream>
#include <iostream>

#include "talus/cli/commands.h"
#include "talus/cli/world.h"
#include "talus/core/error.h"
#include "talus/io/internal/file.h"

namespace talus::cli {
namespace {

/// Bounds the memory that waiting queries and answers take.
constexpr std::size_t kMaxBatch = 16384;

/// No query nests nearly this deep, and copying a value that does could overflow the stack.
constexpr int kMaxNesting = 16;

Json parse_line(const std::string& line) {
  try {
    return Json::parse(line, [](int depth, Json::parse_event_t, const Json&) {
      if (depth > kMaxNesting) throw Error("the query is nested too deeply");
      return true;
    });
  } catch (const Json::parse_error& error) {
    throw Error("not valid JSON, at column " + std::to_string(error.byte));
  } catch (const Json::out_of_range&) {
    throw Error("a number is out of range");
  }
}

/// Gathers neighbouring queries of one kind, and prints every answer in the order of the lines.
class Answerer {
 public:
  explicit Answerer(Operations operations) : operations_(std::move(operations)) {
    for (auto& [name, operation] : operations_) operation.keys.insert(operation.keys.begin(), "op");
  }

  void add(const std::string& line, std::size_t number) {
    try {
      const Json parsed = parse_line(line);
      const Field query(parsed);
      const Operation& operation = find(query["op"]);
      query.allow_only(operation.keys);
      if (&operation != waiting_ || lines_.size() == kMaxBatch) flush();
      waiting_ = &operation;
      operation.add(query);
      lines_.push_back(number);
    } catch (const Error& error) {
      flush();
      print(error_answer(error.what()), number);
    }
  }

  void flush() {
    if (lines_.empty()) return;
    std::vector<Json> answers = waiting_->answer();
    for (std::size_t i = 0; i < lines_.size(); ++i) print(std::move(answers[i]), lines_[i]);
    lines_.clear();
  }

  std::size_t bad_lines() const { return bad_lines_; }

 private:
  const Operation& find(const Field& op) const {
    if (const auto found = operations_.find(op.text()); found != operations_.end()) {
      return found->second;
    }
    std::string known;
    for (const auto& [name, operation] : operations_) known += (known.empty() ? "" : ", ") + name;
    op.reject("'" + op.text() + "' is unknown; this world takes " + known);
  }

  void print(Json answer, std::size_t number) {
    if (answer.contains("error")) {
      answer["error"] =
          "line " + std::to_string(number) + ": " + answer["error"].get<std::string>();
      ++bad_lines_;
    }
    std::cout << answer.dump() << '\n';
  }

  Operations operations_;
  const Operation* waiting_ = nullptr;
  std::vector<std::size_t> lines_;
  std::size_t bad_lines_ = 0;
};

}  // namespace

std::size_t run_query(const WorldOptions& world, const std::string& file) {
  std::ifstream opened;
  if (file != "-") opened.open(file);
  std::istream& input = file == "-" ? std::cin : opened;
  if (!input) internal::throw_system_error(file);
  input.tie(nullptr);

  const std::unique_ptr<World> terrain = open_world(world);
  Answerer answerer(terrain->operations());
  std::string line;
  for (std::size_t number = 1; std::cout && std::getline(input, line); ++number) {
    if (line.find_first_not_of(" \t\r") != std::string::npos) answerer.add(line, number);
    // A program at the other end of a pipe may be waiting for this answer before it asks more.
    if (input.rdbuf()->in_avail() <= 0) {
      answerer.flush();
      std::cout.flush();
    }
  }
  if (input.bad()) internal::throw_system_error(file);
  answerer.flush();
  return answerer.bad_lines();
}

}  // namespace talus::cli
