// A horizon covers what the model did when it was chosen. A revision may do something new after it.
#pragma once

#include "propsynth/analysis/check.hpp"

namespace propsynth::analysis {

/// Fails a property of each species on which the model now acts after its horizon. If the file does not record what
/// its own model did then, that is only a warning.
void notice_late_actions(const sim::Arm& arm, const properties::Document& document, Check& check);

}  // namespace propsynth::analysis
