#include "mutants.hpp"

#include <algorithm>
#include <ranges>

#include "propsynth/model/intervene.hpp"
#include "propsynth/model/roles.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/sim/cancellable.hpp"
#include "propsynth/sim/experiment.hpp"

namespace propsynth::analysis {

std::vector<std::size_t> changeable_rates(const model::Model& model, bool of_rules) {
  std::vector<std::size_t> found;
  for (const model::Reaction& reaction : model.reactions) {
    if (!of_rules && !reaction.fast && !model.quantities[reaction.quantity].rule.value_or(0).is(0))
      found.push_back(reaction.quantity);
  }
  for (const auto& [q, quantity] : std::views::enumerate(model.quantities)) {
    if (of_rules && !quantity.rate.value_or(0).is(0)) found.push_back(q);
  }
  return found;
}

CountedRates counted_rates(const model::Model& model, const sim::Protocol& population,
                           std::span<const std::string> columns) {
  constexpr std::size_t most_tried = 128;  // Each costs a few samples, and synthesis itself about 1,300.
  std::vector<std::size_t> roots;
  for (const std::string& column : columns) {
    if (const auto found = find_observable(model, column)) roots.push_back(found->quantity);
  }
  const std::vector<bool> acts = acting_on(model, std::move(roots));
  const auto is_left_out = [&](std::size_t q) {
    return !acts[q] || population.disable.contains(model.quantities[q].id) ||
           population.clamp.contains(model.quantities[q].id);
  };
  const auto kept = [&](bool of_rules) {
    std::vector<std::size_t> rates = changeable_rates(model, of_rules);
    std::erase_if(rates, is_left_out);
    return rates;
  };
  const bool counts_rules = kept(false).empty();
  std::vector<std::size_t> all = kept(counts_rules);
  std::ranges::sort(all, {}, [&](std::size_t q) -> const std::string& { return model.quantities[q].id; });
  CountedRates result{.counts = {0, std::min(all.size(), most_tried), all.size(), counts_rules}};
  for (std::size_t i = 0; i < result.counts.tried; ++i)
    result.quantities.push_back(all[i * all.size() / result.counts.tried]);
  return result;
}

std::vector<Mutation> tripled(std::size_t elements) {
  std::vector<Mutation> mutations;
  for (std::size_t i = 0; i < elements; ++i) mutations.push_back({i, 3});
  return mutations;
}

Mutants::Mutants(const model::Model& model, const properties::Setup& setup, std::span<const std::size_t> quantities,
                 const std::stop_token& stop)
    : size_(quantities.size()) {
  sim::Protocol population = setup.population;
  for (const std::size_t q : quantities) {
    population.unknowns.push_back(factor_id(model.quantities[q]));
    population.spreads[population.unknowns.back()] = 0.0;
  }
  arms_ = sim::cancellable(sim::set_up(with_factors(model, quantities), population, setup.conditions), stop);
}

std::vector<double> Mutants::rows(std::span<const Mutation> mutations) const {
  std::vector<double> values(mutations.size() * size_, 1);
  for (const auto& [row, mutation] : std::views::enumerate(mutations))
    values[row * size_ + mutation.element] = mutation.factor;
  return values;
}

}  // namespace propsynth::analysis
