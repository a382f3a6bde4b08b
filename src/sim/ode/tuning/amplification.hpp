#pragma once

#include <span>
#include <vector>

#include "sim/compile/system.hpp"

namespace propsynth::sim {

/// How each state's rate depends on the others.
struct Couplings {
  /// The kernel writes the entries of `System::jacobian`, in order, from the slot `first` on.
  Couplings(const System& system, Slot first, expr::Backend backend);

  static std::size_t slots(const System& system);

  struct Entry {
    std::size_t column;
    Slot value;
  };

  std::vector<std::vector<Entry>> rows;            ///< By state.
  std::vector<std::vector<std::size_t>> delayed;   ///< By state: those whose past its rate reads.
  std::vector<std::vector<std::size_t>> assigned;  ///< By state: those that events compute it from.
  expr::Kernel kernel;                             ///< At `slot::query`, with the states' present values.
};

/// Tells which of a lane's small states multiply themselves, alone or through a cycle of small states.
///
/// With J the Jacobian among them, I/t - J has a pivot that is not positive only if some of them grow more than e-fold
/// in the time t. For states that feed each other, as populations and infections do, the converse holds too.
class Amplification {
 public:
  Amplification(const System& system, const Couplings& couplings, const expr::Memory& memory);

  /// Returns the states that grow and the small ones that feed them. The kernel of the couplings must have run.
  std::vector<std::size_t> find(std::size_t lane, std::span<const std::size_t> small, double time);
  /// The arithmetic operations that `find` last took, roughly.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  void load(std::size_t lane, std::span<const std::size_t> small, double time);
  void eliminate(std::size_t k);
  void add_feeders(std::size_t lane, std::vector<std::size_t>& states) const;
  [[nodiscard]] bool feeds_on_its_past(std::size_t lane, std::size_t state) const;
  [[nodiscard]] bool is_small(std::size_t state) const { return position_[state] < order_.size(); }
  double& at(std::size_t row, std::size_t column) { return matrix_[row * order_.size() + column]; }

  const System& system_;
  const Couplings& couplings_;
  const expr::Memory& memory_;
  std::vector<std::size_t> order_;     ///< The small states, the algebraic ones first.
  std::vector<std::size_t> position_;  ///< By state, in that order.
  std::vector<double> matrix_;
  std::size_t work_ = 0;
};

}  // namespace propsynth::sim
