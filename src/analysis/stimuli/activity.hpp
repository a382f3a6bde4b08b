#pragma once

#include <span>
#include <vector>

#include "propsynth/model/model.hpp"

namespace propsynth::analysis {

/// Which quantities can ever be other than zero, as far as the form of the equations tells: a product needs both of its
/// factors, and a sum either term. Copies are cheap enough to try one input at a time.
class Activity {
 public:
  /// Only numbers and time are active at first.
  explicit Activity(const model::Model& model);

  /// Makes a quantity active, and all that follows from it.
  void seed(std::size_t quantity) { feed(gates_->of_quantity[quantity]); }
  [[nodiscard]] bool is_active(std::size_t quantity) const { return needs_[gates_->of_quantity[quantity]] == 0; }
  /// How many parts of the equations are active.
  [[nodiscard]] std::size_t extent() const;

 private:
  struct Gates {
    std::vector<std::size_t> of_quantity;
    std::vector<std::vector<std::size_t>> users;
  };
  class Builder;

  void feed(std::size_t gate);

  std::shared_ptr<Gates> gates_ = std::make_shared<Gates>();
  std::vector<std::uint8_t> needs_;  ///< By gate: how many more of its inputs have to be active.
};

}  // namespace propsynth::analysis
