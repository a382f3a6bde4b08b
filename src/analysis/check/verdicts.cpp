#include "verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>

#include "close_calls.hpp"
#include "explain.hpp"
#include "propsynth/features/curve.hpp"
#include "propsynth/logic/print.hpp"

namespace propsynth::analysis {
namespace {

/// Keeps what a result needs of one claim's samples, which arrive in any order.
class CounterexampleCollector {
 public:
  /// `nth` counts from the first sample of the test.
  void see(const smc::Claim& claim, std::uint64_t nth, bool satisfied, const logic::Signal* signal,
           std::string_view failure, std::string_view time_unit, bool is_recorded) {
    const bool is_known = failure.empty() && signal != nullptr;
    if (nth < margins_.size()) {
      margins_[nth] = is_known ? logic::margin(claim.formula, *signal) : satisfied ? HUGE_VAL : -HUGE_VAL;
      is_close_[nth] = is_known && !claim.is_fitted && is_close_call(claim.formula, *signal, margins_[nth]);
      for (const logic::Term& term : claim.is_fitted ? std::vector<logic::Term>() : measurements(claim.formula))
        measured_[nth].emplace_back(print(term), is_known ? value(term, *signal) : NAN);
    }
    if (satisfied) return;
    const std::lock_guard lock(mutex_);
    if (first_failure_ && *first_failure_ < nth) return;
    first_failure_ = nth;
    has_failed_sample_ = !failure.empty() && !is_recorded;
    explanation_ = is_known          ? explain(claim.formula, *signal, time_unit)
                   : failure.empty() ? Explanation{"the sample has too many jumps to be looked into"}
                   : is_recorded     ? Explanation{"the trace ends without values before the formula's windows do"}
                                     : Explanation{fmt::format("the sample fails to integrate: {}", failure)};
  }

  /// One close sample is chance, and sways no verdict. Most are close only if the model itself puts them there.
  [[nodiscard]] bool is_mostly_close(std::uint64_t samples) const {
    return 2 * static_cast<std::size_t>(std::ranges::count(is_close_, true)) >
           std::min<std::size_t>(is_close_.size(), samples);
  }

  void complete(Result& result, std::uint64_t first_sample) {
    const std::span seen = std::span(margins_).first(std::min<std::size_t>(margins_.size(), result.evidence.samples));
    std::ranges::sort(seen);
    if (!seen.empty() && std::isfinite(seen[seen.size() / 2])) result.margin = seen[seen.size() / 2];
    for (std::size_t i = 0; i < measured_[0].size(); ++i) {
      std::vector<double> values;
      for (const auto& sample : std::span(measured_).first(seen.size())) {
        if (i < sample.size() && !std::isnan(sample[i].second)) values.push_back(sample[i].second);
      }
      result.measurements.emplace_back(measured_[0][i].first,
                                       2 * values.size() > seen.size() ? features::median(values) : NAN);
    }
    if (result.holds() || result.evidence.satisfied == result.evidence.samples) return;
    result.counterexample = first_sample + first_failure_.value_or(0);
    result.message = explanation_.text;
    result.moment = explanation_.moment;
    result.has_failed_sample = has_failed_sample_;
  }

 private:
  std::array<double, smc::first_witnessed> margins_{};
  std::array<bool, smc::first_witnessed> is_close_{};
  std::array<decltype(Result::measurements), smc::first_witnessed> measured_;
  std::mutex mutex_;
  std::optional<std::uint64_t> first_failure_;
  Explanation explanation_;
  bool has_failed_sample_ = false;
};

/// Some claims, tested on one ensemble.
class TestRun {
 public:
  TestRun(const sim::Engine& engine, const sim::Arms& arms, std::span<const smc::Claim> claims, std::uint64_t first,
          std::string_view time_unit, sim::Accuracy accuracy)
      : engine_(engine),
        claims_(claims),
        first_(first),
        recorded_(engine.traits().recorded.transform([](const auto& recorded) { return recorded.samples; })),
        collectors_(claims.size()) {
    const auto witness = [&](std::size_t claim, std::uint64_t sample, bool satisfied, const logic::Signal* signal,
                             std::string_view failure) {
      collectors_[claim].see(claims[claim], sample - first, satisfied, signal, failure, time_unit,
                             recorded_.has_value());
    };
    findings_ = smc::test_claims(engine, sim::Purpose::check, first, claims, witness, accuracy, arms);
  }

  [[nodiscard]] const smc::SampleCounts& counts() const { return findings_.counts; }
  [[nodiscard]] bool is_close_call(std::size_t claim) const {
    return collectors_[claim].is_mostly_close(findings_.evidence[claim].samples);
  }

  void complete(std::size_t claim, Result& result) {
    smc::Evidence& evidence = result.evidence = findings_.evidence[claim];
    // A single run is no sample of a population: it satisfies a formula or it does not.
    if (recorded_ == 1) evidence.verdict = evidence.satisfied == 1 ? smc::Verdict::holds : smc::Verdict::violated;
    const auto [known, is_new] = estimates_.try_emplace({evidence.samples, evidence.satisfied});
    if (is_new) known->second = smc::estimate(claims_[claim].test, evidence.samples, evidence.satisfied);
    result.estimate = known->second;
    collectors_[claim].complete(result, first_);
    if (const auto sample = result.counterexample) result.origin = engine_.origin(*sample);
  }

 private:
  const sim::Engine& engine_;
  std::span<const smc::Claim> claims_;
  std::uint64_t first_;
  std::optional<std::uint64_t> recorded_;
  std::vector<CounterexampleCollector> collectors_;
  smc::TestResults findings_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, smc::Estimate> estimates_;  ///< Most counts are the same.
};

}  // namespace

smc::SampleCounts reach_verdicts(const sim::Engine& engine, const sim::Arms& arms, std::span<const smc::Claim> claims,
                                 std::span<Result* const> results, std::uint64_t first, std::string_view time_unit) {
  const bool integrates = engine.traits().kind == sim::EngineTraits::Kind::ode;
  TestRun usual(engine, arms, claims, first, time_unit, sim::Accuracy::usual);
  std::vector<smc::Claim> close_calls;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    if (integrates && usual.is_close_call(i)) close_calls.push_back(claims[i]);
  }
  TestRun strict(engine, arms, close_calls, first, time_unit, sim::Accuracy::strict);
  // Rounding noise can keep samples from finishing at that accuracy, and the usual verdict is then the best there is.
  const bool is_better = !close_calls.empty() && strict.counts().failed <= usual.counts().failed;
  for (std::size_t i = 0, next = 0; i < claims.size(); ++i) {
    if (is_better && usual.is_close_call(i)) {
      strict.complete(next++, *results[i]);
    } else {
      usual.complete(i, *results[i]);
    }
  }
  return usual.counts();
}

}  // namespace propsynth::analysis
