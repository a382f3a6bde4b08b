#pragma once

namespace propsynth::model {

/// The double that a value's first few decimal digits parse to.
double to_digits(double value, int digits);

}  // namespace propsynth::model
