#include "measures.hpp"

#include <bit>
#include <cmath>

#include "synth/features.hpp"
#include "synth/fit/bands.hpp"

namespace propsynth::synth {
namespace {

/// Fresh samples lie further out than the pool's by about this share of its spread.
constexpr double fresh_samples = 0.05;
/// The threshold of an onset or recovery, or of cycles, needs a gap of this share of the range for samples to cross.
constexpr double least_passage_gap = 0.2;
constexpr double least_cycle_gap = 0.05;
/// A period needs two peaks and two troughs.
constexpr std::size_t least_oscillation_turns = 4;
/// A population is still splitting if it has a gap but for this many times the samples that are forgiven.
constexpr std::size_t splitting_tolerance = 6;

Interval hull_of(const Pool& pool, Landmark landmark) {
  Interval all;
  for (std::size_t sample = 0; sample < pool.samples(); ++sample) {
    if (pool.complete(sample)) all.add(pool.landmarks(sample)[landmark].values);
  }
  return all;
}

/// A round level near the middle of a gap, if the gap is over this share of the range.
std::optional<double> level_between(double low, double high, double share, const Pool& pool) {
  if (!(high - low > share * pool.profile().range)) return std::nullopt;
  // The level starts a little above the middle, since it is rounded down by up to a tenth of the gap.
  constexpr double position = 0.55;
  constexpr double gap_parts = 10;
  return round_down(low + position * (high - low), (high - low) / gap_parts);
}

template <typename Visit>
void for_each_sample(Word samples, std::size_t block, const Visit& visit) {
  for (; samples != 0; samples &= samples - 1) visit(block * block_size + std::countr_zero(samples));
}

std::vector<Word> beyond(const Pool& pool, std::size_t block, Threshold threshold) {
  std::vector<Word> words(pool.grid().points);
  pool.within(block, threshold.above ? Interval{threshold.level, HUGE_VAL} : Interval{-HUGE_VAL, threshold.level},
              words);
  return words;
}

std::optional<Passage> passage(const Pool& pool, Threshold threshold, bool first, std::size_t forgiven) {
  Passage result{.threshold = threshold, .times = std::vector<float>(pool.samples(), NAN)};
  std::size_t missing = 0;
  for (std::size_t block = 0; block < pool.blocks(); ++block) {
    const std::vector<Word> words = beyond(pool, block, threshold);
    Word waiting = pool.complete_in(block);
    for (std::size_t n = 0; n < words.size() && waiting != 0; ++n) {
      const std::size_t step = first ? n : words.size() - 1 - n;
      if ((words[step] & waiting) == 0) continue;
      const double time = pool.grid().at(step);
      result.span.add(time);
      for_each_sample(words[step] & waiting, block,
                      [&](std::size_t sample) { result.times[sample] = static_cast<float>(time); });
      waiting &= ~words[step];
    }
    missing += std::popcount(waiting);
  }
  return missing <= forgiven ? std::optional(std::move(result)) : std::nullopt;
}

void measure_passages(const Pool& pool, Measures& measures) {
  const Profile& profile = pool.profile();
  const Interval start = measures.start;
  const Interval end = measures.envelope.back();
  const bool rises = measures.highest.low - start.high >= start.low - measures.lowest.high;
  const auto half_way = [&](Interval from, double share, bool first) -> std::optional<Passage> {
    const std::optional<double> level = rises ? level_between(from.high, measures.highest.low, share, pool)
                                              : level_between(measures.lowest.high, from.low, share, pool);
    return level ? passage(pool, {*level, rises}, first, measures.forgiven) : std::nullopt;
  };
  measures.onset = half_way(start, least_passage_gap, true);
  if (profile.turns == 0 || profile.large_turns > 1) return;
  measures.recovery = half_way(end, least_passage_gap, false);
  if (!rises || !measures.onset || !measures.recovery) return;
  measures.peak = passage(pool, {widen_levels(measures.highest, profile, 0).low, true}, true, measures.forgiven);
  for (std::size_t sample = 0; sample < pool.samples(); ++sample)
    measures.peak_times.push_back(static_cast<float>(pool.grid().at(pool.landmarks(sample)[Landmark::highest].step)));
}

/// The hulls of one sample from a step on, without its overshoots and with them.
std::pair<Interval, Interval> hulls_from(const Pool& pool, std::size_t sample, std::size_t first) {
  Interval seen;
  for (std::size_t step = first; step < pool.grid().points; ++step) seen.add(pool.value(sample, step));
  Interval whole = seen;
  for (const auto& [step, value, held] : pool.overshoots(sample)) {
    if (step >= first) whole.add(value);
  }
  return {seen, whole};
}

/// The highest and the lowest values of the samples from one step on.
std::pair<Interval, Interval> extremes_from(const Pool& pool, std::size_t first) {
  Interval highest;
  Interval lowest;
  for (std::size_t sample = 0; sample < pool.samples(); ++sample) {
    if (!pool.complete(sample)) continue;
    const auto [seen, whole] = hulls_from(pool, sample, first);
    highest.add({seen.high, whole.high});
    lowest.add({whole.low, seen.low});
  }
  return {highest, lowest};
}

std::optional<Cycles> measure_cycles(const Pool& pool, std::size_t forgiven) {
  constexpr std::size_t transient_parts = 8;  // The first of this many parts of the horizon is left out as a transient.
  constexpr double most_period_ratio = 1.5;   // Cycles are irregular if their periods differ by more than this factor.
  constexpr double late_periods = 1.1;  // The last window is a little over a period, so that it holds a full cycle.
  const model::Grid& grid = pool.grid();
  const auto [highest, lowest] = extremes_from(pool, grid.points / 2);
  const std::optional<double> level = level_between(lowest.high, highest.low, least_cycle_gap, pool);
  if (!level) return std::nullopt;

  const std::size_t first = grid.points / transient_parts;
  Cycles cycles{.level = *level, .rises = std::vector<std::vector<float>>(pool.samples()), .start = grid.at(first)};
  for (std::size_t block = 0; block < pool.blocks(); ++block) {
    const std::vector<Word> words = beyond(pool, block, {*level, true});
    for (std::size_t step = first; step + 1 < words.size(); ++step) {
      for_each_sample(~words[step] & words[step + 1] & pool.complete_in(block), block,
                      [&](std::size_t sample) { cycles.rises[sample].push_back(static_cast<float>(grid.at(step))); });
    }
  }
  std::size_t irregular = 0;
  for (const std::vector<float>& rises : cycles.rises) {
    for (std::size_t i = 1; i < rises.size(); ++i) cycles.period.add(rises[i] - rises[i - 1]);
    irregular += rises.size() < 2 ? 1 : 0;
  }
  if (irregular > forgiven || cycles.period.high > most_period_ratio * cycles.period.low + grid.spacing())
    return std::nullopt;

  const auto steps = static_cast<std::size_t>(std::ceil(late_periods * cycles.period.high / grid.spacing())) + 1;
  const std::size_t late = grid.points - 1 - std::min(steps, grid.points - 1);
  cycles.late = {grid.at(late), grid.time};
  std::tie(cycles.crest, cycles.valley) = extremes_from(pool, late);
  return cycles;
}

/// The widest gap in the final levels that has only a few samples in it, and more than a few on each side.
Interval widest_gap(const Pool& pool, std::size_t few) {
  std::vector<double> ends;
  for (std::size_t sample = 0; sample < pool.samples(); ++sample) {
    if (pool.complete(sample)) ends.push_back(pool.landmarks(sample)[Landmark::end].value);
  }
  std::ranges::sort(ends);
  Interval widest{0, 0};
  for (std::size_t i = 2 * few; i + 3 * few + 1 < ends.size(); ++i) {
    if (ends[i + few + 1] - ends[i] > widest.width()) widest = {ends[i], ends[i + few + 1]};
  }
  return widest;
}

/// Finds a gap that is wide enough to make two outcomes of the final levels.
std::optional<Interval> dividing_gap(const Pool& pool, Interval ends, std::size_t few) {
  // The gap must be a large part both of the spread of the final levels and of the species' scale.
  constexpr double least_share_of_spread = 0.4;
  constexpr double least_share_of_scale = 0.2;
  const double least_gap = std::max(least_share_of_spread * ends.width(),
                                    least_share_of_scale * std::max(pool.profile().range, ends.magnitude()));
  if (ends.width() <= least_gap) return std::nullopt;
  const Interval gap = widest_gap(pool, few);
  return gap.width() > least_gap ? std::optional(gap) : std::nullopt;
}

std::optional<Split> measure_split(const Pool& pool, Interval gap, std::size_t forgiven, std::size_t distinct) {
  // A sample has an outcome if it stays within a quarter of the gap of that side for the last tenth of the horizon.
  constexpr std::size_t start_tenths = 9;
  constexpr double gap_parts = 4;
  const std::size_t first = (pool.grid().points - 1) * start_tenths / 10;
  Split split{.apart = {pool.grid().at(first), pool.grid().time}, .samples = distinct};
  std::size_t strays = 0;
  for (std::size_t sample = 0; sample < distinct; ++sample) {
    const Interval seen = hulls_from(pool, sample, first).second;
    const bool is_low = seen.high < gap.low + gap.width() / gap_parts;
    if (pool.complete(sample) && (is_low || seen.low > gap.high - gap.width() / gap_parts)) {
      (is_low ? split.lower : split.upper).add(seen);
      (is_low ? split.lower_share : split.upper_share) += 1 / static_cast<double>(distinct);
    } else {
      ++strays;
    }
  }
  return strays <= 2 * forgiven && split.lower_share > 0 && split.upper_share > 0 ? std::optional(split) : std::nullopt;
}

}  // namespace

Measures measure(const std::string& species, const model::Grid& grid, const Pool& pool, const Budget& budget) {
  Measures measures{.species = species,
                    .grid = grid,
                    .spacing = pool.grid().spacing(),
                    .profile = &pool.profile(),
                    .forgiven = budget.forgiven / 2,
                    .envelope = pool.envelope(),
                    .start = hull_of(pool, Landmark::start),
                    .highest = hull_of(pool, Landmark::highest),
                    .lowest = hull_of(pool, Landmark::lowest)};
  const std::optional<Interval> gap = dividing_gap(pool, measures.envelope.back(), measures.forgiven);
  if (gap) measures.split = measure_split(pool, *gap, measures.forgiven, budget.distinct);
  measures.is_splitting =
      !measures.split && (gap || dividing_gap(pool, measures.envelope.back(), splitting_tolerance * measures.forgiven));
  for (std::size_t sample = 0; sample < pool.samples(); ++sample) {
    const Landmarks& landmarks = pool.landmarks(sample);
    const Interval levels{landmarks[Landmark::lowest].values.low, landmarks[Landmark::highest].values.high};
    measures.severalfold += moves_severalfold(levels, pool.profile().size) ? 1 : 0;
  }
  if (!pool.profile().moves) return measures;
  measure_passages(pool, measures);
  if (pool.profile().turns >= least_oscillation_turns) measures.cycles = measure_cycles(pool, measures.forgiven);
  return measures;
}

Interval widen_times(Interval times, double spacing, const Profile& profile, double slack, const model::Grid& grid) {
  constexpr double time_margin = 0.01;  // A window keeps this share of its time as room even if all samples agree.
  const auto room = [&](double time) {
    return spacing + profile.gap + (fresh_samples + profile.scarcity) * times.width() + (time_margin + slack) * time;
  };
  const auto point = [&](double time) {
    return grid.at(static_cast<std::size_t>(
        std::clamp(std::round(time / grid.spacing()), 0.0, static_cast<double>(grid.points - 1))));
  };
  return {point(times.low - room(times.low)), point(times.high + room(times.high))};
}

Interval widen_levels(Interval levels, const Profile& profile, double slack) {
  // A level far above its own movement has a solver's error in proportion to its size.
  constexpr double least_range = 0.2;
  const double range = std::max(profile.range, least_range * levels.magnitude());
  return stated_band(levels, profile, slack, range, fresh_samples * levels.width());
}

}  // namespace propsynth::synth
