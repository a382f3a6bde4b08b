#pragma once

#include "propsynth/batch/batch.hpp"
#include "propsynth/study/study.hpp"

namespace propsynth::study {

/// Synthesizes for each input, as `batch::run` describes: it forks, so the caller must have no other threads, and must
/// not have run a study. The options' fingerprint, work and progress are filled in here. Of several patterns of
/// species, a model need match only one.
std::vector<batch::Record> run_batch(std::span<const batch::Input> inputs, batch::Options options,
                                     const Settings& settings = {}, const SynthesisSettings& synthesis = {},
                                     const Listener& listener = {});

}  // namespace propsynth::study
