#include "counting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "propsynth/error.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::sim {
namespace {

/// A concentration times a size misses a whole number by about this share.
constexpr double rounding_share = 1e-9;

/// A unit that gives more than this was not meant to be counted by.
constexpr double most_molecules = 1e9;
constexpr double most_countable = 1e15;
/// Files round Avogadro's number to about four digits.
constexpr double same_unit = 1e-3;
/// A number of molecules may have been copied from a message.
constexpr double printed_precision = 1e-5;

void require_jump_process(const CompiledModel& compiled) {
  const model::Model& model = compiled.model;
  const auto refuse = [&](std::string_view cause) {
    throw AnalysisError(fmt::format("{}: {}, or simulate it deterministically", model.file, cause),
                        {{Setting::engine, "ode"}});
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
}

/// Whether `molecules` is what a reacting species' unit says. A plain count says nothing of the other species.
bool follows_units(const CompiledModel& compiled, double molecules) {
  for (std::size_t q = 0; q < compiled.model.quantities.size(); ++q) {
    const double declared = compiled.model.quantities[q].molecules.value_or(1);
    if (compiled.system.roles.of[q] == model::Role::differential && declared != 1 &&
        std::abs(molecules - declared) <= printed_precision * declared)
      return true;
  }
  return false;
}

/// What the reacting species start with.
struct StartingAmounts {
  double largest_amount = 0;
  std::string fractional;  ///< Tells of an amount that is not whole.

  // Of the species whose unit is more or less than one molecule.
  double largest_unit = 0;
  double largest_count = 0;
  bool others_are_whole = true;

  [[nodiscard]] bool suits_units() const {
    // If all start empty, the size of the unit is all there is to go by.
    const double count = largest_count > 0 ? largest_count : largest_unit;
    return others_are_whole && count >= 1 && count <= most_molecules;
  }
};

StartingAmounts starting_amounts(const CompiledModel& compiled, const Population& population) {
  const model::Model& model = compiled.model;
  StartingAmounts amounts;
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
    const bool is_whole = std::abs(amount - std::round(amount)) <= rounding_share * amount || model.counts_molecules;
    if (!is_whole) amounts.fractional = fmt::format("{} starts at an amount of {:g}", species.id, amount);
    amounts.largest_amount = std::max(amounts.largest_amount, amount);
    if (const double unit = species.molecules.value_or(1); unit != 1) {
      amounts.largest_unit = std::max(amounts.largest_unit, unit);
      amounts.largest_count = std::max(amounts.largest_count, amount * unit);
    } else {
      amounts.others_are_whole &= is_whole;
    }
  }
  return amounts;
}

}  // namespace

double molecules_per_unit(const CompiledModel& compiled, const Population& population, std::optional<double> given) {
  require_jump_process(compiled);
  const std::string& file = compiled.model.file;
  const StartingAmounts amounts = starting_amounts(compiled, population);
  if (given) {
    const double count = follows_units(compiled, *given) ? amounts.largest_count : amounts.largest_amount * *given;
    if (count > most_countable)
      throw AnalysisError(fmt::format("{}: {:.3g} molecules are too many to count", file, count));
    return *given;
  }
  if (amounts.suits_units()) return amounts.largest_unit;
  if (amounts.fractional.empty()) return 1;
  constexpr double advised_count = 1000;
  const double advised = std::pow(10, std::ceil(std::log10(advised_count / amounts.largest_amount)));
  throw AnalysisError(
      fmt::format("{}: {}, which is no whole number of molecules; say how many one unit is", file, amounts.fractional),
      {{Setting::molecules, fmt::format("{:g}", advised)}});
}

Counting::Counting(const CompiledModel& compiled, double molecules)
    : compiled_(compiled),
      molecules_(molecules),
      follows_units_(follows_units(compiled, molecules)),
      species_in_(compiled.system.invariant.size()) {
  const System& system = compiled.system;
  for (std::size_t q = 0; q < system.storage.size(); ++q) {
    if (const auto& storage = system.storage[q]; storage && system.roles.of[q] == model::Role::differential)
      species_in_[storage->value] = q;
  }
  for (const Switch& which : system.switches) switch_values_.emplace(which.mode, which.value);
}

double Counting::per_unit(std::size_t species) const {
  return follows_units_ ? compiled_.model.quantities[species].molecules.value_or(1) : molecules_;
}

Expr Counting::per_extent(const model::Reaction& reaction) {
  // The species that gains the fewest molecules sets the size of a firing. A clamped one gains none, and has no say.
  Expr fewest;
  for (const auto& [q, stoichiometry] : reaction.participants) {
    if (compiled_.system.roles.of[q] != model::Role::differential) continue;
    const model::Quantity& species = compiled_.model.quantities[q];
    // Without a unit to convert to, a conversion factor only multiplies the stoichiometry.
    const Expr gained = per_unit(q) * (species.molecules ? abs(of_model(species.conversion)) : 1);
    fewest = select(gained, select(fewest, min(fewest, gained), gained), fewest);
  }
  return select(fewest, fewest, molecules_);
}

Expr Counting::per_firing(const model::Participant& participant, const Expr& firings) {
  const Expr ratio =
      of_model(compiled_.model.quantities[participant.species].conversion) * (per_unit(participant.species) / firings);
  const Expr whole = apply(expr::Op::floor, ratio + 0.5);
  return of_model(participant.stoichiometry) * select(less(abs(ratio - whole), same_unit * abs(whole)), whole, ratio);
}

Expr Counting::per_slot(std::size_t species) {
  const model::Quantity& quantity = compiled_.model.quantities[species];
  const bool holds_amount = quantity.is_amount || !compiled_.system.storage[species].value().scale.is(1);
  return per_unit(species) * (holds_amount ? 1 : read_(compiled_.system.values[quantity.compartment]));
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
  return storage && is_count(storage->value) ? graph_.variable(storage->value) / per_unit(q) : value * size;
}

Scalars Counting::make_scalars(std::size_t first) const {
  return {first, [this](Slot slot) { return slot == slot::time || is_count(slot); }};
}

}  // namespace propsynth::sim
