#pragma once

#include "propsynth/expr/rewrite.hpp"

namespace propsynth::sim {

/// A species that decays to nothing ends up a rounding error either side of zero, where a fractional power is NaN.
/// So a base that only a negative variable can make negative is cut off at zero. A difference is left as it is.
class SafePowers {
 public:
  using SlotTest = std::function<bool(std::size_t slot)>;

  SafePowers(const SlotTest& is_state, const SlotTest& is_signed);

  expr::Expr operator()(const expr::Expr& base, const expr::Expr& exponent);

 private:
  expr::PartFinder reads_state_;
  expr::PartFinder has_sign_;
};

}  // namespace propsynth::sim
