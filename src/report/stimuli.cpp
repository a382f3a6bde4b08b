#include "stimuli.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace propsynth::report {

namespace {

/// The first few, unless its name or its reason gives them.
std::string values_of(const sim::Condition& condition) {
  constexpr std::size_t most_values = 3;
  if (condition.name.contains('=') || condition.chosen == sim::Stimulus::state) return "";
  std::vector<std::string> items;
  for (const auto& [id, value] : condition.set | std::views::take(most_values))
    items.push_back(fmt::format("{}={}", id, value));
  return fmt::format(" ({}{})", fmt::join(items, ", "), condition.set.size() > most_values ? ", …" : "");
}

}  // namespace

std::string multistability_line(std::span<const sim::Condition> conditions) {
  const auto others = std::ranges::count(conditions, sim::Stimulus::state, &sim::Condition::chosen);
  if (others == 0) return "";
  return others == 1 ? "The model is bistable: where it ends up depends on where it starts."
                     : fmt::format("The model is multistable: it has at least {} stable states or cycles.", others + 1);
}

std::vector<std::string> stimulus_lines(const synth::Synthesis& synthesis, Vocabulary vocabulary) {
  constexpr std::size_t most_rejected = 3;
  std::vector<std::string> lines;
  if (const std::size_t count = synthesis.conditions.size(); count > 0) {
    lines.push_back(hinted(fmt::format("propsynth chose {} condition{} to exercise more of the model", count - 1,
                                       count == 2 ? "" : "s"),
                           {{Setting::stimuli, "none adds none"}}, vocabulary) +
                    ':');
  }
  for (const sim::Condition& condition : synthesis.conditions | std::views::drop(1))
    lines.push_back(fmt::format("  {}{}: {}.", condition.name, values_of(condition), condition.reason));
  const properties::Exercise counts = synthesis.exercise.value_or(properties::Exercise{});
  if (counts.noticed == counts.tried) return lines;
  for (const std::string& sentence : synthesis.rejected | std::views::take(most_rejected))
    lines.push_back(sentence + '.');
  if (synthesis.were_stimuli_sought && synthesis.conditions.empty() && 2 * counts.noticed < counts.tried)
    lines.emplace_back("No input or nudge was found that exercises more of the model.");
  return lines;
}

std::string chosen_line(std::span<const sim::Condition> conditions) {
  std::vector<std::string_view> names;
  for (const sim::Condition& condition : conditions) {
    if (condition.chosen) names.emplace_back(condition.name);
  }
  if (names.empty()) return "";
  return fmt::format("propsynth chose the condition{} {} to exercise more of the model.", names.size() == 1 ? "" : "s",
                     fmt::join(names, ", "));
}

}  // namespace propsynth::report
