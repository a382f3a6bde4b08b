#pragma once

#include "propsynth/analysis/check.hpp"

namespace propsynth::analysis {

/// Adds a failing result for each species on which the model now acts after its stored horizon. If the file does not
/// record what its own model did then, that is only a warning.
void notice_outgrown_horizons(const sim::Arm& arm, const properties::Document& document, Vocabulary vocabulary,
                              Check& check);

}  // namespace propsynth::analysis
