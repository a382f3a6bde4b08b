#include "ranges.hpp"

#include "propsynth/error.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/smc/evaluate.hpp"
#include "synth/fit/bands.hpp"

namespace propsynth::synth {
namespace {

logic::Formula is_positive(const std::string& species, std::string_view measurement) {
  return smc::Measurement{logic::parse_term(species_holes(species).code(measurement).value())}.as_claim().formula;
}

/// With room for fresh samples, for the solver's error and for `slack`.
Interval stated_range(Interval seen, double slack) {
  constexpr double fresh_share = 0.1;
  const double room = fresh_share * seen.width();
  return round_with_margin(loosened({seen.low - room, seen.high + room}, slack, 0), seen.magnitude());
}

}  // namespace

void require_measurement(std::string_view text) {
  species_holes("{x}").require(std::string(text) + " > 0", true);
  if (!is_constant(is_positive("x", text).terms[0])) throw InputError("expected a measurement, such as auc({x})");
}

std::vector<Proposal> propose_ranges(const sim::Engine& engine, std::span<const Settled> all, std::size_t samples,
                                     const Options& options) {
  std::vector<std::pair<const Settled*, const Template*>> wanted;
  smc::Query query;
  for (const Settled& species : all) {
    for (const Template& from : options.templates) {
      if (from.measurements.empty() || !species.suits(from, options)) continue;
      wanted.emplace_back(&species, &from);
      for (const auto& [name, text] : from.measurements) {
        const smc::Claim claim =
            claim_of(is_positive(species.species, text), species.grid.time, options, engine.traits());
        query.measurements.push_back({claim.formula.terms[0], claim.horizon, false});
      }
    }
  }
  if (wanted.empty()) return {};
  const smc::Evaluations found = smc::Evaluator(engine, std::move(query)).evaluate({sim::Purpose::fit, 0, samples});
  std::vector<Proposal> proposals;
  std::size_t next = 0;
  for (const auto& [species, from] : wanted) {
    Holes holes = species_holes(species->species);
    for (const auto& [name, text] : from->measurements) {
      Interval seen;
      for (std::size_t sample = 0; sample < samples; ++sample) {
        if (const double value = found.measurements[sample][next]; std::isfinite(value)) seen.add(value);
      }
      if (seen.width() >= 0) holes.add_level(name, stated_range(seen, options.slack), false);
      ++next;
    }
    std::optional<logic::Formula> formula = holes.formula(from->formula);
    const std::optional<std::string> words = holes.words(from->description);
    if (formula && words)
      proposals.push_back(make_proposal(*from, {species->species}, std::move(*formula), species->grid, *words));
  }
  return proposals;
}

}  // namespace propsynth::synth
