#pragma once

#include "propsynth/sim/experiment.hpp"
#include "runs.hpp"

namespace propsynth::sim {

struct Moments {
  double mean = 0;
  double variance = 0;
};

inline Moments poisson(double mean) { return {mean, mean}; }
inline Moments binomial(double trials, double chance) { return {trials * chance, trials * chance * (1 - chance)}; }

inline model::Model read_text(const std::string& text, const std::string& name = "model.xml") {
  return io::read_model(support::Folder().write(name, text));
}

inline std::shared_ptr<const Engine> jump_engine(const model::Model& model, Protocol setup = {}) {
  setup.vary = 0;
  setup.stochastic = true;
  return set_up(model, setup, {}).front().engine;
}

/// The mean must be within four standard errors, and the variance within about as many.
inline void expect_moments(const model::Model& model, const std::string& column, double time, Moments expected,
                           const Protocol& setup = {}) {
  constexpr std::uint64_t count = 4000;
  const std::vector<double> values =
      collect(*jump_engine(model, setup), {.count = count, .views = {{{time}, {column}}}}).values;
  Moments seen;
  for (const double value : values) seen.mean += value / count;
  for (const double value : values) seen.variance += (value - seen.mean) * (value - seen.mean) / (count - 1);
  EXPECT_NEAR(seen.mean, expected.mean, 4 * std::sqrt(expected.variance / count) + 1e-9) << column;
  EXPECT_NEAR(seen.variance, expected.variance, 0.12 * expected.variance + 1e-9) << column;
}

}  // namespace propsynth::sim
