#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

inline bool related(Relation relation, double a, double b) {
  switch (relation) {
    case Relation::less: return a < b;
    case Relation::less_equal: return a <= b;
    case Relation::greater: return a > b;
    default: return a >= b;
  }
}

/// Applies one operator of a chain at each observation. `result` may be `left`.
inline void combine(char op, std::span<const double> left, std::span<const double> right, std::span<double> result) {
  const auto apply = [&](auto function) { std::ranges::transform(left, right, result.begin(), function); };
  switch (op) {
    case '+': return apply(std::plus{});
    case '-': return apply(std::minus{});
    case '*': return apply(std::multiplies{});
    case '/': return apply(std::divides{});
    default: return apply([](double base, double exponent) { return std::pow(base, exponent); });
  }
}

}  // namespace propsynth::logic
