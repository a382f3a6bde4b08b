#include "propsynth/analysis/coverage.hpp"
#include "propsynth/analysis/scope.hpp"
#include "propsynth/analysis/translate.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/expressions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <ranges>

#include "detector.hpp"
#include "propsynth/error.hpp"
#include "propsynth/model/roles.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::analysis {
namespace {

constexpr std::size_t factor_count = 10;
using Factors = std::array<double, factor_count>;
constexpr Factors factors_down{0.99, 0.98, 0.95, 0.9, 0.8, 0.7, 0.5, 0.3, 0.2, 0.1};
constexpr Factors factors_up{1.01, 1.02, 1.05, 1.1, 1.2, 1.5, 2, 3, 5, 10};

/// The search for the first of an element's factors in one direction that is noticed.
struct FactorSearch {
  std::size_t element;
  const Factors* factors;
  std::size_t low = 0;              ///< The factors before this place went unnoticed.
  std::size_t high = factor_count;  ///< The place of the first that was noticed.
  Detector::Finding finding;

  [[nodiscard]] Mutation at(std::size_t place) const { return {element, factors->at(place)}; }
};

using FactorSearches = std::vector<FactorSearch*>;

void bisect(const Detector& detector, FactorSearches open, const std::function<void()>& step) {
  while (!open.empty()) {
    std::vector<Mutation> mutations;
    for (const FactorSearch* search : open) mutations.push_back(search->at((search->low + search->high) / 2));
    for (const auto& [search, finding] : std::views::zip(open, detector.screen(mutations))) {
      const std::size_t middle = (search->low + search->high) / 2;
      if (finding) search->finding = finding;
      finding ? search->high = middle : search->low = middle + 1;
    }
    std::erase_if(open, [](const FactorSearch* search) { return search->low == search->high; });
    step();
  }
}

/// Tests each search's own property at the factor that lies `back` places before its own. Returns those that pass.
FactorSearches keep_rejected(Detector& detector, const FactorSearches& searches, std::size_t back) {
  std::map<Detector::Finding, FactorSearches> by_property;
  for (FactorSearch* search : searches) {
    if (search->high >= back) by_property[search->finding].push_back(search);
  }
  FactorSearches rejected;
  for (const auto& [property, alike] : by_property) {
    std::vector<Mutation> mutations;
    for (const FactorSearch* search : alike) mutations.push_back(search->at(search->high - back));
    for (const auto& [search, finding] : std::views::zip(alike, detector.reject(mutations, property))) {
      if (!finding && back > 0) continue;
      search->finding = finding;
      search->high -= back;
      if (finding) rejected.push_back(search);
    }
  }
  return rejected;
}

/// A few samples can err either way, so each factor is moved to where the test itself first rejects a property.
void confirm(Detector& detector, FactorSearches open) {
  for (FactorSearch* search : open) search->high = std::min(search->high, factor_count - 1);
  FactorSearches rejected = keep_rejected(detector, open, 0);
  while (!rejected.empty()) rejected = keep_rejected(detector, rejected, 1);
  while (!open.empty()) {
    std::erase_if(open, [](FactorSearch* search) { return search->finding || ++search->high == factor_count; });
    keep_rejected(detector, open, 0);
  }
}

/// Returns the quantities of the elements.
std::vector<std::size_t> list_elements(const model::Model& model, Coverage& result) {
  std::vector<std::size_t> quantities;
  const auto add = [&](std::size_t q, std::string_view kind) {
    quantities.push_back(q);
    result.elements.push_back({model.quantities[q].id, display_name(model, model.quantities[q].id), kind});
  };
  for (const std::size_t q : changeable_rates(model, false)) add(q, "reaction");
  for (const std::size_t q : changeable_rates(model, true)) add(q, "rate rule");

  const model::Roles roles = find_roles(model);
  std::vector<std::size_t> changing;
  for (std::size_t q = 0; q < roles.varies.size(); ++q) {
    if (roles.varies[q]) changing.push_back(q);
  }
  const std::vector<bool> acts = acting_on(model, std::move(changing));
  for (const auto& [q, quantity] : std::views::enumerate(model.quantities)) {
    // One that is computed from others is changed through those.
    const std::optional<double> value = model::stated_value(quantity);
    if (quantity.kind != model::Kind::parameter || roles.of[q] > model::Role::discrete || !value) continue;
    acts[q] && std::isnormal(*value) ? add(q, "constant") : result.inert.push_back(quantity.id);
  }
  return quantities;
}

/// By constant: the reaction whose rate it multiplies, if nothing else reads it. To change the one is to change the
/// other.
std::map<std::size_t, std::size_t> plain_factors(const model::Model& model, const properties::Document& document) {
  std::vector<expr::Expr> roots = equations_of(model);
  roots.append_range(event_expressions_of(model));
  std::vector<std::size_t> uses(model.graph->size());
  const auto use = [&](const expr::Expr& part) { uses[part.id()] += part.is_number() ? 0 : 1; };
  std::ranges::for_each(roots, use);
  for (const expr::Expr& part : expr::parts_of(roots)) {
    for (std::size_t i = 0; i < arity(part.op()); ++i) use(part.operand(i));
  }
  // A constant that an experiment or an event sets, or that a formula reads, is more than a factor.
  const std::set<std::string> mentioned = mentioned_in(document);
  const model::Roles roles = find_roles(model);
  const auto is_plain = [&](std::size_t q) {
    const model::Quantity& quantity = model.quantities[q];
    return quantity.kind == model::Kind::parameter && roles.of[q] == model::Role::constant &&
           !mentioned.contains(quantity.id);
  };
  std::map<std::size_t, std::size_t> reactions;
  for (const std::size_t reaction : changeable_rates(model, false)) {
    for (std::vector factors{model.quantities[reaction].rule.value_or(0)}; !factors.empty();) {
      const expr::Expr part = factors.back();
      factors.pop_back();
      if (part.is_number() || uses[part.id()] != 1) continue;
      if (part.op() == expr::Op::multiply) factors.push_back(part.operand(1));
      if (part.op() == expr::Op::multiply || part.op() == expr::Op::divide) factors.push_back(part.operand(0));
      if (part.op() == expr::Op::variable && is_plain(part.index())) reactions[part.index()] = reaction;
    }
  }
  return reactions;
}

}  // namespace

