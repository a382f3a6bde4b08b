#pragma once

#include <string>
#include <string_view>

#include "skeleton.hpp"

namespace propsynth::synth {

struct Subject {
  std::string_view species;
  model::Grid grid;
  std::string_view time_unit;
  bool never_negative = false;  ///< A band then dips below 0 only to forgive the solver, which is not worth a mention.
};

std::string band_words(Interval band, bool never_negative);

/// The template's description of the filled formula. Throws InputError for a placeholder that means nothing.
std::string describe(const Template& from, const Bounds& bounds, const Subject& subject);

}  // namespace propsynth::synth
