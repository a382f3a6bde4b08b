#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "propsynth/logic/signal.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/bayes_test.hpp"

namespace propsynth::smc {

/// That a formula holds with the test's probability or more.
struct Claim {
  logic::Formula formula;
  model::Horizon horizon;
  Settings test;
  /// Its levels were fitted, with margins far above the error of integration, so they ask for no more accuracy.
  bool is_fitted = false;
  /// The usual error of integration could decide it, so its samples get all the accuracy that there is.
  bool is_close_call = false;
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
  /// Why it does not get as far as a formula looks, or nothing if it does.
  [[nodiscard]] std::string_view failure(const logic::Formula& formula) const;
  /// A sample that fails too soon satisfies nothing.
  [[nodiscard]] bool satisfies(const logic::Formula& formula) const {
    return failure(formula).empty() && holds(formula, signal_);
  }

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
