// Restating properties under other ids.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>
#include <utility>

#include "propsynth/analysis/translate.hpp"
#include "propsynth/error_context.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/model/select.hpp"
#include "rewrite.hpp"

namespace propsynth::analysis {
namespace {

using logic::Formula;
using properties::Property;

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

}  // namespace propsynth::analysis
