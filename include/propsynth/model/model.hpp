#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "propsynth/expr/graph.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::model {

using expr::Expr;

enum class Kind { time, compartment, species, parameter, reaction, stoichiometry };

/// Anything with a value. In the model's expressions, variable i is quantity i, and quantity 0 is time.
struct Quantity {
  std::string id;  ///< REACTION.ID for a local parameter.
  std::string name;
  std::string unit;        ///< Empty if the model does not say.
  std::string si_unit;     ///< The same as a number of base units, as in "1e-09 mole^1 metre^-3".
  std::string annotation;  ///< The database entries that the model says it is.
  Kind kind = Kind::parameter;
  bool constant = false;

  std::optional<Expr> initial;
  bool initial_is_assigned = false;  ///< `initial` is an initial assignment, not a stated number.
  std::optional<Expr> rule;          ///< Its value at all times. A reaction's is its rate.
  std::optional<Expr> rate;          ///< Its time derivative.

  // Species only.
  std::size_t compartment = 0;
  bool is_amount = false;           ///< Its id stands for an amount, not a concentration.
  bool boundary = false;            ///< Reactions do not change it.
  Expr conversion = 1;              ///< Amount per unit of reaction extent.
  std::optional<double> molecules;  ///< In one unit of its amount, if that unit is declared.

  [[nodiscard]] bool reacts() const { return !boundary && !constant && !rule && !rate; }
};

struct Participant {
  std::size_t species;
  Expr stoichiometry;  ///< Negative for a reactant.
};

/// Whether a reaction may run backwards. SBML before Level 3 says so of every reaction that does not deny it.
enum class Reversible { no, by_default, declared };

struct Reaction {
  std::size_t quantity;  ///< Its id and rate.
  std::vector<Participant> participants;
  bool fast = false;               ///< Always at equilibrium.
  std::optional<Expr> propensity;  ///< In place of the rate, when molecules are counted.
  Reversible reversible = Reversible::no;
};

struct Assignment {
  std::size_t target;
  Expr value;
};

struct Event {
  std::string id;
  Expr trigger;
  std::optional<Expr> delay;
  std::optional<Expr> priority;
  bool initially_true = true;  ///< The trigger's value just before time 0.
  bool persistent = true;      ///< Still fires if the trigger turns false while it waits.
  bool values_from_trigger_time = true;
  std::vector<Assignment> assignments;
};

/// A model as equations, reactions and events, free of any file format.
struct Model {
  std::string id;
  std::string name;
  std::string file;  ///< Without its folder.
  std::string sha256;
  std::vector<std::filesystem::path> other_files;  ///< Submodels, which `sha256` does not cover.
  std::optional<TimeUnit> time_unit;               ///< Only if declared explicitly and consistently.
  bool counts_molecules = false;                   ///< Its format says that amounts are counts.
  std::vector<std::string> observables;            ///< If the file names any: what to look at by default.
  std::optional<double> horizon;                   ///< From a simulation experiment that came with the model.
  std::vector<std::string> warnings;               ///< What was repaired or passed over in its file.
  std::vector<std::string> notes;                  ///< What a simulation experiment supplied.

  /// Copies share it. It only ever grows, as in `sim::set_up`, which two threads must therefore not call at once.
  std::shared_ptr<expr::Graph> graph = std::make_shared<expr::Graph>();
  std::vector<Quantity> quantities{{.name = "time", .kind = Kind::time}};
  std::vector<Reaction> reactions;
  std::vector<Expr> algebraic_rules;  ///< Each equals 0.
  std::vector<Event> events;

  std::size_t add(Quantity quantity);
  [[nodiscard]] std::optional<std::size_t> find(std::string_view quantity_id) const;
  [[nodiscard]] Expr symbol(std::size_t quantity) const { return graph->variable(quantity); }
  [[nodiscard]] Expr time() const { return symbol(0); }

 private:
  std::unordered_map<std::string, std::size_t> index_;
};

}  // namespace propsynth::model
