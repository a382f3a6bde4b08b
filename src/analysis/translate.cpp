#include "propsynth/analysis/translate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "propsynth/error_context.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::analysis {
namespace {

using logic::Formula;
using properties::Property;

/// Calls `change` on every part of a property's formula. One that was as synthesized still counts as that.
template <typename Change>
void rewrite(Property& property, const Change& change) {
  const Formula original = logic::parse(property.formula);
  Formula formula = original;
  const std::function<void(Formula&)> visit = [&](Formula& part) {
    change(part);
    std::ranges::for_each(part.operands, visit);
  };
  visit(formula);
  if (formula == original) return;
  const bool generated = is_generated(property);
  property.formula = logic::print(formula);
  if (generated) property.hash = properties::fingerprint(property.formula);
}

/// An end that has a unit needs no converting.
void convert(logic::Window& window, double factor) {
  if (window.from_unit == 0) window.from = model::to_digits(window.from * factor, 14);
  if (window.to_unit == 0) window.to = model::to_digits(window.to * factor, 14);
}

bool in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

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

/// Renames each whole word of a text, in one pass so that two names can swap.
std::string rename_words(std::string_view text, const Renames& renames) {
  std::string result;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* end = std::max(at + 1, std::find_if_not(at, text.end(), in_word));
    const std::string word(at, end);
    result += renames.contains(word) ? renames.at(word) : word;
    at = end;
  }
  return result;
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

class Renamer {
 public:
  explicit Renamer(const Renames& renames) : renames_(renames) {}

  void operator()(std::string& column) {
    for (const auto& entry : renames_) {
      if (renamed(column, {entry}) != column) used_.insert(entry.first);
    }
    column = renamed(column, renames_);
  }
  void operator()(logic::Term& term) {
    if (term.kind == logic::Term::Kind::quantity) (*this)(term.column);
    (*this)(term.operands);
  }
  template <typename Element>
  void operator()(std::vector<Element>& all) {
    for (Element& element : all) (*this)(element);
  }
  template <typename Value>
  void operator()(std::map<std::string, Value>& values) {
    for (const auto& [key, value] : std::exchange(values, {})) {
      std::string column = key;
      (*this)(column);
      values.insert_or_assign(column, value);
    }
  }

  [[nodiscard]] bool used(const std::string& id) const { return used_.contains(id); }

 private:
  const Renames& renames_;
  std::set<std::string> used_;
};

void rename_in(properties::Setup& setup, Renamer& rename) {
  const auto rename_interventions = [&](auto& owner) {
    rename(owner.set);
    rename(owner.clamp);
    rename(owner.follow);
    for (auto& link : owner.follow) rename(link.second);
    for (std::string reaction : std::exchange(owner.disable, {})) {
      rename(reaction);
      owner.disable.insert(reaction);
    }
  };
  rename_interventions(setup.population);
  std::ranges::for_each(setup.conditions, rename_interventions);
  rename(setup.population.before);
  rename(setup.population.spreads);
  rename(setup.recipe.species);
  rename(setup.recipe.analysed);
  if (auto& late = setup.recipe.late_actions) {
    std::vector<std::string> names(std::from_range, late->species);
    rename(names);
    late->species = {std::from_range, names};
  }
}

}  // namespace

void rename(properties::Setup& setup, const Renames& renames) {
  Renamer renamer(renames);
  rename_in(setup, renamer);
}

std::string renamed(const std::string& column, const Renames& renames) {
  const std::size_t start = column.ends_with(')') ? column.find('(') + 1 : 0;
  const std::size_t size = column.size() - (start > 0 ? start + 1 : 0);
  if (const auto whole = renames.find(column); whole != renames.end()) return whole->second;
  const auto found = renames.find(column.substr(start, size));
  if (found != renames.end() && std::ranges::all_of(column.substr(0, start == 0 ? 0 : start - 1), in_word))
    return std::string(column).replace(start, size, found->second);
  if (std::ranges::all_of(column, [](char c) { return in_word(c) || c == '.'; })) return column;
  Renames operands = renames;
  for (auto& [old_id, replacement] : operands) {
    if (!std::ranges::all_of(replacement, in_word)) replacement = fmt::format("({})", replacement);
  }
  return rename_words(column, operands);
}

void rename(properties::Document& document, const Renames& renames, const model::Model& model) {
  if (renames.empty()) return;
  Renamer rename(renames);
  std::set<std::string> ids;
  std::vector<std::pair<Property*, std::string>> new_ids;
  for (Property& property : document.properties) {
    const std::vector<std::string> before = property.species;
    rewrite(property, [&](Formula& part) { rename(part.terms); });
    rename(property.species);
    const bool is_touched = property.species != before && !property.hash.empty();
    if (is_touched) property.description = rename_words(property.description, renames);
    const std::string old_id = is_touched ? properties::generated_id(property.template_id, before) : "";
    if (is_touched && property.id.starts_with(old_id)) {
      new_ids.emplace_back(&property, properties::generated_id(property.template_id, property.species) +
                                          property.id.substr(old_id.size()));
    } else {
      ids.insert(property.id);
    }
  }
  for (auto& [property, id] : new_ids) {
    while (!ids.insert(id).second) id += "-renamed";
    property->id = id;
  }
  for (properties::Skipped& skipped : document.skipped) rename(skipped.species);
  for (properties::Measurements& row : document.measurements) {
    if (renamed(row.species, renames) != row.species) row.name = display_name(model, renamed(row.species, renames));
    rename(row.species);
  }
  rename_in(document.setup, rename);
  for (const auto& entry : renames) {
    about(Setting::rename, [&] { model::observable(model, entry.second); });
    if (!rename.used(entry.first))
      throw InputError(fmt::format("the properties never mention '{}'", entry.first), {at_fault(Setting::rename)});
  }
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
