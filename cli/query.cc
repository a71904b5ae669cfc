#include "talus/cli/query.h"

#include <ostream>

#include "talus/cli/lines.h"
#include "talus/core/error.h"
#include "talus/io/internal/text.h"

namespace talus::cli {
namespace {

/// Bounds the memory that waiting queries and answers take.
constexpr std::size_t kMaxBatch = 16384;

/// Far above what any query has. Copying a deep value could overflow the stack, and an object takes
/// time in the square of its keys.
constexpr int kMaxDepth = 16;
constexpr std::size_t kMaxParts = 1024;

Json parse_line(std::string_view line) {
  if (line.size() > kMaxLineBytes) {
    throw Error("it has more than " + std::to_string(kMaxLineBytes) + " bytes");
  }
  if (internal::count_json_parts(line, kMaxDepth) > kMaxParts) {
    throw Error("it has more than " + std::to_string(kMaxParts) + " strings, lists and objects");
  }
  try {
    return Json::parse(line);
  } catch (const Json::parse_error& error) {
    throw Error("not valid JSON, at column " + std::to_string(error.byte));
  } catch (const Json::out_of_range&) {
    throw Error("a number is out of range");
  }
}

/// Gathers neighbouring queries of one kind, and prints every answer in the order of the lines.
class Answerer {
 public:
  Answerer(Operations operations, std::ostream& output)
      : operations_(std::move(operations)), output_(output) {
    for (auto& [name, operation] : operations_) operation.keys.insert(operation.keys.begin(), "op");
  }

  void add(std::string_view line, std::size_t number) {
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
    std::vector<std::string_view> known;
    for (const auto& [name, operation] : operations_) known.push_back(name);
    op.reject(internal::in_quotes(op.text()) + " is unknown; this world takes " + joined(known));
  }

  void print(Json answer, std::size_t number) {
    if (answer.contains("error")) {
      answer["error"] =
          "line " + std::to_string(number) + ": " + answer["error"].get<std::string>();
      ++bad_lines_;
    }
    output_ << answer.dump() << '\n';
  }

  Operations operations_;
  std::ostream& output_;
  const Operation* waiting_ = nullptr;
  std::vector<std::size_t> lines_;
  std::size_t bad_lines_ = 0;
};

}  // namespace

std::size_t answer_queries(Operations operations, std::streambuf& input, std::ostream& output) {
  Answerer answerer(std::move(operations), output);
  const auto add = [&](std::string_view line, std::size_t number) {
    answerer.add(line, number);
    return output.good();
  };
  // A program at the other end of a pipe may be waiting for these answers before it asks more.
  const auto flush = [&] {
    answerer.flush();
    output.flush();
  };
  try {
    read_lines(input, add, flush);
  } catch (const Error&) {
    flush();
    throw;
  }
  flush();
  return answerer.bad_lines();
}

}  // namespace talus::cli
