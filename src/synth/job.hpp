#pragma once

#include <optional>
#include <string>
#include <vector>

#include "budget.hpp"
#include "measures.hpp"
#include "proposal.hpp"
#include "propsynth/smc/ensemble.hpp"
#include "propsynth/synth/synthesize.hpp"
#include "sampling.hpp"

namespace propsynth::synth {

/// The search for one species' shape. Each round it is shown a pool, proposes a claim, and hears the verdict.
class Job {
 public:
  Job(Probe probe, const Options& options)
      : probe_(std::move(probe)),
        points_(probe_.grid.points),
        options_(&options),
        sketch_{probe_.column, probe_.grid} {}

  /// What bounds are fitted on. Its grid is `grid()`, or every few of its points if the curves are smooth on those.
  [[nodiscard]] const Probe& probe() const { return probe_; }
  /// What claims are certified on.
  [[nodiscard]] model::Grid grid() const { return {probe_.grid.time, points_}; }
  [[nodiscard]] bool finished() const { return finished_; }
  /// Missing until a pilot has been studied on the current grid.
  [[nodiscard]] const std::optional<Profile>& profile() const { return profile_; }

  /// Learns the profile from a few curves. `failure` says why samples fail, if any do.
  void study(std::vector<std::vector<double>> pilot, const std::string& failure, const sim::Character& character);
  /// Hears how far the samples got of a pool that was given up.
  void retreat(std::span<const std::size_t> lengths, const std::string& failure);

  /// Fits the best template that is still in the running. Gives nothing if it has finished or changed its grid.
  std::optional<Proposal> propose(const Pool& pool, const Budget& budget, const std::string& failure);

  /// What certification made of the proposal, which has evidence only if it passed.
  void hear(Proposal proposal, const smc::Evidence& evidence);

  [[nodiscard]] const Sketch& sketch() const { return sketch_; }
  /// Of the first pool in which enough samples were complete.
  [[nodiscard]] const std::optional<Measures>& measures() const { return measures_; }
  [[nodiscard]] const std::optional<Proposal>& shape() const { return certified_; }
  /// Why there is no shape.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

 private:
  bool keeps_grid(std::span<const std::size_t> lengths, std::size_t most_failures, const std::string& failure);
  void thin(std::vector<std::vector<double>>& pilot);
  void rank_templates();

  Probe probe_;
  std::size_t points_;
  const Options* options_;
  std::optional<Profile> profile_;
  std::vector<std::vector<double>> unranked_;  ///< Curves that wait for the classifier.
  std::vector<properties::Vote> votes_;
  std::vector<const Template*> candidates_;  ///< Best first.
  std::vector<const Template*> refused_;     ///< Once for each failed certification.
  Sketch sketch_;
  std::optional<Measures> measures_;
  const Template* proposed_ = nullptr;
  std::optional<Proposal> certified_;
  std::string obstacle_;
  bool finished_ = false;
};

}  // namespace propsynth::synth
