#pragma once

#include <map>

#include "analysis/coverage/mutants.hpp"
#include "propsynth/synth/synthesize.hpp"

namespace propsynth::analysis {

/// By element: the species, by index, in which its mutation shows most.
using Witnesses = std::map<std::size_t, std::size_t>;

/// Foresees which mutations the properties of one of the mutants' engines would notice, from a few dozen samples: those
/// that take a curve well out of its population. Throws AnalysisError if samples fail, or if one of the species that
/// `is_positive` marks turns negative.
Witnesses preview(const Mutants& mutants, const std::shared_ptr<const sim::Engine>& engine,
                  std::span<const Mutation> mutations, const synth::Options& options,
                  const std::vector<bool>& is_positive);

}  // namespace propsynth::analysis
