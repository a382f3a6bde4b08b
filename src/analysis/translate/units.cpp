// Restating properties in other units of time and of amount.
#include <fmt/format.h>

#include <array>
#include <utility>

#include "propsynth/error.hpp"
#include "propsynth/model/digits.hpp"
#include "rewrite.hpp"

namespace propsynth::analysis {
namespace {

using logic::Formula;
using properties::Property;

/// An end that has a unit needs no converting.
void convert(logic::Window& window, double factor) {
  if (window.from_unit == 0) window.from = model::to_digits(window.from * factor, 14);
  if (window.to_unit == 0) window.to = model::to_digits(window.to * factor, 14);
}

/// Keeps a formula's comparisons in the unit of time that its numbers were written for.
void convert_times(logic::Term& term, double factor, bool has_own_time) {
  using Kind = logic::Term::Kind;
  for (logic::Term& operand : term.operands) convert_times(operand, factor, has_own_time);
  const logic::Term scale = logic::number(model::to_digits(factor, 15));
  convert(term.window, factor);
  if (term.kind == Kind::measurement && term.measure == logic::Measure::at) {
    logic::Term& time = term.operands.back();
    time = time.kind == Kind::number ? logic::number(model::to_digits(time.number * factor, 14))
                                     : combined(time, '*', scale);
  }
  const bool is_time = term.kind == Kind::measurement ? has_time_unit(term.measure)
                                                      : term.unit != 0 || (term.column == "time" && !has_own_time);
  if (is_time || term.kind == Kind::rate) term = combined(term, is_time ? '/' : '*', scale);
}

/// A band gets new numbers. In any other comparison, each quantity is converted back.
void convert_levels(Formula& part, const std::function<double(const std::string&)>& factor_of) {
  using Kind = logic::Term::Kind;
  if (const std::optional<logic::Band> band = as_band(part);
      band && part.kind == Formula::Kind::comparison &&
      std::ranges::all_of(part.terms, [](const logic::Term& term) { return term.operands.empty(); })) {
    for (logic::Term& term : part.terms) term.number = model::to_digits(term.number * factor_of(band->column), 14);
    return;
  }
  for (logic::Term& side : part.terms) {
    for_each_term(side, [&](logic::Term& term) {
      const double factor = term.kind == Kind::quantity ? factor_of(term.column) : 1;
      if (factor != 1) term = combined(term, '/', logic::number(factor));
      return factor == 1;
    });
  }
}

/// The levels of an expression such as `rate(x)` depend on the unit of time in ways that its name hides.
void require_timeless_columns(const Property& property, const model::Model& model) {
  if (!property.formula.contains('"')) return;
  const Renames timed{{"rate", ""}, {model.find("time") ? "rate" : "time", ""}};
  for (const std::string& column : columns(logic::parse(property.formula))) {
    if (!std::ranges::all_of(column, in_word) && rename_words(column, timed) != column)
      throw InputError(
          fmt::format("{}: \"{}\" depends on the unit of time, which has changed, so its levels cannot be compared; "
                      "synthesize it again",
                      property.id, column));
  }
}

}  // namespace

std::string adopt_units(properties::Document& document, const UnitChanges& changes) {
  if (changes.empty()) return "";
  std::map<std::string, double> used;
  const auto factor_of = [&](const std::string& column) {
    const auto found = changes.find(column);
    return found == changes.end() ? 1 : used[column] = found->second;
  };
  const auto convert_value = [&](const std::string& id, double& value) {
    value = model::to_digits(value * factor_of(id), 14);
  };
  const auto convert_interventions = [&](auto& owner) {
    for (auto& [id, value] : owner.set) convert_value(id, value);
    for (auto& [id, value] : owner.clamp) convert_value(id, value);
    for (sim::TimedChange& change : owner.at) convert_value(change.id, change.value);
  };
  sim::Protocol& population = document.setup.population;
  convert_interventions(population);
  std::ranges::for_each(document.setup.conditions, convert_interventions);
  for (auto& [id, value] : population.before) convert_value(id, value);
  for (auto& [id, spread] : population.spreads) {
    if (sim::Range* range = bounds_of(spread))
      std::ranges::for_each(std::array{&range->low, &range->high}, [&](double* end) { convert_value(id, *end); });
  }
  for (properties::Measurements& row : document.measurements) row.figures.scale_levels(factor_of(row.species));
  for (Property& property : document.properties) {
    // It names no level, and so means the same in any unit.
    if (property.kind == "qualitative" && is_generated(property)) continue;
    rewrite(property, [&](Formula& part) { convert_levels(part, factor_of); });
  }
  if (used.empty()) return "";
  return fmt::format("the unit of {}{} has changed, so levels are converted, by a factor of {}", used.begin()->first,
                     used.size() > 1 ? fmt::format(" and {} more", used.size() - 1) : "", used.begin()->second);
}

TimeChange adopt_time_unit(properties::Document& document, const model::Model& model) {
  properties::Setup& setup = document.setup;
  const std::string unit = model.time_unit ? model.time_unit->name : "";
  const std::string stored = std::exchange(setup.time_unit, unit);
  // Without a model's hash, the file is someone's own and may simply not say.
  if (stored == unit || (stored.empty() && document.model.sha256.empty())) return {};
  const std::string change =
      fmt::format("the properties' time unit is {} but the model's is {}", stored.empty() ? "not declared" : stored,
                  unit.empty() ? "not declared" : unit);
  const std::optional<model::TimeUnit> known = model::find_time_unit(stored);
  if (!known || !model.time_unit) return {.warning = change + "; times are taken as they are"};

  const double factor = known->seconds / model.time_unit->seconds;
  const auto scale = [&](double& time) { time = model::to_digits(time * factor, 14); };
  if (setup.time) scale(*setup.time);
  scale(setup.start);
  const auto scale_changes = [&](auto& owner) {
    for (sim::TimedChange& change : owner.at)
      std::ranges::for_each(std::array{&change.time, &change.period}, [&](double* time) { scale(*time); });
  };
  scale_changes(setup.population);
  std::ranges::for_each(setup.conditions, scale_changes);
  for (properties::Measurements& row : document.measurements) {
    scale(row.time);
    row.figures.scale_time(factor);
  }
  if (auto& late = setup.recipe.late_actions) {
    for (const double time : std::exchange(late->times, {})) late->times.insert(time * factor);
  }
  for (Property& property : document.properties) {
    if (property.time) scale(*property.time);
    require_timeless_columns(property, model);
    // It names no time but the start, and so means the same in any unit.
    if (property.kind == "qualitative" && is_generated(property) && setup.start == 0) continue;
    rewrite(property, [&](Formula& part) {
      convert(part.window, factor);
      for (logic::Term& term : part.terms) convert_times(term, factor, model.find("time").has_value());
    });
  }
  return {factor, change + "; times are converted"};
}

}  // namespace propsynth::analysis
