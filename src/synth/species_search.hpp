#pragma once

#include <optional>
#include <string>
#include <vector>

#include "budget.hpp"
#include "proposal.hpp"
#include "propsynth/features/sampling.hpp"
#include "propsynth/smc/ensemble.hpp"
#include "propsynth/synth/synthesize.hpp"
#include "synth/measured/measures.hpp"

namespace propsynth::synth {

/// The search for one species' shape. Each round it proposes a claim from a pool and records the certification.
class SpeciesSearch {
 public:
  /// An early or late search runs on `HorizonChoice::second`, and proposes only guards.
  enum class Stage : std::uint8_t { main, early, late };

  SpeciesSearch(const std::string& species, const features::HorizonChoice& choice, std::size_t arm, Stage stage,
                const Options& options, const sim::EngineTraits& traits);

  /// What bounds are fitted on. Its grid is `grid()` from where the species has a value, or every few of those points
  /// if the curves are smooth on them.
  [[nodiscard]] const features::Probe& probe() const { return probe_; }
  /// Its time is the horizon of the claims, and their windows lie on its points.
  [[nodiscard]] model::Grid grid() const { return grid_; }
  [[nodiscard]] Stage stage() const { return stage_; }
  [[nodiscard]] bool finished() const { return finished_; }
  /// It is missing until a pilot has been studied on the current grid.
  [[nodiscard]] const std::optional<Profile>& profile() const { return profile_; }

  /// Learns the profile from a few curves. `failure` says why samples fail, if any do.
  void learn_profile(std::vector<Observed> pilot, const std::string& failure, const sim::EngineTraits& traits);
  /// Shortens the horizon, or gives up, from how far the samples of an abandoned pool got.
  void shorten_horizon(std::span<const std::size_t> lengths, const std::string& failure);

  /// Fits the best template that is left. Gives nothing if the search has finished or changed its grid.
  std::optional<Proposal> propose(const Pool& pool, const Budget& budget, const std::string& failure);

  /// The pool must have been measured.
  [[nodiscard]] std::vector<Proposal> guards() const;

  /// The proposal has evidence only if it passed.
  void record_certification(Proposal proposal, const smc::Evidence& evidence);

  [[nodiscard]] const features::EnsembleSummary& summary() const { return summary_; }
  /// They come from the first pool in which enough samples were complete.
  [[nodiscard]] const std::optional<Measures>& measures() const { return measures_; }
  [[nodiscard]] const std::optional<Proposal>& shape() const { return certified_; }
  /// Why there is no shape.
  [[nodiscard]] const std::string& skip_reason() const { return skip_reason_; }
  /// When and why samples fail, if that cut the horizon short or left no shape.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  bool keeps_grid(std::span<const std::size_t> lengths, std::size_t most_failures, const std::string& failure);
  void thin(std::vector<Observed>& pilot);
  void start_again();
  bool adjust_horizon_for_split();
  [[nodiscard]] std::optional<Proposal> propose_measured();
  void skip_undefined_start(std::vector<Observed>& pilot);
  /// Makes a proposal about the probe's own times into one about the model's.
  [[nodiscard]] Proposal in_model_time(Proposal proposal) const;
  void rank_templates();

  model::Grid grid_;
  features::Probe probe_;
  std::size_t points_ = 0;  ///< Of the probe, before any thinning.
  Stage stage_;
  std::optional<bool> dies_down_;
  double furthest_;  ///< The horizon may not go past this.
  int extensions_ = 0;
  double unextended_time_ = HUGE_VAL;
  bool is_about_whole_curve_;
  const Options* options_;
  std::optional<Profile> profile_;
  std::vector<std::vector<double>> unranked_;  ///< Curves that wait for the classifier.
  std::vector<properties::Vote> votes_;
  std::vector<const Template*> candidates_;        ///< Best first.
  std::vector<const Template*> failed_templates_;  ///< Once for each failed certification.
  features::EnsembleSummary summary_;
  std::optional<Measures> measures_;
  const Template* proposed_ = nullptr;
  std::optional<Proposal> certified_;
  std::string skip_reason_;
  std::string failure_;
  bool finished_ = false;
};

}  // namespace propsynth::synth
