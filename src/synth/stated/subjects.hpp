// Templates whose formulas are stated in measurements. They are tried on whole samples, and need no pool.
#pragma once

#include "propsynth/smc/claim.hpp"
#include "propsynth/synth/synthesize.hpp"
#include "synth/proposal.hpp"
#include "synth/templates/holes.hpp"

namespace propsynth::synth {

/// A species whose horizon is settled. The profile is null if it has none.
struct Settled {
  std::string species;
  model::Grid grid;
  const Profile* profile = nullptr;
  double start = 0;

  [[nodiscard]] bool suits(const Template& from, const Options& options) const;
};

/// `{x}`, and `{y}` if there is a second species; their `.delay` and `.peak_time` since `start`; and for the first
/// `{range}` and `{moves}`.
Holes species_holes(const std::string& x, const std::string& y = "", double start = 0);

/// A formula from a template, as it will be read on an engine's samples to a horizon.
smc::Claim claim_of(logic::Formula formula, double time, const Options& options, const sim::EngineTraits& traits);

}  // namespace propsynth::synth
