#include "propsynth/analysis/coverage.hpp"
#include "propsynth/analysis/scope.hpp"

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
    for (const auto& [search, finding] : std::views::zip(open, detector.suspect(mutations))) {
      const std::size_t middle = (search->low + search->high) / 2;
      if (finding) search->finding = finding;
      finding ? search->high = middle : search->low = middle + 1;
    }
    std::erase_if(open, [](const FactorSearch* search) { return search->low == search->high; });
    step();
  }
}

/// Tests each search's own property, or all if it has none, at the factor that lies `back` places before its own.
/// Moves those that are rejected there, and returns them and the others.
std::pair<FactorSearches, FactorSearches> test_at(Detector& detector, const FactorSearches& searches,
                                                  std::size_t back) {
  std::map<Detector::Finding, FactorSearches> by_property;
  for (FactorSearch* search : searches) {
    if (search->high >= back) by_property[search->finding].push_back(search);
  }
  FactorSearches rejected;
  FactorSearches others;
  for (const auto& [property, alike] : by_property) {
    std::vector<Mutation> mutations;
    for (const FactorSearch* search : alike) mutations.push_back(search->at(search->high - back));
    for (const auto& [search, finding] : std::views::zip(alike, detector.reject(mutations, property))) {
      (finding ? rejected : others).push_back(search);
      if (finding) std::tie(search->finding, search->high) = std::pair(finding, search->high - back);
    }
  }
  return {rejected, others};
}

/// Two samples can err either way, so each factor is moved to where the test itself first rejects a property.
void confirm(Detector& detector, const FactorSearches& all) {
  for (FactorSearch* search : all) search->high = std::min(search->high, factor_count - 1);
  auto [rejected, open] = test_at(detector, all, 0);
  while (!rejected.empty()) rejected = test_at(detector, rejected, 1).first;
  for (bool is_first = true; !open.empty(); is_first = false) {
    std::erase_if(open,
                  [](const FactorSearch* search) { return !search->finding && search->high + 1 == factor_count; });
    for (FactorSearch* search : open) {
      // The property that was suspected gets one more factor to itself, since all of them cost far more.
      if (!is_first || search->high + 1 == factor_count) search->finding.reset();
      search->high = std::min(search->high + 1, factor_count - 1);
    }
    open = test_at(detector, open, 0).second;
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

  const Mutants mutants(model, check.setup, quantities, stop);
  Detector detector(mutants, mutants.arms(), std::move(holding), check.test);
  std::vector<FactorSearch> searches;
  for (std::size_t i = 0; i < quantities.size(); ++i)
    searches.append_range(std::array<FactorSearch, 2>{{{i, &factors_down}, {i, &factors_up}}});
  FactorSearches all;
  for (FactorSearch& search : searches) all.push_back(&search);
  std::size_t done = 0;
  bisect(detector, all, [&] {
    if (progress) progress(++done, std::bit_width(factor_count) + 1);
  });
  confirm(detector, all);

  for (const FactorSearch& search : searches) {
    Element& element = result.elements[search.element];
    if (search.finding)
      (search.factors == &factors_up ? element.up : element.down) =
          Detection{search.at(search.high).factor, detector.result(*search.finding).id};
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
