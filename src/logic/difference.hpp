#pragma once

#include "terms.hpp"

namespace propsynth::logic {

/// In the curves that it reads.
bool is_linear(const Term& term);

/// The curve of one term less another, which is zero wherever they are equal. At least one of them must move.
model::Spline difference(const Term& left, const Term& right, Terms& terms);

}  // namespace propsynth::logic
