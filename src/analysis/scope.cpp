#include "propsynth/analysis/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "propsynth/error_context.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::analysis {

using properties::Property;

std::vector<Property> from_formulas(std::span<const std::string> formulas) {
  std::vector<Property> result;
  for (const std::string& formula : formulas) {
    result.push_back({.id = fmt::format("formula-{}", result.size() + 1), .formula = formula});
    in_context(result.back().id, [&] { logic::parse(formula); });
  }
  return result;
}

void keep_about(std::vector<Property>& properties, std::span<const std::string> columns) {
  const std::set<std::string> wanted(columns.begin(), columns.end());
  std::erase_if(properties, [&](const Property& property) {
    return std::ranges::none_of(logic::columns(logic::parse(property.formula)),
                                [&](const std::string& column) { return wanted.contains(column); });
  });
}

void keep_kinds(std::vector<Property>& properties, std::span<const std::string> kinds) {
  std::erase_if(properties, [&](const Property& property) {
    return !std::ranges::contains(kinds, property.kind.empty() ? "user" : property.kind);
  });
}

std::function<std::string(const std::string&)> absence_from(const model::Model& model, Vocabulary vocabulary,
                                                            bool may_be_misspelt) {
  return [&model, vocabulary, may_be_misspelt,
          known = std::map<std::string, std::string>()](const std::string& column) mutable {
    if (model::find_observable(model, column)) return std::string();
    std::string& text = known[column];
    if (text.empty())
      text = hinted(fmt::format("the model has no quantity '{}'{}", column,
                                may_be_misspelt ? model::near_misses(model, column) : ""),
                    {{Setting::rename, column + "=NEW if it was renamed"}}, vocabulary);
    return text;
  };
}

void require_quantities(const model::Model& model, std::span<const Property> properties) {
  for (const Property& property : properties) {
    for (const std::string& column : logic::columns(logic::parse(property.formula))) {
      if (column != "time") in_context(property.id, [&] { model::observable(model, column); });
    }
  }
}

}  // namespace propsynth::analysis
