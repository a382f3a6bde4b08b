#include "answer.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace propsynth::batch {
namespace {

constexpr std::array<std::string_view, 7> status_names{"done",    "no-match",      "bad-input", "cannot-analyse",
                                                       "timeout", "out-of-memory", "crashed"};

}  // namespace

std::string_view name(Status status) { return status_names.at(static_cast<std::size_t>(status)); }

properties::Json answer_json(const Answer& answer) {
  const auto& [oscillating, adapting, switching, period, time_unit, model_name] = answer.behaviours;
  return {{"behaviours", {oscillating, adapting, switching, period, time_unit, model_name}},
          {"status", name(answer.status)},
          {"reason", answer.reason},
          {"species", answer.species},
          {"skipped", answer.skipped},
          {"properties", answer.properties},
          {"other_files", answer.other_files}};
}

Answer read_answer(const properties::Json& json) {
  const auto* known = std::find(status_names.begin(), status_names.end() - 1, json.at("status").get<std::string>());
  const properties::Json counts = json.value("behaviours", properties::Json{0, 0, 0, 0, "", ""});
  return {static_cast<Status>(known - status_names.begin()),
          json.at("reason"),
          json.at("species"),
          json.at("skipped"),
          json.at("properties"),
          {counts.at(0), counts.at(1), counts.at(2), counts.at(3), counts.at(4), counts.at(5)},
          json.at("other_files").get<std::map<std::string, std::string>>()};
}

}  // namespace propsynth::batch
