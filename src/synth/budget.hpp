#pragma once

#include <cstddef>

#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/bayes_test.hpp"

// A search keeps whichever bounds passed by luck, and a claim that is only just true fails later checks. So bounds are
// fitted, and then certified, at stricter levels than the one claimed: 0.98 and 0.96 for a claim of 0.9.
namespace propsynth::synth {

/// A multiple of the pool's block size. Each fitted bound costs about one sample's worth of true probability.
/// Throws InputError for a claim that needs over a million or so.
std::size_t pool_size(const smc::Settings& claim, std::size_t bounds);

/// How many of a pool's samples may fail, for the test at the fitting level to still accept.
std::size_t most_failures(const smc::Settings& claim, std::size_t samples);

/// How a round of synthesis uses samples.
struct Budget {
  std::size_t pool = 0;
  std::size_t distinct = 0;  ///< Of the pool, whose later samples repeat the first if recorded ones run out.
  std::size_t forgiven = 0;
  smc::Settings certification;
  smc::Settings guard_certification;
  bool allows_another = true;

  /// Whether the first samples of a pool already show that more will fail to integrate than it forgives.
  [[nodiscard]] bool will_be_exceeded(std::uint64_t samples, std::uint64_t failed) const;
};

/// `room_to_refit` is 0 in the first round, and later the most samples that the pool may grow to.
/// Recorded samples are split once, and certify at the claimed level: nobody will check them again.
/// Throws AnalysisError, which says what they do support, if they are too few.
Budget make_budget(const smc::Settings& claim, const sim::EngineTraits& traits, std::size_t bounds,
                   std::size_t room_to_refit);

}  // namespace propsynth::synth
