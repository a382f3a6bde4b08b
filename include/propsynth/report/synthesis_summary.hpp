#pragma once

#include <string>

#include "propsynth/hint.hpp"
#include "propsynth/synth/synthesize.hpp"

namespace propsynth::report {

struct SynthesisContext {
  std::string title;            ///< The model's name, or else its file.
  bool horizon_chosen = false;  ///< Neither the user nor the model gave one.
  bool nothing_varied = false;  ///< The population is a single curve.
  bool colour = false;
  bool is_scan = false;    ///< The conditions are doses of one quantity.
  bool shows_all = false;  ///< Every species gets its row, however many there are.
  Vocabulary vocabulary = nullptr;
};

/// For the terminal: the headlines; the main species by behaviour, each with a small plot and its figures; then the
/// horizon, what became of the samples, and what was certified. Ends with a newline.
std::string synthesis_summary(const synth::Synthesis& synthesis, const synth::Options& options,
                              const SynthesisContext& context);

}  // namespace propsynth::report
