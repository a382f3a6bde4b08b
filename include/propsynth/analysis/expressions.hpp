// An expression such as `ERKc+ERKn` is observed as a quantity of its own, whose id is its text.
#pragma once

#include <memory>
#include <span>

#include "propsynth/model/traces.hpp"

namespace propsynth::analysis {

/// Adds a quantity for each text that the source lacks and that is an expression of its quantities. Returns the source
/// itself if there is none. If it `is_strict`, throws InputError for an expression that cannot be observed.
std::shared_ptr<const model::Traces> with_expressions(std::shared_ptr<const model::Traces> source,
                                                      std::span<const std::string> texts, bool is_strict);

}  // namespace propsynth::analysis
