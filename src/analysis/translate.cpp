#include "propsynth/analysis/translate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>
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
    seen_.insert(column);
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

  /// Whether any column so far has mentioned an id.
  [[nodiscard]] bool used(const std::string& id) const {
    return std::ranges::any_of(seen_, [&](const std::string& column) {
      return renamed(column, {{id, "_" + id}}) != column;
    });
  }

  /// The columns so far, and the words that they are made of.
  [[nodiscard]] std::set<std::string> mentioned() const {
    std::set<std::string> all = seen_;
    for (const std::string& column : seen_) {
      for (const auto word : std::views::chunk_by(column, [](char a, char b) { return in_word(a) && in_word(b); }))
        all.emplace(std::from_range, word);
    }
    return all;
  }

 private:
  const Renames& renames_;
  std::set<std::string> seen_;
};

void rename_in(properties::Setup& setup, Renamer& rename) {
  const auto rename_interventions = [&](auto& owner) {
    rename(owner.set);
    rename(owner.clamp);
    rename(owner.follow);
    for (auto& link : owner.follow) rename(link.second);
    for (sim::TimedChange& change : owner.at) rename(change.id);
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

void rename(properties::Document& document, const Renames& given, const model::Model& model, const Renames& found) {
  Renames renames = given;
  renames.insert_range(found);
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
  for (sim::Condition& condition : document.setup.conditions)
    condition.reason = rename_words(condition.reason, renames);
  for (const auto& entry : given) {
    about(Setting::rename, [&] { model::observable(model, entry.second); });
    if (!rename.used(entry.first))
      throw InputError(fmt::format("the properties never mention '{}'", entry.first), {at_fault(Setting::rename)});
  }
}

std::set<std::string> mentioned_in(const properties::Document& document) {
  const Renames none;
  Renamer collect(none);
  properties::Setup setup = document.setup;
  rename_in(setup, collect);
  for (const Property& property : document.properties) {
    std::vector<std::string> read = is_generated(property) ? property.species : columns(logic::parse(property.formula));
    collect(read);
  }
  return collect.mentioned();
}

void record_identities(properties::Document& document, const model::Model& model) {
  std::set<std::string> mentioned = mentioned_in(document);
  document.identities = model::identities_of(model);
  document.values_digest = digest_of_values(model);
  for (const model::Identity& identity : document.identities) {
    if (mentioned.contains(identity.id)) mentioned.insert(identity.compartment);
  }
  std::erase_if(document.identities, [&](const model::Identity& identity) { return !mentioned.contains(identity.id); });
}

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
