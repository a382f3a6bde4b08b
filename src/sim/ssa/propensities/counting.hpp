// Amounts as numbers of molecules.
#pragma once

#include "scalars.hpp"
#include "sim/population/population.hpp"

namespace propsynth::sim {

/// In one unit of amount: as given, or else in the largest declared unit, or else 1 if all amounts start whole.
/// Throws AnalysisError, which says what to change, for a model that is not meaningful as a jump process.
double molecules_per_unit(const CompiledModel& compiled, const Population& population, std::optional<double> given);

/// Restates a system's expressions so that the slot of each reacting species holds its count, and switches are not
/// held.
class Counting {
 public:
  /// If `molecules` is what a reacting species' unit says, each species goes by its own unit. Any other number holds
  /// for them all.
  Counting(const CompiledModel& compiled, double molecules);
  Counting(const Counting&) = delete;
  Counting& operator=(const Counting&) = delete;

  Expr operator()(const Expr& expression) { return read_(expression); }
  /// Of an expression over the model's quantities.
  Expr of_model(const Expr& expression) { return of_model_(expression); }
  /// What stands for a slot.
  Expr at(Slot slot) { return read(slot); }
  Expr column(const std::string& name);
  /// The molecules that 1 in a species' slot stands for.
  Expr per_slot(std::size_t species);
  /// How often a reaction fires in one unit of its extent.
  Expr per_extent(const model::Reaction& reaction);
  /// The molecules that a participant gains each time, if its reaction fires `firings` times in one unit of extent.
  Expr per_firing(const model::Participant& participant, const Expr& firings);

  [[nodiscard]] bool is_count(Slot slot) const { return slot < species_in_.size() && species_in_[slot] != 0; }
  [[nodiscard]] Scalars make_scalars(std::size_t first) const;

 private:
  Expr read(Slot slot);
  [[nodiscard]] double per_unit(std::size_t species) const;

  const CompiledModel& compiled_;
  double molecules_;
  bool follows_units_;
  expr::Graph graph_;
  std::vector<std::size_t> species_in_;
  std::map<Slot, Expr> switch_values_;
  expr::Rewriter read_ = expr::substitution([this](Slot slot) { return read(slot); });
  expr::Rewriter of_model_ = expr::substitution([this](std::size_t q) { return read_(compiled_.system.values[q]); });
};

}  // namespace propsynth::sim
