#pragma once

#include "propsynth/logic/signal.hpp"

namespace propsynth::logic {

/// The curve of one term less another, which is zero wherever they are equal.
model::Spline difference(const Term& left, const Term& right, const Signal& signal);

}  // namespace propsynth::logic
