#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "propsynth/classify/classifier.hpp"
#include "propsynth/features/horizon.hpp"
#include "propsynth/features/late_actions.hpp"
#include "propsynth/features/summary.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/model/trajectories.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/ensemble.hpp"
#include "propsynth/synth/template.hpp"

// Property synthesis after Zhou, Ramanathan, Wong and Thiagarajan (CMSB 2017): classify a species' curves, anneal the
// bounds of the template that the classifier names, and certify the result on fresh samples. See docs/method.md.
namespace propsynth::synth {

/// `classify::Classifier::rank`. Called on any thread, and only after the first pool of samples has been simulated.
using RankShapes = std::function<std::vector<classify::Vote>(std::span<const std::span<const double>> curves)>;

/// The stage that begins, and how many of the species are finished. Called on one thread at a time.
using Progress = std::function<void(std::string_view stage, std::size_t done, std::size_t total)>;

/// Two species, by index, between which relations are looked for.
struct Pair {
  std::size_t first = 0;
  std::size_t second = 0;
  bool same_unit = true;
};

struct Options {
  std::vector<std::string> species;  ///< Columns.
  std::vector<Pair> pairs;
  features::GridOptions grid;
  double probability = 0.9;
  double threshold = 100;
  double slack = 0;                  ///< The share by which bands and times are widened.
  std::uint64_t seed = 1;            ///< Of the annealing; the engine has its own.
  std::size_t annealing_chains = 1;  ///< The best of them is kept, and 0 switches annealing off.
  std::string time_unit;             ///< As `model::TimeUnit::name`, for the wording. Empty if unknown.
  std::vector<Template> templates;
  bool forced = false;  ///< Templates are tried in order, whatever their conditions and the classifier say.
  RankShapes rank;      ///< Needed only for shapes that are not forced.
  Progress progress;    ///< Optional.
  std::vector<sim::Condition> conditions;    ///< Of the arms, by which a scan is known.
  std::map<std::string, std::string> names;  ///< Of the species whose ids say too little.

  /// Takes the test, the seed, the time unit, the conditions, and whatever time and points the user gave.
  void adopt(const properties::Setup& setup);
};

/// All pairs of a few species that the user `named`, or else neighbours in the reaction network.
std::vector<Pair> related_pairs(const model::Model& model, std::span<const std::string> species, bool named);

/// What a ranked qualitative template says.
struct Behaviour {
  std::string id;
  std::string singular;  ///< As in "oscillates".
  std::string plural;
};

struct Synthesis {
  model::Horizon horizon;  ///< For the file's setup. A property with another horizon carries its own `time`.
  std::vector<properties::Property> properties;  ///< Certified: each species' own, and then those about two.
  std::vector<properties::Skipped> skipped;      ///< The species without a shape, or with nothing if none was sought.
  std::vector<features::EnsembleSummary> summaries;  ///< For each arm, one for each species.
  smc::SampleCounts counts;                          ///< Of the samples that bounds were fitted to.
  std::string failure;  ///< When and why samples stop integrating, if soon after a horizon.
  properties::LateActions late_actions;
  features::TimeBySpecies unreached;   ///< The first set time at which the model acts on a species after its horizon.
  std::optional<double> first_action;  ///< As in `features::HorizonChoices`.
  std::vector<Behaviour> behaviours;   ///< By rank.
  std::vector<properties::DoseResponse> dose_responses;
  // From `analysis::add_stimuli`.
  std::vector<sim::Condition> conditions;  ///< None, or the nominal one and those that were chosen.
  std::vector<std::string> rejected;       ///< A sentence on each that could not be used.
  std::optional<properties::Exercise> exercise;
  bool were_stimuli_sought = false;

  /// Takes in the results under a chosen condition.
  void append(Synthesis other);

  [[nodiscard]] std::vector<properties::Measurements> measurements() const;
  /// Under any condition.
  [[nodiscard]] std::size_t species_skipped() const;
};

/// Runs on the threads of the current TBB arena, and gives the same result for any number of them. A species with
/// nothing certifiable is skipped, so `properties` may be empty. Throws AnalysisError
/// for a model that cannot be integrated at all. The arms share their horizons; see `sim::sharing_horizons`.
Synthesis synthesize(const sim::Arms& arms, const Options& options);

/// Adds the results to a document, whose setup takes their horizon. Throws AnalysisError if there is no property.
void store(const Synthesis& synthesis, properties::Document& document);

}  // namespace propsynth::synth
