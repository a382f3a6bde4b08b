#pragma once

#include "counting.hpp"

namespace propsynth::sim {

/// The rates of a reaction's two directions, whose difference is its net rate.
struct Directions {
  Expr forward;
  Expr backward = 0;
};

/// Splits `law`, which is an expression of `counting`. A law that has no backward part is returned as it is.
/// Throws AnalysisError for a reversible reaction whose law changes sign, but is no difference of two rates.
Directions directions_of(const model::Reaction& reaction, const Expr& law, const CompiledModel& compiled,
                         const Population& population, Counting& counting);

}  // namespace propsynth::sim