const Detection* Element::finest() const {
  if (up && (!down || up->factor * down->factor <= 1)) return &*up;
  return down ? &*down : nullptr;
}

std::size_t Coverage::guarded() const {
  return std::ranges::count_if(elements, [](const Element& element) { return element.finest() != nullptr; });
}

double Coverage::covered() const { return static_cast<double>(guarded()) / static_cast<double>(elements.size()); }

Coverage coverage(const model::Model& model, const Check& check, const std::stop_token& stop,
                  const StepProgress& progress) {
  Coverage result{.model = check.model};
  const std::vector<std::size_t> quantities = list_elements(model, result);
  if (quantities.empty())
    throw AnalysisError(check.model.file + ": the model has no reaction, rate rule or constant to change");
  std::vector<Result> holding;
  for (const Result& next : check.results) next.holds() ? holding.push_back(next) : result.failing.push_back(next.id);

  const properties::Document document{
      .setup = check.setup, .properties = {std::from_range, std::views::transform(holding, &Result::property)}};
  std::map<std::size_t, std::size_t> same_as = plain_factors(model, document);
  std::vector<std::size_t> mutated;
  std::ranges::copy_if(quantities, std::back_inserter(mutated), [&](std::size_t q) { return !same_as.contains(q); });
  const Mutants mutants(model, check.setup, mutated, stop);
  Detector detector(mutants, mutants.arms(), std::move(holding), check.test);
  std::vector<FactorSearch> searches;
  for (std::size_t i = 0; i < mutated.size(); ++i)
    searches.append_range(std::array<FactorSearch, 2>{{{i, &factors_down}, {i, &factors_up}}});
  FactorSearches all;
  for (FactorSearch& search : searches) all.push_back(&search);
  std::size_t done = 0;
  bisect(detector, all, [&] {
    if (progress) progress(++done, std::bit_width(factor_count) + 1);
  });
  confirm(detector, all);

  const auto detection = [&](const FactorSearch& search) {
    return search.finding.transform([&](std::size_t place) {
      return Detection{search.at(search.high).factor, detector.result(place).id};
    });
  };
  for (const auto& [element, q] : std::views::zip(result.elements, quantities)) {
    const auto place = std::ranges::find(mutated, same_as.contains(q) ? same_as[q] : q) - mutated.begin();
    element.down = detection(searches[2 * place]);
    element.up = detection(searches[2 * place + 1]);
  }
  return result;
}

properties::Exercise exercise(const model::Model& model, const properties::Document& document,
                              const std::stop_token& stop) {
  auto [quantities, counts] = counted_rates(model, document.setup.population, document.setup.recipe.analysed);
  if (quantities.empty() || document.properties.empty()) return counts;
  const Mutants mutants(model, document.setup, quantities, stop);
  Check plan = plan_check(mutants.arms(), document, {.absence = absence_from(model)});
  std::erase_if(plan.results, [](const Result& result) { return !result.message.empty(); });
  const std::vector<Detector::Finding> findings =
      Detector(mutants, mutants.arms(), std::move(plan.results), plan.test).screen(tripled(quantities.size()));
  counts.noticed = findings.size() - std::ranges::count(findings, Detector::Finding());
  return counts;
}

}  // namespace propsynth::analysis
