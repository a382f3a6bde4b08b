// From the command line to the options of synthesis.
#pragma once

#include "commands.hpp"
#include "job.hpp"
#include "propsynth/synth/synthesize.hpp"

namespace propsynth::cli {

properties::Recipe recipe_for(const Options& given, const SynthesisFlags& flags);

std::vector<synth::Template> templates_for(const properties::Recipe& recipe, const SynthesisFlags& flags);

/// The templates and the classifier. Call it early: LibTorch then loads while the model is read and simulated.
synth::Options start_synthesis(const properties::Recipe& recipe, const SynthesisFlags& flags, const Console& console);

/// Completes the options, and gives the document that the results belong in.
/// Throws AnalysisError if there is no species to synthesize for.
properties::Document aim_synthesis(synth::Options& options, const properties::Recipe& recipe, const Job& job,
                                   const Options& given, const Console& console);

}  // namespace propsynth::cli
