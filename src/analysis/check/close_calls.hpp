// A curve that only approaches a level may pass it by the solver's error, as a fraction that tends to 1 does.
#pragma once

#include "propsynth/logic/signal.hpp"

namespace propsynth::analysis {

/// Whether a formula's margin on one sample is so small that the usual error of integration could decide the verdict.
bool is_close_call(const logic::Formula& formula, const logic::Signal& signal, double margin);

}  // namespace propsynth::analysis
