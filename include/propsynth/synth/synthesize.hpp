#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "propsynth/classify/classifier.hpp"
#include "propsynth/model/trajectories.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/ensemble.hpp"
#include "propsynth/synth/horizon.hpp"
#include "propsynth/synth/template.hpp"

// Property synthesis after Zhou, Ramanathan, Wong and Thiagarajan (CMSB 2017): classify a species' curves, anneal the
// bounds of the template that the classifier names, and certify the result on fresh samples. See docs/method.md.
namespace propsynth::synth {

/// `classify::Classifier::rank`. Called on any thread, and only after the first pool of samples has been simulated.
using RankShapes = std::function<std::vector<classify::Vote>(std::span<const std::span<const double>> curves)>;

/// The stage that begins, and how many of the species are finished. Called on the thread that called `synthesize`.
using Progress = std::function<void(std::string_view stage, std::size_t done, std::size_t total)>;

struct Options {
  std::vector<std::string> species;  ///< Columns.
  GridOptions grid;
  double probability = 0.9;
  double threshold = 100;
  std::uint64_t seed = 1;  ///< Of the annealing; the engine has its own.
  std::string time_unit;   ///< As `model::TimeUnit::name`, for the wording. Empty if unknown.

  std::vector<Template> templates;
  std::optional<std::string> forced_template;  ///< The only one to try.
  RankShapes rank;                             ///< Not called, and not needed, with `forced_template`.
  Progress progress;                           ///< Optional.
};

/// A species' typical curve, to be drawn.
struct Sketch {
  std::string species;
  model::Grid grid;
  std::vector<double> curve;  ///< Empty if no sample could be integrated.
  bool moves = false;         ///< By more than the population spreads.
};

struct Synthesis {
  model::Grid grid;  ///< For the file's setup. A property on another grid carries its own `time` and `points`.
  std::vector<properties::Property> properties;  ///< Certified, in the order of the species.
  std::vector<properties::Skipped> skipped;
  std::vector<Sketch> sketches;  ///< One for each species.
  smc::Census census;            ///< Of the samples that bounds were fitted to.
};

/// Runs on the threads of the current TBB arena, and gives the same result for any number of them. A species with
/// nothing certifiable is skipped, so `properties` may be empty. Throws InputError for an unknown `forced_template`,
/// and AnalysisError for a model that cannot be integrated at all.
Synthesis synthesize(const sim::Engine& engine, const Options& options);

}  // namespace propsynth::synth
