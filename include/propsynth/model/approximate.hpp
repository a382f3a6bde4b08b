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
  singular,  ///< At zero, as a divisor is, or what a root or logarithm is taken of.
};

/// Not negative if an argument keeps to such a range. For numbers, or for expressions that a kernel is made of.
template <class Value>
Value room_of(Argument argument, const Value& low, const Value& high) {
  using std::floor, std::max;
  constexpr double overflowing_exponent = 700;
  const Value width = high - low;
  switch (argument) {
    case Argument::compared: return max(low, -high) - 1e-18 * width;  // Touching zero is not staying clear of it.
    case Argument::kink: return max(low, -high);
    case Argument::rounded: return floor(low) - floor(high);
    case Argument::angle: return 1 - width;
    case Argument::exponent: return max(2 - width, max(low, -high) - overflowing_exponent);
    default: return max(4 * low - high, low - 4 * high);
  }
}

/// Five nodes define an arc, and the sixth tests it where its error is near the largest.
inline constexpr std::array node_fractions{0.0, 0.25, 0.5, 0.75, 1.0, 0.0891};

/// Adds an arc through the nodes, unless it is too far from the value at the sixth or has a peak of its own.
bool add_if_plain(Spline& spline, Arc arc, double tested_value);

/// Gives the value at a time, and then each of the arguments, inner ones first.
using Sampler = std::function<void(double time, std::span<double> values)>;

/// Adds arcs from one instant until just before another, over which the expression's variables are smooth. Throws
/// AnalysisError if that takes millions.
void approximate(Spline& spline, double from, double to, std::span<const Argument> arguments, const Sampler& sample);

}  // namespace propsynth::model
