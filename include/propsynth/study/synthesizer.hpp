#pragma once

#include "propsynth/synth/synthesize.hpp"

namespace propsynth::study {

struct SynthesisSettings {
  /// The folder with the LibTorch module, the classifier and the templates. Another program than `propsynth` passes the
  /// `propsynth_HOME` of the CMake package.
  std::filesystem::path home = io::home();
  std::vector<std::string> kinds;  ///< Of `properties::kinds`. None means all.
  std::string forced_template;
  double slack = 0;
  std::vector<std::filesystem::path> template_folders;
  std::optional<std::filesystem::path> classifier;
  std::size_t annealing_chains = synth::Options{}.annealing_chains;
  bool finds_stimuli = true;  ///< Unless conditions are given; see docs/stimuli.md.

  [[nodiscard]] std::vector<synth::Template> templates() const;
  /// The classifier's file, if anything is classified.
  [[nodiscard]] std::optional<std::filesystem::path> network() const;
};

/// The templates and the classifier, which any number of studies may share. Make it early, since LibTorch then loads
/// while a model is read and simulated. Destroying the last copy waits for that to end.
class Synthesizer {
 public:
  /// Throws InputError for templates or a classifier that cannot be read.
  explicit Synthesizer(SynthesisSettings settings = {});

  /// For some patterns of species.
  [[nodiscard]] properties::Recipe recipe(std::vector<std::string> species) const;
  [[nodiscard]] bool finds_stimuli() const { return settings_.finds_stimuli; }

  /// With nothing yet that depends on a model.
  [[nodiscard]] const synth::Options& options() const { return options_; }

 private:
  SynthesisSettings settings_;
  synth::Options options_;
};

}  // namespace propsynth::study
