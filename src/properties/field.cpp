#include "propsynth/properties/field.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "propsynth/error.hpp"

namespace propsynth::properties {

namespace {

constexpr int most_json_nesting = 64;

/// Also refuses a repeated key, as a bad merge leaves, of which the parser would keep only the last.
nlohmann::json parse_json(std::string_view text) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw InputError("the file is empty");
  using Event = nlohmann::json::parse_event_t;
  std::vector<std::set<std::string>> keys;
  const auto inspect = [&](int depth, Event event, const nlohmann::json& value) {
    if (depth > most_json_nesting) throw InputError(fmt::format("nested more than {} deep", most_json_nesting));
    if (event == Event::object_start) keys.emplace_back();
    if (event == Event::object_end) keys.pop_back();
    if (event == Event::key && !keys.back().insert(value.get<std::string>()).second) {
      throw InputError(fmt::format("the key {:.60} appears twice in one object", value.dump()));
    }
    return event == Event::object_start || event == Event::array_start || event == Event::key;
  };
  try {
    // With a callback the parser takes time quadratic in what it keeps, so the first pass keeps nothing.
    std::ignore = nlohmann::json::parse(text, inspect);
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(fmt::format("not valid JSON in UTF-8: {:.300}", message.substr(message.find("] ") + 2)));
  }
}

}  // namespace

Field Field::parse(std::string_view json) { return {std::make_shared<nlohmann::json>(parse_json(json)), ""}; }

std::optional<Field> Field::find(const std::string& key) const {
  expect(is_object(), "an object");
  const auto found = value_->find(key);
  if (found == value_->end() || found->is_null()) return std::nullopt;
  return member(key, *found);
}

Field Field::at(const std::string& key) const {
  std::optional<Field> found = find(key);
  if (!found) fail(fmt::format("\"{}\" is missing", key));
  return std::move(*found);
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  expect(is_object(), "an object");
  std::vector<std::pair<std::string, Field>> result;
  for (const auto& item : value_->items()) result.emplace_back(item.key(), member(item.key(), item.value()));
  return result;
}

std::vector<Field> Field::elements() const {
  expect(value_->is_array(), "an array");
  std::vector<Field> result;
  for (const auto& element : *value_)
    result.push_back({{value_, &element}, fmt::format("{}[{}]", place_, result.size())});
  return result;
}

std::vector<Field> Field::members_other_than(std::initializer_list<std::string_view> keys) const {
  std::vector<Field> others;
  for (const auto& [key, field] : members()) {
    if (std::ranges::find(keys, key) == keys.end()) others.push_back(field);
  }
  return others;
}

void Field::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const Field& other : members_other_than(keys)) {
    other.fail(fmt::format("unknown field; the known ones are {}", fmt::join(keys.begin(), keys.end(), ", ")));
  }
}

bool Field::is_object() const { return value_->is_object(); }
bool Field::is_array() const { return value_->is_array(); }

std::string Field::text() const {
  expect(value_->is_string(), "a string");
  return value_->get<std::string>();
}

double Field::number(const limits::Limit& limit) const {
  expect(value_->is_number() && limit.admits(value_->get<double>()), limit.expected);
  return value_->get<double>();
}

std::uint64_t Field::count() const {
  constexpr limits::Limit exact{"a whole number of 0 or more",
                                [](double x) { return x >= 0 && x <= 0x1p53 && x == std::floor(x); }};
  return value_->is_number_unsigned() ? value_->get<std::uint64_t>() : static_cast<std::uint64_t>(number(exact));
}

bool Field::flag() const {
  expect(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

std::string Field::json_other_than(std::initializer_list<std::string_view> keys) const {
  nlohmann::json others;
  for (const auto& item : value_->items()) {
    if (std::ranges::find(keys, item.key()) == keys.end()) others[item.key()] = item.value();
  }
  return others.is_null() ? "" : others.dump();
}

void Field::fail(std::string_view cause) const {
  throw InputError(place_.empty() ? std::string(cause) : fmt::format("{}: {}", place_, cause));
}

void Field::expect(bool met, std::string_view what) const {
  if (met) return;
  const std::string found = value_->is_structured() ? fmt::format("an {}", value_->type_name()) : value_->dump();
  fail(fmt::format("expected {}, found {:.60}", what, found));
}

Field Field::member(const std::string& key, const nlohmann::json& value) const {
  return {{value_, &value}, place_.empty() ? key : place_ + '.' + key};
}

}  // namespace propsynth::properties
