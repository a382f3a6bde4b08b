#pragma once

#include <numbers>

#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/resolve.hpp"
#include "propsynth/synth/synthesize.hpp"
#include "support/closed_form_population.hpp"
#include "support/only_arm.hpp"

namespace propsynth::synth {

using support::ClosedFormPopulation;

inline constexpr double pi = std::numbers::pi;

/// On a horizon of 40.
inline const std::map<std::string, ClosedFormPopulation::Form> shapes{
    {"steady", [](double t, double a, double b) { return 7 * a + (b - 1) * -std::expm1(-t); }},
    {"sustained", [](double t, double a, double b) { return 100 * a * -std::expm1(-b * t / 4); }},
    {"ramp", [](double t, double a, double b) { return 3 * a + b * t; }},
    {"transient", [](double t, double a, double b) { return a * t * std::exp(-b * t / 12); }},
    {"transient-settled",
     [](double t, double a, double b) { return a * (0.2 * -std::expm1(-t) + t * std::exp(-b * t / 3)); }},
    {"oscillating", [](double t, double a, double b) { return a * (2 + std::sin(2 * pi * b * t / 11)); }},
    {"damped", [](double t, double a, double b) { return a * (1 - std::exp(-t / 7) * std::cos(2 * pi * b * t / 9)); }}};

inline Synthesis synthesize(const sim::Engine& engine, const Options& options) {
  return synthesize(only_arm(engine), options);
}

inline RankShapes says(std::vector<std::string> order) {
  return [order = std::move(order)](auto curves) {
    std::vector<classify::Vote> votes;
    for (const std::string& shape : order) votes.push_back({.shape = shape});
    votes[0].votes = static_cast<int>(curves.size());
    return votes;
  };
}

inline Options options_for(std::vector<std::string> species, std::vector<std::string> ranking,
                           const std::vector<std::string>& kinds = {"shape"}) {
  return {.species = std::move(species),
          .grid = {.time = 40},
          .templates = choose_templates(
              read_templates(std::vector<std::filesystem::path>{PROPSYNTH_SOURCE_DIR "/templates"}), kinds, ""),
          .rank = says(std::move(ranking))};
}

/// On samples that synthesis never saw.
inline double probability(const std::string& formula, const ClosedFormPopulation::Form& form,
                          const model::Horizon& horizon) {
  smc::Claim claim{logic::parse(formula), horizon, {.fixed_samples = 300}};
  resolve(claim.formula, {0, horizon.time});
  const smc::TestResults findings =
      smc::test_claims(ClosedFormPopulation({{"x", form}}), sim::Purpose::check, 0, {&claim, 1});
  return static_cast<double>(findings.evidence[0].satisfied) / 300;
}

}  // namespace propsynth::synth
