// Where the roots, logarithms and other partial functions of a model are defined.
#pragma once

#include <array>
#include <vector>

#include "sim/compile/compiled_model.hpp"

namespace propsynth::sim {

/// The domain of one use of such a function.
class Domain {
 public:
  /// `outside` is a test on the model's quantities, and `start_values` the slot of the first of them.
  Domain(const Expr& outside, Slot start_values, std::vector<std::size_t> inputs);

  /// The quantities that the function's arguments read, directly or through rules.
  [[nodiscard]] const std::vector<std::size_t>& inputs() const { return inputs_; }
  /// Whether the sample that has been started in a lane lies outside.
  [[nodiscard]] bool is_left(const expr::Memory& memory, std::size_t lane) const;

 private:
  struct Step {
    expr::Op op;
    std::array<std::size_t, 3> operands{};  ///< Earlier steps, or a variable's slot.
    double number = 0;
  };

  std::vector<Step> steps_;
  std::vector<std::size_t> inputs_;
};

std::vector<Domain> find_domains(const CompiledModel& compiled);

}  // namespace propsynth::sim
