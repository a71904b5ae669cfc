#include "talus/cli/operation.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "talus/core/error.h"
#include "talus/io/internal/text.h"

namespace talus::cli {

void Field::allow_only(std::span<const std::string_view> keys) const {
  if (!value_->is_object()) reject("must be an object");
  for (const auto& entry : value_->items()) {
    if (std::ranges::find(keys, entry.key()) != keys.end()) continue;
    reject("has the unknown key " + internal::in_quotes(entry.key()) + "; it takes " +
           joined(keys));
  }
}

bool Field::has(std::string_view key) const {
  if (!value_->is_object()) reject("must be an object");
  return value_->contains(key);
}

Field Field::operator[](std::string_view key) const {
  if (!has(key)) reject("lacks the key '" + std::string(key) + "'");
  return Field(value_->at(key), (name_.empty() ? "" : name_ + ".") + std::string(key));
}

double Field::number() const {
  if (!value_->is_number()) reject("must be a number");
  return value_->get<double>();
}

float Field::single() const {
  const double value = number();
  if (std::abs(value) > std::numeric_limits<float>::max()) reject("is out of range");
  return static_cast<float>(value);
}

float Field::length() const {
  if (number() < 0) reject("must not be negative");
  return single();
}

int Field::integer(int low, int high) const {
  const double value = number();
  if (value != std::floor(value)) reject("must be a whole number");
  if (value < low || value > high) {
    reject("must be from " + std::to_string(low) + " to " + std::to_string(high));
  }
  return static_cast<int>(value);
}

bool Field::boolean() const {
  if (!value_->is_boolean()) reject("must be true or false");
  return value_->get<bool>();
}

const std::string& Field::text() const {
  if (!value_->is_string()) reject("must be a string");
  return value_->get_ref<const std::string&>();
}

std::vector<Field> Field::items() const {
  if (!value_->is_array()) reject("must be a list");
  std::vector<Field> fields;
  fields.reserve(value_->size());
  for (const Json& item : *value_) {
    fields.emplace_back(item, name_ + "[" + std::to_string(fields.size()) + "]");
  }
  return fields;
}

std::vector<Field> Field::items(std::size_t count) const {
  if (!value_->is_array() || value_->size() != count) {
    reject("must be a list of " + std::to_string(count) + " values");
  }
  return items();
}

void Field::reject(const std::string& complaint) const {
  throw Error((name_.empty() ? "the query" : name_) + " " + complaint);
}

std::string joined(std::span<const std::string_view> names) {
  std::string list;
  for (const std::string_view name : names) list += (list.empty() ? "" : ", ") + std::string(name);
  return list;
}

Json error_answer(std::string_view cause) { return {{"error", cause}}; }

Operation immediate(std::vector<std::string_view> keys,
                    const std::function<Json(const Field&)>& answer) {
  return batched(std::move(keys), answer, [](std::vector<Json> answers) { return answers; });
}

}  // namespace talus::cli
