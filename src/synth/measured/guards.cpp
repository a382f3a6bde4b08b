#include "guards.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "synth/fit/bands.hpp"

namespace propsynth::synth {
namespace {

/// A guard bounds the level in at most this many windows of time.
constexpr std::size_t most_windows = 10;
/// As its window grows, a band may widen by this factor, plus this share of the range.
constexpr double most_widening = 1.1;
constexpr double flat_enough = 0.03;
/// A band that is wider than this share of the overall one adds little to it, and is left out.
constexpr double widest_useful_share = 0.85;
/// A band is at most this many times as wide as any step of its window needs. A step that holds a spike or a front
/// would otherwise take in the plateaus beside it.
constexpr double loosest = 3;

struct Level {
  Interval window;
  Interval band;
};

/// Picks steps evenly in time and movement together, so that both a brief burst and a long plateau are looked at.
std::vector<std::size_t> representative_steps(const std::vector<Interval>& envelope) {
  constexpr double almost_one = 0.999;  // Rounding must not lose the last step.
  std::vector<double> travelled{0};
  for (std::size_t k = 1; k < envelope.size(); ++k)
    travelled.push_back(travelled.back() + std::abs(envelope[k].centre() - envelope[k - 1].centre()));
  const auto last = static_cast<double>(envelope.size() - 1);
  std::vector<std::size_t> steps;
  for (std::size_t k = 1; k < envelope.size(); ++k) {
    const double elapsed = static_cast<double>(k) / last;
    const double share = travelled.back() > 0 ? (elapsed + travelled[k] / travelled.back()) / 2 : elapsed;
    while (share * most_windows >= static_cast<double>(steps.size()) + almost_one) steps.push_back(k);
  }
  return steps;
}

Interval hull_between(const std::vector<Interval>& envelope, std::size_t first, std::size_t last) {
  Interval all;
  for (std::size_t k = first; k <= std::min(last, envelope.size() - 1); ++k) all.add(envelope[k]);
  return all;
}

std::vector<Level> find_levels(const Measures& measures, double slack) {
  const std::vector<Interval>& envelope = measures.envelope;
  const Interval overall = widen_levels(hull_between(envelope, 0, envelope.size()), *measures.profile, slack);
  std::vector<Level> levels;
  std::size_t first_unused = 0;
  for (const std::size_t step : representative_steps(envelope)) {
    if (step < first_unused) continue;
    Interval band = envelope[step];
    const double room = flat_enough * measures.profile->range;
    const double widest = most_widening * band.width() + room;
    const auto absorbs = [&](std::size_t k) {
      Interval wider = band;
      wider.add(envelope[k]);
      if (wider.width() > std::min(widest, loosest * (envelope[k].width() + room))) return false;
      band = wider;
      return true;
    };
    std::size_t first = step;
    std::size_t last = step;
    while (last + 1 < envelope.size() && absorbs(last + 1)) ++last;
    while (first > first_unused && absorbs(first - 1)) --first;
    // A window between two observations would say nothing.
    last = std::max(last, first + static_cast<std::size_t>(std::ceil(measures.profile->gap / measures.spacing)));
    if (last >= envelope.size()) break;
    first_unused = last + 1;
    // Slack in time lets the levels of earlier and later steps into the window.
    const auto shifted = [](std::size_t k, double factor) {
      return static_cast<std::size_t>(std::lround(static_cast<double>(k) * factor));
    };
    band = widen_levels(hull_between(envelope, shifted(first, 1 - slack), shifted(last, 1 + slack)), *measures.profile,
                        slack);
    if (band.width() > widest_useful_share * overall.width()) continue;
    levels.push_back(
        {{static_cast<double>(first) * measures.spacing, static_cast<double>(last) * measures.spacing}, band});
  }
  return levels;
}

Holes holes_of(const Measures& measures, const Options& options) {
  const std::string& species = measures.species;
  const model::Grid& grid = measures.grid;
  Holes holes(options.time_unit);
  const auto add_level = [&](const std::string& name, Interval levels) {
    holes.add_level(name, widen_levels(levels, *measures.profile, options.slack), measures.profile->never_negative());
  };
  const auto widen = [&](Interval times) {
    return widen_times(times, measures.spacing, *measures.profile, options.slack, grid);
  };

  holes.add_species("x", species);
  holes.add_time("horizon", grid.time);
  add_level("highest", measures.highest);
  add_level("lowest", measures.lowest);
  add_level("all", {measures.lowest.low, measures.highest.high});
  add_level("end", measures.envelope.back());
  if (measures.profile->starts_late) {
    add_level("start", measures.start);
  } else {
    holes.add_level("start", round_initial(loosened(measures.start, options.slack, measures.profile->range)), false);
  }
  if (const std::optional<Split>& split = measures.split) {
    holes.add_window("apart", split->apart);
    add_level("lower", split->lower);
    add_level("upper", split->upper);
    holes = holes.with_text("lower.share", fmt::format("{:.0f}%", 100 * split->lower_share))
                .with_text("upper.share", fmt::format("{:.0f}%", 100 * split->upper_share));
  }
  if (measures.onset) {
    holes.add_condition("moved", species, measures.onset->threshold);
    holes.add_window("onset", widen(measures.onset->span));
  }
  if (measures.recovery) {
    const Interval recovery = widen(measures.recovery->span);
    holes.add_condition("away", species, measures.recovery->threshold);
    holes.add_window("recovery", recovery);
    if (recovery.high < grid.time) holes.add_window("recovered", {recovery.high + grid.spacing(), grid.time});
  }
  if (const std::optional<Cycles>& cycles = measures.cycles) {
    const Interval period = widen(cycles->period);
    const Interval cycling{cycles->start, grid.time - period.high - 2 * measures.spacing};
    holes.add_rise("cycle", species, cycles->level, grid.spacing());
    if (period.low > 0) holes.add_window("period", period);
    if (cycling.width() >= period.high) holes.add_window("cycling", cycling);
    holes.add_window("late", {std::min(cycles->late.low, grid.time - period.high), grid.time});
    add_level("crest", cycles->crest);
    add_level("valley", cycles->valley);
  }
  return holes;
}

std::optional<Proposal> fill(const Template& from, const Holes& holes, const Measures& measures) {
  std::optional<logic::Formula> formula = holes.formula(from.formula);
  const std::optional<std::string> words = holes.words(from.description);
  if (!formula || !words) return std::nullopt;
  return make_proposal(from, {measures.species}, std::move(*formula), measures.grid, *words);
}

std::optional<Proposal> fill_each(const Template& from, Holes holes, const Measures& measures, double slack) {
  std::vector<logic::Formula> formulas;
  std::vector<std::string> phrases;
  for (const Level& level : find_levels(measures, slack)) {
    holes.add_window("window", level.window);
    holes.add_level("level", level.band, measures.profile->never_negative());
    std::optional<logic::Formula> formula = holes.formula(from.formula);
    const std::optional<std::string> phrase = holes.words(from.each);
    if (!formula || !phrase) return std::nullopt;
    formulas.push_back(std::move(*formula));
    phrases.push_back(*phrase);
  }
  const auto words = holes.with_text("each", fmt::to_string(fmt::join(phrases, ", "))).words(from.description);
  if (formulas.empty() || !words) return std::nullopt;
  return make_proposal(from, {measures.species}, logic::conjunction(std::move(formulas)), measures.grid, *words);
}

}  // namespace

std::optional<Proposal> propose_shape(const Template& from, const Measures& measures, const Options& options) {
  std::optional<Proposal> proposal = fill(from, holes_of(measures, options), measures);
  if (!proposal || !measures.grid.covers(logic::reach(proposal->formula))) return std::nullopt;
  if (measures.split && from.formula.find("{apart}") != std::string::npos) {
    constexpr double share_scale = 1000;  // Shares are written to three decimals.
    for (const double share : {measures.split->lower_share, measures.split->upper_share})
      proposal->property.shares.push_back(std::round(share * share_scale) / share_scale);
    proposal->property.share_samples = measures.split->samples;
  }
  return proposal;
}

std::vector<Proposal> propose_guards(const Measures& measures, const Options& options) {
  const Holes holes = holes_of(measures, options);
  std::vector<Proposal> proposals;
  for (const Template& next : options.templates) {
    if (next.kind != "guard" || !next.measurements.empty() ||
        !(options.forced || next.when.are_met_by(*measures.profile)))
      continue;
    std::optional<Proposal> proposal =
        next.each.empty() ? fill(next, holes, measures) : fill_each(next, holes, measures, options.slack);
    if (proposal && measures.grid.covers(logic::reach(proposal->formula))) proposals.push_back(std::move(*proposal));
  }
  return proposals;
}

Holes all_guard_holes(bool with_window) {
  Holes holes;
  holes.add_species("x", "{x}");
  holes.add_open_time("horizon");
  for (const char* name : {"highest", "lowest", "crest", "valley", "start", "end", "all", "lower", "upper"})
    holes.add_level(name, {0, 1}, false);
  for (const char* name : {"onset", "recovery", "recovered", "period", "cycling", "late", "apart"})
    holes.add_window(name, {0, 1});
  for (const char* name : {"moved", "away", "cycle"}) holes.add_condition(name, "{x}", {});
  if (with_window) {
    holes.add_window("window", {0, 1});
    holes.add_level("level", {0, 1}, false);
  }
  return holes.with_text("lower.share", "").with_text("upper.share", "");
}

}  // namespace propsynth::synth
