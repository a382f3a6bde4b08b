#include "counting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "propsynth/error.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::sim {
namespace {

constexpr double avogadro = 6.02214076e23;
constexpr double most_molecules = 1e9;

void require_jump_process(const CompiledModel& compiled) {
  const model::Model& model = compiled.model;
  const auto refuse = [&](std::string_view cause) {
    throw AnalysisError(fmt::format("{}: {}, or use --engine ode", model.file, cause));
  };
  if (!model.algebraic_rules.empty())
    refuse("a jump process cannot keep an algebraic rule; make it an assignment rule");
  if (!compiled.system.lags.empty()) refuse("a jump process has no delay(); use an event with a delay");
  for (const model::Reaction& reaction : model.reactions) {
    if (reaction.fast)
      refuse(fmt::format("the fast reaction {} has no propensity; give it a rate for each direction",
                         model.quantities[reaction.quantity].id));
  }
  for (const model::Quantity& quantity : model.quantities) {
    if (quantity.rate)
      refuse(fmt::format("{} changes continuously, by a rate rule; write that as reactions", quantity.id));
  }
  expr::PartFinder reads_time = dependence_on_time();
  for (const State& state : compiled.system.states) {
    if (reads_time(state.rate))
      refuse(fmt::format("the rate of {} changes continuously with time; make it change in steps", state.id));
  }
}

}  // namespace

double molecules_per_unit(const CompiledModel& compiled, const Population& population, std::optional<double> given) {
  require_jump_process(compiled);
  const model::Model& model = compiled.model;
  double largest = 0;
  std::string fractional;
  for (std::size_t q = 0; q < model.quantities.size(); ++q) {
    if (compiled.system.roles.of[q] != model::Role::differential) continue;
    const model::Quantity& species = model.quantities[q];
    const double amount =
        population.nominal_start(compiled.start_values + q) *
        (species.is_amount ? 1 : population.nominal_start(compiled.start_values + species.compartment));
    if (!(amount >= 0))
      throw AnalysisError(
          fmt::format("{}: {} starts at {}, which is no number of molecules", model.file, species.id, amount));
    // A network's amounts are counts by definition, though an equilibration may have left fractions.
    if (std::abs(amount - std::round(amount)) > 1e-9 * amount && !model.counts_molecules)
      fractional = fmt::format("{} starts at an amount of {:g}", species.id, amount);
    largest = std::max(largest, amount);
  }
  if (given && largest * *given > 1e15)
    throw AnalysisError(fmt::format("{}: {:.3g} molecules are too many to count", model.file, largest * *given));
  if (given || fractional.empty()) return given.value_or(1);
  const double declared = model.moles.value_or(HUGE_VAL) * avogadro;
  if (largest * declared <= most_molecules && largest * declared >= 1) return declared;
  throw AnalysisError(
      fmt::format("{}: {}, which is no whole number of molecules; say how many one unit is, as in --molecules {:g}",
                  model.file, fractional, std::pow(10, std::ceil(std::log10(1000 / largest)))));
}

Counting::Counting(const CompiledModel& compiled, double molecules)
    : compiled_(compiled), molecules_(molecules), species_in_(compiled.system.invariant.size()) {
  const System& system = compiled.system;
  for (std::size_t q = 0; q < system.storage.size(); ++q) {
    if (const auto& storage = system.storage[q]; storage && system.roles.of[q] == model::Role::differential)
      species_in_[storage->value] = q;
  }
  for (const Switch& which : system.switches) switch_values_.emplace(which.mode, which.value);
}

Expr Counting::per_slot(std::size_t species) {
  const model::Quantity& quantity = compiled_.model.quantities[species];
  const bool holds_amount = quantity.is_amount || !compiled_.system.storage[species].value().scale.is(1);
  return holds_amount ? molecules_ : molecules_ * read_(compiled_.system.values[quantity.compartment]);
}

Expr Counting::read(Slot slot) {
  if (switch_values_.contains(slot)) return read_(switch_values_[slot]);
  return is_count(slot) ? graph_.variable(slot) / per_slot(species_in_[slot]) : graph_.variable(slot);
}

Expr Counting::column(const std::string& name) {
  const model::Observable column = model::observable(compiled_.model, name);
  const std::size_t q = column.quantity;
  const int power = column.size_power(compiled_.model);
  const Expr value = read_(compiled_.system.values[q]);
  if (power == 0) return value;
  const Expr size = read_(compiled_.system.values[compiled_.model.quantities[q].compartment]);
  if (power < 0) return value / size;
  // By way of the concentration, a count would not stay whole.
  const std::optional<Storage>& storage = compiled_.system.storage[q];
  return storage && is_count(storage->value) ? graph_.variable(storage->value) / molecules_ : value * size;
}

Scalars Counting::make_scalars(std::size_t first) const {
  return {first, [this](Slot slot) { return slot == slot::time || is_count(slot); }};
}

}  // namespace propsynth::sim
