#pragma once

#include <string>

#include "propsynth/hint.hpp"
#include "propsynth/synth/synthesize.hpp"

namespace propsynth::report {

struct SynthesisContext {
  bool horizon_chosen = false;  ///< Neither the user nor the model gave one.
  bool nothing_varied = false;  ///< The population is a single curve.
  bool colour = false;
  bool is_scan = false;                      ///< The conditions are doses of one quantity.
  std::map<std::string, std::string> names;  ///< Of the species whose ids say too little.
  Vocabulary vocabulary = nullptr;
};

/// For the terminal: about a line for each species, with a small plot; then the horizon, what became of the samples,
/// and what was certified. Ends with a newline.
std::string synthesis_summary(const synth::Synthesis& synthesis, const synth::Options& options,
                              const SynthesisContext& context);

}  // namespace propsynth::report
