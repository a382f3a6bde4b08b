// Wording for the conditions that synthesis chose.
#pragma once

#include "propsynth/hint.hpp"
#include "propsynth/synth/synthesize.hpp"

namespace propsynth::report {

/// That the model is bistable, or nothing.
std::string multistability_line(std::span<const sim::Condition> conditions);

/// Who chose the conditions and why, or that none could be found, and which could not be used.
std::vector<std::string> stimulus_lines(const synth::Synthesis& synthesis, Vocabulary vocabulary);

/// The same for the conditions alone, in one sentence. Empty if none was chosen.
std::string chosen_line(std::span<const sim::Condition> conditions);

}  // namespace propsynth::report
