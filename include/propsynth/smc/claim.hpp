#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "propsynth/logic/signal.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/bayes_test.hpp"

namespace propsynth::smc {

/// What is wanted of a formula on each sample.
enum class Detail : std::uint8_t {
  verdict,
  shortfall,   ///< Also the robustness of a sample that fails it. That of one that satisfies it is given as infinite.
  robustness,  ///< Of every sample, which costs several verdicts.
};

/// That a formula holds with the test's probability or more.
struct Claim {
  logic::Formula formula;  ///< After `logic::resolve`.
  model::Horizon horizon;
  Settings test;
  /// Its levels were fitted, with margins far above the error of integration, so they ask for no more accuracy.
  bool is_fitted = false;
  Detail detail = Detail::verdict;
};

/// A number for each sample.
struct Measurement {
  logic::Term term;  ///< Resolved, like a formula.
  model::Horizon horizon;
  bool reads_small_values = true;  ///< So its curves need their digits however far they fall.

  /// A claim that needs to see just what it does.
  [[nodiscard]] Claim as_claim() const;
};

/// What an engine has to show for some claims, each of which sees only its own times.
class Views {
 public:
  Views() = default;
  Views(Views&&) = default;  ///< A copy's clocks would refer to the original's times.

  /// Returns the number of the claim's view.
  std::size_t add(const Claim& claim);
  [[nodiscard]] const std::vector<sim::View>& all() const { return views_; }

 private:
  friend class Sample;

  std::size_t add(const model::Horizon& horizon, std::vector<double> times, std::span<const std::string> columns);
  struct Index {
    model::Horizon horizon;
    std::unordered_map<std::string, std::size_t> columns;
    logic::Clock clock;
  };

  std::vector<sim::View> views_;
  std::vector<Index> indices_;
};

/// One sample of a batch in one view, as formulas read it.
class Sample {
 public:
  Sample(const Views& views, std::size_t view, const sim::Batch& batch, std::size_t sample);
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;

  [[nodiscard]] const logic::Signal& signal() const { return signal_; }
  logic::Signal& signal() { return signal_; }
  /// Why it does not get as far as a formula looks, or nothing if it does.
  [[nodiscard]] std::string_view failure(const logic::Formula& formula) const;

 private:
  const model::Spline& curve(const std::string& column) const;

  const sim::View& view_;
  const Views::Index& index_;
  const model::Trajectories& run_;
  std::size_t sample_;
  mutable std::vector<model::Spline> observed_;  ///< By column, made when first read.
  logic::Signal signal_;
};

}  // namespace propsynth::smc
