#include "job.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "fit.hpp"
#include "guards.hpp"

#include "rounding.hpp"
#include "sketching.hpp"
#include "wording.hpp"

namespace propsynth::synth {
namespace {

constexpr std::size_t classified_curves = 20;

/// A stream of its own for each species and template, so that no result depends on the order of the work.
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

}  // namespace

/// If too many samples fail, moves a chosen horizon to before they do, or else gives up.
bool Job::keeps_grid(std::span<const std::size_t> lengths, std::size_t most_failures, const std::string& failure) {
  std::vector<std::size_t> failed;
  std::ranges::copy_if(lengths, std::back_inserter(failed),
                       [&](std::size_t length) { return length < probe_.grid.points; });
  if (failed.size() <= most_failures) return true;
  std::ranges::sort(failed);
  const std::size_t length = failed[most_failures / 4];
  obstacle_ = fmt::format("it has no finite value in {} of {} samples, from time {:.3g} on{}{}", failed.size(),
                          lengths.size(), probe_.grid.at(failed[0]), failure.empty() ? "" : ": ", failure);
  finished_ = length == 0 || options_->grid.time.has_value();
  if (finished_) return false;
  probe_.grid.time = round_time_down(0.6 * std::max(probe_.grid.at(length - 1), probe_.grid.spacing() / 10));
  probe_.grid.points = points_;
  measures_.reset();
  profile_.reset();
  return false;
}

void Job::retreat(std::span<const std::size_t> lengths, const std::string& failure) {
  if (keeps_grid(lengths, 0, failure)) obstacle_ = "too many samples fail to integrate: " + failure;
}

void Job::thin(std::vector<std::vector<double>>& pilot) {
  const std::size_t steps = points_ - 1;
  for (const std::size_t fewer : {200, 400, 1000, 2000}) {
    const auto survives = [&](Curve curve) { return survives_thinning(curve, steps / fewer); };
    if (steps % fewer != 0 || !std::ranges::all_of(pilot, survives)) continue;
    for (std::vector<double>& curve : pilot) curve = thinned(curve, steps / fewer);
    probe_.grid.points = fewer + 1;
    return;
  }
}

void Job::study(std::vector<std::vector<double>> pilot, const std::string& failure, const sim::Character& character) {
  std::vector<std::size_t> lengths;
  lengths.reserve(pilot.size());
  for (const Curve curve : pilot) lengths.push_back(finite_length(curve));
  // So few cannot tell whether a rare failure is too common. The pool will.
  if (!keeps_grid(lengths, pilot.size() / 16, failure)) return;
  std::erase_if(pilot, [](Curve curve) { return finite_length(curve) < curve.size(); });
  thin(pilot);
  const std::vector<Curve> curves(pilot.begin(), pilot.end());
  profile_ = make_profile(curves, character);
  sketch_ = make_sketch({probe_.column, grid()}, curves, *profile_);
  if (profile_->noise > 0 && profile_->turns < 3) pilot = running_means(pilot);
  pilot.resize(std::min(pilot.size(), classified_curves));
  unranked_ = std::move(pilot);
}

void Job::rank_templates() {
  const std::vector<std::vector<double>> curves = std::exchange(unranked_, {});
  candidates_.clear();
  for (const Template& candidate : options_->templates) {
    if (candidate.is_shape() && (options_->forced || profile_.value().meets(candidate.when)))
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

std::optional<Proposal> Job::propose(const Pool& pool, const Budget& budget, const std::string& failure) {
  if (!keeps_grid(pool.lengths(), budget.forgiven, failure)) return std::nullopt;
  if (!measures_) measures_ = measure(probe_.column, grid(), pool, budget);
  if (!unranked_.empty()) rank_templates();

  // A measured shape applies only where the population shows just what it is about, so it goes first.
  for (const Template* candidate : candidates_) {
    if (!candidate->measured || std::ranges::count(refused_, candidate) > 0) continue;
    proposed_ = candidate;
    if (std::optional<Proposal> proposal = propose_shape(*candidate, measures_.value(), *options_)) return proposal;
  }

  // The first template whose bands keep their order; failing that, the first that fits at all.
  std::optional<Fit> best;
  for (const Template* candidate : candidates_) {
    if (candidate->measured || std::ranges::count(refused_, candidate) >= 2) continue;
    Random random = random_for(options_->seed, probe_.column, candidate->id);
    std::optional<Fit> next = fit(*candidate, pool, budget.forgiven, options_->slack, random);
    if (!next || (best && !next->ordered)) continue;
    best = std::move(next);
    proposed_ = candidate;
    if (best->ordered) break;
  }
  if (!best) {
    finished_ = true;
    if (!refused_.empty()) return std::nullopt;
    std::vector<std::string_view> ids;
    for (const Template* candidate : candidates_) {
      if (!candidate->measured) ids.emplace_back(candidate->id);
    }
    obstacle_ = ids.empty() ? "no template is meant for its shape"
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
  return proposal;
}

void Job::hear(Proposal proposal, const smc::Evidence& evidence) {
  if (proposal.property.evidence) {
    certified_ = std::move(proposal);
    finished_ = true;
    return;
  }
  refused_.push_back(proposed_);
  if (profile_) profile_->noise *= 1.5;
  obstacle_ = fmt::format("no template could be certified; the last, {}, held on {} of {} fresh samples", proposed_->id,
                          evidence.satisfied, evidence.samples);
}

}  // namespace propsynth::synth
