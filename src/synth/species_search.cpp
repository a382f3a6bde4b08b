#include "species_search.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "features.hpp"
#include "propsynth/features/horizon.hpp"
#include "propsynth/features/summarize.hpp"
#include "synth/fit/fit.hpp"
#include "synth/measured/guards.hpp"
#include "synth/templates/wording.hpp"

namespace propsynth::synth {
namespace {

/// The classifier votes on this many of the pilot's curves.
constexpr std::size_t classified_curves = 20;
/// If curves pass their grid values by no more than this share of the range, wider bands make up for it.
constexpr double slight_excess = 0.02;
/// One pilot sample in this many may fail. So few cannot tell whether a rare failure is too common, but the pool will.
constexpr std::size_t pilot_samples_per_failure = 16;
/// Noisy curves with this many turns may oscillate, so they are not averaged.
constexpr std::size_t least_oscillation_turns = 3;
/// A template is given up after it has failed certification this many times.
constexpr std::ptrdiff_t most_attempts = 2;
/// After each failed certification, the bands of a noisy species get this many times the room for noise.
constexpr double noise_growth = 1.5;

/// Each species and template has its own stream, so that no result depends on the order of the work.
Random random_for(std::uint64_t seed, const std::string& species, const std::string& template_id) {
  const std::string key = fmt::format("{} {} {}", seed, species, template_id);
  std::seed_seq sequence(key.begin(), key.end());
  return Random(sequence);
}

/// Fluctuations as slow as the response itself cannot be told from it in one curve. They cancel in the mean of a few,
/// though so would oscillations that drift apart.
std::vector<std::vector<double>> running_means(const std::vector<std::vector<double>>& curves) {
  constexpr std::size_t group = 16;
  std::vector means(curves.size(), std::vector<double>(curves[0].size()));
  for (std::size_t i = 0; i < curves.size(); ++i) {
    for (std::size_t n = 0; n < group; ++n)
      std::ranges::transform(means[i], curves[(i + n) % curves.size()], means[i].begin(),
                             [](double sum, double x) { return sum + x / group; });
  }
  return means;
}

/// Whether the grid misses over half of the range of a curve that is not nearly constant.
bool is_mostly_hidden(const Observed& sample) {
  constexpr double least_range = 0.01;  // A range under this share of the size is too small to matter.
  const Interval whole = sample.whole_hull();
  return whole.width() > std::max(2 * hull(sample.values).width(), least_range * whole.magnitude());
}

}  // namespace

SpeciesSearch::SpeciesSearch(const std::string& species, const features::HorizonChoice& choice, std::size_t arm,
                             Stage stage, const Options& options, const sim::EngineTraits& traits)
    : grid_(stage == Stage::main ? choice.grid : choice.second.value()),
      stage_(stage),
      dies_down_(choice.dies_down.empty() ? std::nullopt : std::optional(choice.dies_down[arm])),
      furthest_(choice.furthest),
      is_about_whole_curve_(!options.grid.points && !traits.may_be_noisy()),
      options_(&options),
      summary_{species, grid_} {
  probe_.column = species;
  start_again();
}

/// If too many samples fail, moves a chosen horizon to before they do, or else gives up.
bool SpeciesSearch::keeps_grid(std::span<const std::size_t> lengths, std::size_t most_failures,
                               const std::string& failure) {
  // The new horizon leaves room for fresh samples that fail sooner. It is a share of the time by which a quarter of
  // `most_failures` have failed, or of a tenth of a step if they fail in the first.
  constexpr double share_before_failure = 0.6;
  constexpr std::size_t failure_parts = 4;
  constexpr double step_parts = 10;
  std::vector<std::size_t> failed;
  std::ranges::copy_if(lengths, std::back_inserter(failed),
                       [&](std::size_t length) { return length < probe_.grid.points; });
  if (failed.size() <= most_failures) return true;
  std::ranges::sort(failed);
  const std::size_t length = failed[most_failures / failure_parts];
  skip_reason_ =
      fmt::format("it has no finite value in {} of {} samples, from time {:.3g} on{}{}", failed.size(), lengths.size(),
                  probe_.start + probe_.grid.at(failed[0]), failure.empty() ? "" : ": ", failure);
  failure_ = failure;
  const features::GridOptions& given = options_->grid;
  finished_ = length == 0 || given.time || (!given.may_shorten && given.least_times.contains(probe_.column));
  if (finished_) return false;
  grid_.time = features::round_time_down(
      share_before_failure * std::max(probe_.start + probe_.grid.at(length - 1), probe_.grid.spacing() / step_parts));
  furthest_ = grid_.time;
  start_again();
  return false;
}

void SpeciesSearch::start_again() {
  const double start = options_->grid.start;
  probe_ = features::probe_from(start, probe_.column, grid_);
  probe_.is_whole = is_about_whole_curve_;
  // Given observations stay where they are.
  if (options_->grid.points) probe_.grid.points -= std::lround(start / grid_.spacing());
  points_ = probe_.grid.points;
  measures_.reset();
  profile_.reset();
}

void SpeciesSearch::shorten_horizon(std::span<const std::size_t> lengths, const std::string& failure) {
  if (keeps_grid(lengths, 0, failure)) skip_reason_ = "too many samples fail to integrate: " + failure;
}

/// Moves the probe to the coarsest grid on which every pilot curve keeps its shape.
void SpeciesSearch::thin(std::vector<Observed>& pilot) {
  const std::size_t steps = points_ - 1;
  for (const std::size_t points : features::point_counts) {
    const std::size_t fewer = points - 1;
    const auto survives = [&](const Observed& sample) {
      return features::survives_thinning(sample.values, steps / fewer);
    };
    if (steps % fewer != 0 || !std::ranges::all_of(pilot, survives)) continue;
    for (Observed& sample : pilot) {
      sample.values = features::thinned(sample.values, steps / fewer);
      for (Overshoot& overshoot : sample.overshoots) overshoot.step /= steps / fewer;
    }
    probe_.grid.points = points;
    return;
  }
}

void SpeciesSearch::skip_undefined_start(std::vector<Observed>& pilot) {
  const std::size_t missing = points_without_value(pilot);
  if (missing == 0) return;
  drop_first(pilot, missing);
  points_ -= missing;
  probe_.start = tidy(probe_.start + probe_.grid.at(missing));
  probe_.grid = {tidy(grid_.time - probe_.start), points_};
}

void SpeciesSearch::learn_profile(std::vector<Observed> pilot, const std::string& failure,
                                  const sim::EngineTraits& traits) {
  skip_undefined_start(pilot);
  std::vector<std::size_t> lengths;
  lengths.reserve(pilot.size());
  for (const Observed& sample : pilot) lengths.push_back(features::finite_length(sample.values));
  if (!keeps_grid(lengths, pilot.size() / pilot_samples_per_failure, failure)) return;
  std::erase_if(pilot,
                [](const Observed& sample) { return features::finite_length(sample.values) < sample.values.size(); });
  thin(pilot);
  if (stage_ == Stage::main) summary_ = summarize({probe_.column, grid_, false, probe_.start}, pilot, traits);

  Interval excess{0, 0};
  for (const Observed& sample : pilot) excess.add(sample.excess());
  const bool hides_spikes = stage_ != Stage::late &&
                            2 * static_cast<std::size_t>(std::ranges::count_if(pilot, is_mostly_hidden)) > pilot.size();
  if (hides_spikes) std::ranges::for_each(pilot, &Observed::reveal);
  Profile& profile = profile_.emplace(features::make_profile(curves_of(pilot), traits));
  profile.dies_down = dies_down_;
  profile.has_hidden_spikes = hides_spikes;
  profile.starts_late = probe_.start > 0;
  // Whole curves cost far more, so the pool does without them where a little room in each band will do.
  probe_.is_whole = hides_spikes || excess.magnitude() > slight_excess * profile.range;
  if (!probe_.is_whole) profile.excess = excess;
  if (hides_spikes) profile.gap = probe_.grid.spacing();
  if (stage_ != Stage::main) return;

  unranked_.clear();
  for (Observed& sample : pilot) unranked_.push_back(std::move(sample.values));
  if (profile.noise > 0 && profile.turns < least_oscillation_turns) unranked_ = running_means(unranked_);
  unranked_.resize(std::min(unranked_.size(), classified_curves));
}

Proposal SpeciesSearch::in_model_time(Proposal proposal) const {
  properties::Property& property = proposal.property;
  if (stage_ != Stage::main) property.id += stage_ == Stage::early ? ".early" : ".late";
  proposal.grid = grid_;
  if (probe_.start == 0) return proposal;
  proposal = counted_from(probe_.start, std::move(proposal), grid_, options_->time_unit);
  if (probe_.start > options_->grid.start) proposal.property.description += ", since at first it has no value";
  return proposal;
}

std::vector<Proposal> SpeciesSearch::guards() const {
  std::vector<Proposal> proposals = propose_guards(measures_.value(), *options_);
  for (Proposal& proposal : proposals) proposal = in_model_time(std::move(proposal));
  return proposals;
}

void SpeciesSearch::rank_templates() {
  const std::vector<std::vector<double>> curves = std::exchange(unranked_, {});
  candidates_.clear();
  for (const Template& candidate : options_->templates) {
    if (candidate.is_shape() && (options_->forced || candidate.when.are_met_by(profile_.value())))
      candidates_.push_back(&candidate);
  }
  if (options_->forced || candidates_.empty()) return;
  const std::vector<classify::Vote> ranking = options_->rank(std::vector<Curve>(curves.begin(), curves.end()));
  votes_.clear();
  std::ranges::copy_if(ranking, std::back_inserter(votes_), [](const classify::Vote& vote) { return vote.votes > 0; });
  std::ranges::stable_sort(candidates_, {}, [&](const Template* candidate) {
    return std::ranges::find(ranking, candidate->shape, &classify::Vote::shape);
  });
}

/// Samples that start near the border between two outcomes take longest, so the horizon is doubled for them. If they
/// still have not arrived, as in endless growth, the first horizon shows more and is put back.
bool SpeciesSearch::adjust_horizon_for_split() {
  constexpr int most_extensions = 2;
  if (!measures_.value().is_splitting || !is_about_whole_curve_ || options_->grid.time) return false;
  const double longer = features::round_time_up(2 * grid_.time);
  if (extensions_ < most_extensions && longer <= furthest_ && profile_.value().large_turns <= 1) {
    if (extensions_++ == 0) unextended_time_ = grid_.time;
    grid_.time = longer;
  } else if (unextended_time_ < grid_.time) {
    furthest_ = grid_.time = unextended_time_;
  } else {
    return false;
  }
  start_again();
  return true;
}

/// A measured shape is read off the pool without fitting, and applies only if the pool has what its holes need.
std::optional<Proposal> SpeciesSearch::propose_measured() {
  for (const Template& candidate : options_->templates) {
    if (!candidate.is_shape() || !candidate.measured || std::ranges::contains(failed_templates_, &candidate)) continue;
    if (!options_->forced && !candidate.when.are_met_by(profile_.value())) continue;
    proposed_ = &candidate;
    if (std::optional<Proposal> proposal = propose_shape(candidate, measures_.value(), *options_))
      return in_model_time(std::move(*proposal));
  }
  return std::nullopt;
}

std::optional<Proposal> SpeciesSearch::propose(const Pool& pool, const Budget& budget, const std::string& failure) {
  if (!keeps_grid(pool.lengths(), budget.forgiven, failure)) return std::nullopt;
  if (!measures_) measures_ = measure(probe_.column, {probe_.grid.time, points_}, pool, budget);
  finished_ = stage_ != Stage::main;
  if (finished_ || adjust_horizon_for_split()) return std::nullopt;
  Profile& profile = profile_.value();
  profile.is_irregular |= !profile.moves && measures_.value().severalfold > budget.forgiven;
  if (!unranked_.empty()) rank_templates();
  if (std::optional<Proposal> proposal = propose_measured()) return proposal;

  // The best template is the first whose bands keep their order, or else the first that fits at all.
  std::optional<Fit> best;
  for (const Template* candidate : candidates_) {
    if (candidate->measured || std::ranges::count(failed_templates_, candidate) >= most_attempts) continue;
    std::optional<Fit> next = fit(*candidate, pool, {budget.forgiven, options_->slack, options_->annealing_chains},
                                  random_for(options_->seed, probe_.column, candidate->id));
    if (!next || (best && !next->ordered) || (next->is_empty && !options_->forced)) continue;
    best = std::move(next);
    proposed_ = candidate;
    if (best->ordered) break;
  }
  if (!best && profile.moves && !std::exchange(profile.is_irregular, true)) {
    if (std::optional<Proposal> proposal = propose_measured()) return proposal;
  }
  if (!best) {
    finished_ = true;
    if (!failed_templates_.empty()) return std::nullopt;
    std::vector<std::string_view> ids;
    for (const Template* candidate : candidates_) {
      if (!candidate->measured) ids.emplace_back(candidate->id);
    }
    skip_reason_ = ids.empty() ? "no template is meant for its shape"
                               : fmt::format("no bounds for {} hold on enough samples", fmt::join(ids, " or "));
    return std::nullopt;
  }

  const Subject subject{.species = probe_.column,
                        .grid = probe_.grid,
                        .time_unit = options_->time_unit,
                        .never_negative = pool.profile().never_negative()};
  Proposal proposal =
      make_proposal(*proposed_, {probe_.column}, fill(*proposed_, best->bounds, probe_.column, probe_.grid), grid(),
                    describe(*proposed_, best->bounds, subject));
  proposal.property.votes = votes_;
  return in_model_time(std::move(proposal));
}

void SpeciesSearch::record_certification(Proposal proposal, const smc::Evidence& evidence) {
  if (proposal.property.evidence) {
    certified_ = std::move(proposal);
    finished_ = true;
    return;
  }
  failed_templates_.push_back(proposed_);
  probe_.is_whole = is_about_whole_curve_;
  if (profile_) profile_->noise *= noise_growth;
  skip_reason_ = fmt::format("no template could be certified; the last, {}, held on {} of {} fresh samples",
                             proposed_->id, evidence.satisfied, evidence.samples);
}

}  // namespace propsynth::synth
