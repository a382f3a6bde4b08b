#pragma once

#include <algorithm>
#include <unordered_map>

#include "counting.hpp"

namespace propsynth::sim {

/// The signs that something was seen to take.
struct Signs {
  bool positive = false;
  bool negative = false;

  [[nodiscard]] bool are_mixed() const { return positive && negative; }
  [[nodiscard]] bool are_none() const { return !positive && !negative; }
};

/// Tries expressions on a fixed set of states: whole counts from none to vast, any times, and the nominal constants.
/// Unlike interval arithmetic, this sees that X (X - 1) is never negative.
class SignTester {
 public:
  /// The expressions in `free` are given any value that is not negative, whatever they are defined as.
  SignTester(const Counting& counting, const Population& population, std::vector<Expr> free);

  Signs operator()(const Expr& expression) { return signs_of(expression, known_, {}); }
  /// The signs that an expression takes when those in `absent` are 0.
  Signs without(const std::vector<Expr>& absent, const Expr& expression);

 private:
  static constexpr std::size_t states = 128;  ///< Each expression is tried on this many states.
  using Values = std::array<double, states>;
  using Known = std::unordered_map<expr::NodeId, Values>;

  Signs signs_of(const Expr& expression, Known& known, const std::vector<Expr>& absent) const;
  [[nodiscard]] Values values_of(const Expr& part, const Known& known) const;

  const Counting& counting_;
  const Population& population_;
  std::vector<Expr> free_;
  Known known_;
};

inline bool is_among(const Expr& expression, const std::vector<Expr>& others) {
  return std::ranges::any_of(others, [&](const Expr& other) { return other.same(expression); });
}

}  // namespace propsynth::sim
