// Tests and estimates of P >= r on a stream of outcomes. docs/statistics.md describes each.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "propsynth/properties/evidence.hpp"

namespace propsynth::smc {

using properties::Evidence;
using properties::Verdict;

enum class Method : std::uint8_t { bayes, sprt, fixed, cost, interval, chernoff };
inline constexpr std::array<std::string_view, 6> method_names{"bayes", "sprt", "fixed", "cost", "interval", "chernoff"};

/// A beta distribution.
struct Prior {
  double a = 1;
  double b = 1;
};

struct Settings {
  double probability = 0.9;  ///< The claim is P >= this. Strictly between 0 and 1.
  double threshold = 100;    ///< Over 1.
  Prior prior;
  std::uint64_t most_samples = 10'000;         ///< The Bayes-factor test gives up here, undecided.
  std::optional<std::uint64_t> fixed_samples;  ///< Decide once, on exactly this many.
  std::uint64_t least_samples = 64;            ///< For a verdict of the Bayes-factor test.
  Method method = Method::bayes;
  double alpha = 0.01;                 ///< The chance of rejecting a true claim.
  double beta = 0.01;                  ///< The chance of accepting a false one.
  std::optional<double> indifference;  ///< How close to r the truth may be for either verdict to do.
  double width = 0.02;                 ///< Of an estimate's interval.
  double confidence = 0.95;
  double cost_ratio = 1e4;  ///< The cost of a wrong verdict, in samples.

  [[nodiscard]] std::uint64_t sample_limit() const;
};

/// What the samples say of the true probability.
struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 1;
};

/// With a credible interval, or for `Method::chernoff` a confidence interval.
Estimate estimate(const Settings& settings, std::uint64_t samples, std::uint64_t satisfied);

/// Takes outcomes one at a time.
class Test {
 public:
  explicit Test(const Settings& settings) : settings_(settings), limit_(settings.sample_limit()) {}
  virtual ~Test() = default;

  /// Ignored once the test is done.
  void add(bool satisfied) {
    if (done_) return;
    ++(satisfied ? successes_ : failures_);
    done_ = samples() >= limit_ || (!settings_.fixed_samples && is_enough());
  }
  [[nodiscard]] bool done() const { return done_; }
  /// By default, with the verdict of the Bayes factor.
  [[nodiscard]] virtual Evidence evidence() const;

 protected:
  [[nodiscard]] std::uint64_t samples() const { return successes_ + failures_; }

  Settings settings_;
  std::uint64_t successes_ = 0;
  std::uint64_t failures_ = 0;

 private:
  virtual bool is_enough() { return false; }

  std::uint64_t limit_;
  bool done_ = false;
};

/// Throws InputError for an indifference region that reaches 0 or 1.
std::unique_ptr<Test> make_test(const Settings& settings);

}  // namespace propsynth::smc
