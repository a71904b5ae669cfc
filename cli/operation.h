// The building blocks of each `op` of `talus query`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

namespace talus::cli {

using Json = nlohmann::ordered_json;

/// One value of a query. Each reader throws `Error`, naming the key, if it is not what is wanted.
class Field {
 public:
  /// `value` must outlive the field.
  explicit Field(const Json& value, std::string name = {})
      : value_(&value), name_(std::move(name)) {}

  /// For an object: refuses any other key, tests for a key, and reads one.
  void allow_only(std::span<const std::string_view> keys) const;
  bool has(std::string_view key) const;
  Field operator[](std::string_view key) const;

  double number() const;
  /// A number that is finite as a `float`. A length is not negative either.
  float single() const;
  float length() const;
  int integer(int low = INT32_MIN, int high = INT32_MAX) const;
  bool boolean() const;
  const std::string& text() const;

  /// A list's items: any number of them, or exactly `count`.
  std::vector<Field> items() const;
  std::vector<Field> items(std::size_t count) const;

  /// Throws `Error` with this field's name, then `complaint`, such as "must be even".
  [[noreturn]] void reject(const std::string& complaint) const;

 private:
  const Json* value_;
  std::string name_;
};

/// For a message: "a, b, c".
std::string joined(std::span<const std::string_view> names);

/// The answer to a query that could not be answered. The line's number is added later.
Json error_answer(std::string_view cause);

/// One kind of query. Consecutive queries of one kind are all added, then answered together.
struct Operation {
  /// The keys that it accepts, besides "op".
  std::vector<std::string_view> keys;
  /// Queues a query, or throws `Error` and queues nothing.
  std::function<void(const Field&)> add;
  /// An answer for each queued query, in order. Empties the queue.
  std::function<std::vector<Json>()> answer;
};

using Operations = std::map<std::string, Operation>;

/// An operation that turns each query into an item with `read`, and a vector of items into their
/// answers with `answer`.
template <class Read, class Answer>
Operation batched(std::vector<std::string_view> keys, Read read, Answer answer) {
  using Items = std::vector<std::invoke_result_t<Read, const Field&>>;
  const auto queue = std::make_shared<Items>();
  return {std::move(keys),
          [queue, read = std::move(read)](const Field& query) { queue->push_back(read(query)); },
          [queue, answer = std::move(answer)] { return answer(std::exchange(*queue, {})); }};
}

/// An operation that answers each query as it is read.
Operation immediate(std::vector<std::string_view> keys,
                    const std::function<Json(const Field&)>& answer);

}  // namespace talus::cli
