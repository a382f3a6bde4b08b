// Splines of expressions, which can be far sharper than the states that they are computed from.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "propsynth/model/spline.hpp"

namespace propsynth::model {

/// What an expression does with one of its parts. A pulse can hide between any few values of the whole, but not of the
/// part that makes it, so an arc has to be short enough for each part to keep to a range in which little can happen.
enum class Argument : std::uint8_t {
  compared,  ///< With zero.
  kink,      ///< Its sign chooses between two branches that meet.
  rounded,
  angle,
  exponent,
  divisor,
};

/// Gives the value at a time, and then each of the arguments, inner ones first.
using Sampler = std::function<void(double time, std::span<double> values)>;

/// Adds arcs from one instant until just before another, over which the expression's variables are smooth. Throws
/// AnalysisError if that takes millions.
void approximate(Spline& spline, double from, double to, std::span<const Argument> arguments, const Sampler& sample);

}  // namespace propsynth::model
