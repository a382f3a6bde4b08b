#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "propsynth/expr/gradient.hpp"
#include "propsynth/expr/kernel.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/model/roles.hpp"

namespace propsynth::sim {

using expr::Expr;
using expr::most_lanes;
using Slot = std::size_t;

/// The slots through which the integrator and its kernels talk.
namespace slot {
enum : Slot {
  time,   ///< Where the step starts.
  step,   ///< Its length.
  query,  ///< A time within it.
  from,   ///< An earlier time within it.
  move,   ///< Whether the lane takes its new state.
  rtol,
  error,    ///< Of the step, squared; 1 is the tolerance.
  growth,   ///< The factor that the next step may grow by.
  lowest,   ///< Negative if a saturating state ends the step below zero.
  crossed,  ///< Whether a switch has flipped by `query`.
  turned,   ///< Whether a root function came near zero and turned back between `from` and `query`.
  root,     ///< Where Newton's method from `query` puts the first flip.
  first_free,
};
}  // namespace slot

inline expr::PartFinder dependence_on_time() {
  return expr::dependence_on([](Slot slot) { return slot == slot::time; });
}

/// Fast reactions move species by sums of extents, which leaves this share of the largest in all as rounding error.
inline constexpr double extent_rounding = 1e-14;

/// A continuous variable: `rate` is its derivative or, if it is algebraic, a residual that must be zero.
struct State {
  static constexpr std::size_t slots = 8;

  std::string id;
  Slot value;
  Expr rate;
  bool algebraic = false;
  bool is_nonnegative = false;  ///< A species, unless its file starts it below zero.
  bool saturates = false;       ///< See floors.hpp.
  /// How far fast reactions have run. Its residual is their flux, which tells the stable root from the others.
  bool is_extent = false;
  /// Not part of the model: it only makes error control notice a function of time.
  bool is_probe = false;

  [[nodiscard]] Slot end() const { return value + 1; }
  /// The three coefficients by which a step bends away from the straight line to `end`.
  [[nodiscard]] Slot dense(std::size_t i) const { return value + 2 + i; }
  [[nodiscard]] Slot atol() const { return value + 5; }
  [[nodiscard]] Slot peak() const { return value + 6; }
  [[nodiscard]] Slot error() const { return value + 7; }
};

/// A comparison or rounding. The equations read its `mode`, which is held through a step so that they stay smooth.
struct Switch {
  Slot mode;
  Expr value;            ///< What the mode should be.
  Expr root_function;    ///< Zero where it flips, and smooth there.
  bool is_sign = false;  ///< -1, 0 or 1, for an equality.

  [[nodiscard]] Slot wanted() const { return mode + 1; }
};

/// Where a quantity that no rule defines is kept.
struct Storage {
  Slot value;
  Slot given;      ///< Replaces the initial assignment, unless it is NaN.
  Slot factor;     ///< Multiplies the initial value.
  Expr scale = 1;  ///< The slot holds the quantity times `scale`, less `offset`, which is the work of fast reactions.
  Expr offset = 0;
};

/// A model as M y' = f(t, y), with M diagonal and of zeros and ones. Variable i of its expressions is slot i.
struct System {
  std::unique_ptr<expr::Graph> graph = std::make_unique<expr::Graph>();
  model::Roles roles;
  std::vector<bool> invariant = std::vector<bool>(slot::first_free);  ///< By slot: fixed once a sample has started.

  std::vector<Expr> values;                     ///< By quantity.
  std::vector<std::optional<Storage>> storage;  ///< By quantity.
  std::vector<Expr> start_values;               ///< By quantity, from the `given` and `factor` slots.
  std::vector<expr::Store> start;
  std::set<std::size_t> exponents;  ///< The constants that exponents are made of.

  std::vector<State> states;
  std::vector<expr::Gradient> jacobian;  ///< By state, with respect to time and the states' slots.
  std::vector<Switch> switches;
  std::vector<model::Event> events;
  std::set<Slot> remembered;  ///< The slots whose past is read.
  std::vector<Expr> lags;

  Slot take_slots(std::size_t count, bool are_invariant = false) {
    invariant.resize(invariant.size() + count, are_invariant);
    return invariant.size() - count;
  }
  [[nodiscard]] Expr at(Slot slot) const { return graph->variable(slot); }
  /// The rates and the root functions: all that integration evaluates.
  [[nodiscard]] std::vector<Expr> dynamics() const;
  /// For each slot, the number of the state whose value it holds, if any.
  [[nodiscard]] std::vector<std::optional<std::size_t>> state_numbers() const;
  /// The numbers of the states whose past an expression reads.
  [[nodiscard]] std::vector<std::size_t> states_in_past(const Expr& expression) const;
  /// For each state, the numbers of those that events compute it from.
  [[nodiscard]] std::vector<std::vector<std::size_t>> assignment_inputs() const;
};

/// Exponents are compiled in, since small powers then need no `pow`, unless they depend on an `adjustable` quantity.
/// Throws InputError for circular definitions, and AnalysisError for equations that cannot be put in this form.
System make_system(const model::Model& model, const std::set<std::size_t>& adjustable);

}  // namespace propsynth::sim
