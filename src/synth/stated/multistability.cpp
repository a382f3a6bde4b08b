#include "propsynth/synth/multistability.hpp"

#include <fmt/format.h>

#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/logic/resolve.hpp"
#include "synth/budget.hpp"
#include "synth/proposal.hpp"

namespace propsynth::synth {

std::optional<properties::Property> certify_multistability(const sim::Arm& nominal, const sim::Arm& other,
                                                           const std::string& species, double time,
                                                           const Options& options) {
  const std::string text =
      fmt::format("abs(final({0}) - final({0})@{1}) > 0.05*(abs(final({0})) + abs(final({0})@{1}))",
                  logic::print(logic::quantity(species)), sim::nominal_name);
  auto [property, formula, grid] =
      make_proposal({.id = std::string(multistable_id), .kind = "qualitative"}, {species}, logic::parse(text), {time},
                    species + " stays in a second stable state");
  resolve(formula, {options.grid.start, time}, other.condition);
  const smc::Settings claimed{options.probability, options.threshold};
  const smc::Claim claim{formula,
                         {time, options.grid.points},
                         make_budget(claimed, other.engine->traits(), 0, 0).guard_certification,
                         true};
  const smc::Evidence evidence =
      smc::test_claims(*other.engine, sim::Purpose::certify, 0, {&claim, 1}, {}, sim::Accuracy::usual, {nominal})
          .evidence[0];
  if (evidence.verdict != smc::Verdict::holds) return std::nullopt;
  property.id += '@' + other.condition;
  property.condition = other.condition;
  property.time = time;
  property.evidence = smc::weigh(claimed, evidence.samples, evidence.satisfied);
  return property;
}

}  // namespace propsynth::synth
