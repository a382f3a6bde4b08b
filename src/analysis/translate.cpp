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

/// Renames each whole word of a text, in one pass so that two names can swap.
std::string rename_words(std::string_view text, const Renames& renames) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string result;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* end = std::max(at + 1, std::find_if_not(at, text.end(), in_word));
    const std::string word(at, end);
    result += renames.contains(word) ? renames.at(word) : word;
    at = end;
  }
  return result;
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
  const auto found = renames.find(column.substr(start, size));
  return found == renames.end() ? column : std::string(column).replace(start, size, found->second);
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
  const auto convert = [&](double& time) { time = model::to_digits(time * factor, 14); };
  if (setup.time) convert(*setup.time);
  if (auto& late = setup.recipe.late_actions) {
    for (const double time : std::exchange(late->times, {})) late->times.insert(time * factor);
  }
  for (Property& property : document.properties) {
    if (property.time) convert(*property.time);
    rewrite(property, [&](Formula& part) {
      convert(part.window.from);
      convert(part.window.to);
    });
  }
  return {factor, change + "; times are converted"};
}

}  // namespace propsynth::analysis
