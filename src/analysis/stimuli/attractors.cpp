#include "attractors.hpp"

#include <algorithm>
#include <random>
#include <ranges>

#include <fmt/format.h>

#include "propsynth/features/curve.hpp"
#include "propsynth/features/rounding.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/model/uniform.hpp"
#include "propsynth/model/unknown.hpp"
#include "propsynth/sim/cancellable.hpp"
#include "propsynth/sim/experiment.hpp"
#include "totals.hpp"

namespace propsynth::analysis {
namespace {

using Eigen::VectorXd;

/// The totals need dense linear algebra, whose cost grows with the cube of this.
constexpr std::size_t most_searched_states = 200;
constexpr std::size_t random_starts = 16;
constexpr std::size_t most_attractors = 3;
/// Two attractors differ if a species differs by this share of its size. Less could be the work of the spread.
constexpr double least_distance = 0.25;
/// A run that starts this share of the way from an attractor to another point has to come back ten times as close.
constexpr double displacement = 0.1;

/// Where a run ends up.
struct RunEnd {
  enum class Kind : std::uint8_t { unknown, unsettled, steady, cycle };
  Kind kind = Kind::unknown;
  double time = 0;
  VectorXd last;                           ///< The states.
  std::vector<features::Interval> levels;  ///< Late in the run, by column.
  std::vector<double> peaks;               ///< Over all of it.

  [[nodiscard]] bool is_settled() const { return kind >= Kind::steady; }
};

class AttractorSearch {
 public:
  AttractorSearch(const Baseline& baseline, std::vector<std::size_t> states, std::span<const std::string> observed,
                  double horizon, const std::stop_token& stop)
      : baseline_(baseline),
        states_(std::move(states)),
        observed_(observed),
        horizon_(horizon),
        start_(states_.size()) {
    sim::Protocol population = baseline.population;
    for (const auto& [i, q] : std::views::enumerate(states_)) {
      population.unknowns.push_back(baseline.id(q));
      start_[i] = baseline.starts[q];
    }
    columns_ = population.unknowns;
    columns_.append_range(observed);
    engine_ =
        sim::cancellable(
            sim::set_up(with_values(baseline.model, population.unknowns, std::span(start_.data(), states_.size())),
                        population, {}),
            stop)[0]
            .engine;
  }

  std::vector<OtherAttractor> run(const sim::Values& hint) && {
    const RunEnd nominal = settle({start_})[0];
    if (!nominal.is_settled()) return {};
    sizes_ = nominal.peaks;
    std::vector<RunEnd> known{nominal};
    std::vector<OtherAttractor> found;
    std::size_t refuted = 0;
    std::vector<VectorXd> starts = hint.empty() ? spread_starts(nominal) : std::vector{start_};
    for (const auto& [i, q] : std::views::enumerate(states_)) {
      if (hint.contains(baseline_.id(q))) starts[0][i] = hint.at(baseline_.id(q));
    }
    for (const RunEnd& end : settle(starts)) {
      const auto is_same = [&](const RunEnd& other) {
        return distance(end, other, 0, states_.size()) < least_distance;
      };
      if (!end.is_settled() || std::ranges::any_of(known, is_same)) continue;
      known.push_back(end);
      if (distance(end, nominal, states_.size(), columns_.size()) < least_distance) continue;
      if (attracts(end, nominal) && attracts(nominal, end)) {
        found.push_back(described(end, nominal));
      } else {
        ++refuted;
      }
      // A model with a continuum of states has a new one for every start.
      if (found.size() == most_attractors || refuted == most_attractors) break;
    }
    return found;
  }

 private:
  /// Half of the random starts are on each state's own scale, and half on that of the largest. A few more have all
  /// states low, or all high.
  [[nodiscard]] std::vector<VectorXd> spread_starts(const RunEnd& nominal) const {
    constexpr std::array common_decades{-3.0, 0.0, 1.0, 3.0};
    const ConservedTotals totals(baseline_, states_);
    std::vector<double> scales;
    for (const auto& [q, peak] : std::views::zip(states_, nominal.peaks))
      scales.push_back(std::max(peak, baseline_.levels[q].half.value_or(0)));
    const double largest = std::ranges::max(scales);
    std::mt19937_64 random(random_starts);
    std::vector<VectorXd> starts;
    for (std::size_t attempt = 0; attempt < common_decades.size() + random_starts; ++attempt) {
      VectorXd guess(states_.size());
      for (const auto& [i, q] : std::views::enumerate(states_)) {
        const double share = model::to_uniform(random());
        const double decades = attempt < common_decades.size() ? common_decades.at(attempt) : std::lerp(-3, 1, share);
        guess[i] = (attempt % 2 == 0 && scales[i] > 0 ? scales[i] : largest) * std::pow(10, decades);
        const double ceiling = baseline_.levels[q].ceiling;
        if (guess[i] > ceiling && nominal.peaks[i] <= ceiling) guess[i] = share * ceiling;
        if (!is_signed(i, nominal)) continue;
        if (totals.involve(i)) return {};
        guess[i] = 2 * scales[i] * (2 * share - 1);
      }
      if (const std::optional<VectorXd> start = totals.project(guess)) starts.push_back(*start);
    }
    return starts;
  }

  [[nodiscard]] bool is_signed(std::size_t state, const RunEnd& nominal) const {
    return start_[static_cast<Eigen::Index>(state)] < 0 ||
           nominal.levels[state].low < -features::least_movement * nominal.peaks[state];
  }

  /// A run that has not settled after some horizons gets a hundred times as long, which costs a stiff solver little.
  [[nodiscard]] std::vector<RunEnd> settle(const std::vector<VectorXd>& starts) const {
    constexpr double first_horizons = 8;
    constexpr double longer = 100;
    const double time = features::round_time_up(first_horizons * horizon_);
    std::vector<RunEnd> ends = run_for(starts, time);
    std::vector<VectorXd> slow;
    for (const auto& [end, start] : std::views::zip(ends, starts)) {
      if (end.kind == RunEnd::Kind::unsettled) slow.push_back(start);
    }
    std::vector<RunEnd> later = run_for(slow, features::tidy(longer * time));
    auto next = later.begin();
    for (RunEnd& end : ends) {
      if (end.kind == RunEnd::Kind::unsettled) end = std::move(*next++);
    }
    return ends;
  }

  [[nodiscard]] std::vector<RunEnd> run_for(const std::vector<VectorXd>& starts, double time) const {
    std::vector<RunEnd> ends(starts.size());
    if (starts.empty()) return ends;
    const std::vector<double> rows(std::from_range, std::views::join(starts));
    engine_->sampler({{.times = {0, time}, .columns = columns_, .is_whole = true}}, sim::Accuracy::search)
        ->run({sim::Purpose::nominal, 0, starts.size(), rows, 1}, [&](const sim::Batch& batch) {
          for (std::size_t sample = 0; sample < batch[0].samples; ++sample) {
            if (!batch[0].failed(sample)) ends[batch[0].first + sample] = read_end(batch[0], sample, time);
          }
          return [] { return true; };
        });
    return ends;
  }

  /// Compares the last two quarters of a run.
  [[nodiscard]] RunEnd read_end(const model::Trajectories& run, std::size_t sample, double time) const {
    constexpr double still_share = 1e-3;  // Of a state's level.
    constexpr double faint_share = 1e-6;  // Of its peak, for one that is on its way to zero.
    constexpr double cycle_share = 0.02;  // Of its swing, by which the extremes of a cycle may drift.
    RunEnd end{RunEnd::Kind::steady, time, VectorXd(states_.size())};
    bool swings = false;
    bool drifts = false;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const model::Spline& curve = run.spline(sample, column);
      const auto between = [&](double from, double to) {
        const model::Extremes extremes = curve.extremes(from * time, to * time);
        return features::Interval{extremes.lowest.value, extremes.highest.value};
      };
      const features::Interval earlier = between(0.5, 0.75);
      const features::Interval late = end.levels.emplace_back(between(0.75, 1));
      const double peak = end.peaks.emplace_back(curve.bounds().magnitude());
      if (column >= states_.size()) continue;
      end.last[static_cast<Eigen::Index>(column)] = curve.at(time);
      const double room = still_share * late.magnitude() + faint_share * peak;
      const double drift = std::max(std::abs(late.low - earlier.low), std::abs(late.high - earlier.high));
      drifts |= !(drift <= room + cycle_share * late.width());
      swings |= late.width() > 10 * room && drift < late.width() / 2;
    }
    // Swings that still change would take too many steps to follow any further.
    if (swings || drifts)
      end.kind = !drifts ? RunEnd::Kind::cycle : swings ? RunEnd::Kind::unknown : RunEnd::Kind::unsettled;
    return end;
  }

  /// In one column, as a share of its size. A species that has all but vanished from both is the same in both.
  [[nodiscard]] double distance(const RunEnd& a, const RunEnd& b, std::size_t column) const {
    constexpr double least_size = 0.01;  // Of the peak of the nominal run.
    const auto [first, second] = std::pair(a.levels[column], b.levels[column]);
    const double apart = std::max(std::abs(first.low - second.low), std::abs(first.high - second.high));
    const double floor =
        least_size * (sizes_[column] > 0 ? sizes_[column] : std::max(a.peaks[column], b.peaks[column]));
    return apart > 0 ? apart / std::max({first.magnitude(), second.magnitude(), floor}) : 0;
  }

  [[nodiscard]] double distance(const RunEnd& a, const RunEnd& b, std::size_t from, std::size_t to) const {
    double most = 0;
    for (std::size_t column = from; column < to; ++column) most = std::max(most, distance(a, b, column));
    return most;
  }

  /// Whether runs from nearby come back, along the line to another attractor and for a long time.
  [[nodiscard]] bool attracts(const RunEnd& end, const RunEnd& other) const {
    constexpr double leak_times = 100;  // A state that only drifts slowly shows it by then.
    // The edge of a basin can be close, so one short step will do.
    const std::array shares{displacement, displacement / 10};
    std::vector<VectorXd> starts;
    for (const double share : shares) starts.emplace_back(end.last + share * (other.last - end.last));
    const double time = std::max(end.time, other.time) * (end.kind == RunEnd::Kind::steady ? leak_times : 1);
    for (const auto& [share, back] :
         std::views::zip(shares, run_for(starts, end.kind == RunEnd::Kind::steady ? time : end.time))) {
      // A step along a cycle would come back even if its neighbours were cycles too, so that has to be the long one.
      if (back.kind == end.kind && distance(back, end, 0, states_.size()) < displacement * share &&
          (end.kind == RunEnd::Kind::steady || share == displacement))
        return true;
    }
    return false;
  }

  [[nodiscard]] OtherAttractor described(const RunEnd& end, const RunEnd& nominal) const {
    constexpr int digits = 4;
    constexpr double trace_share = 1e-6;  // A trace of a species that has died out lets a revision bring it back.
    const auto gap = [&](std::size_t i) {
      const std::size_t column = states_.size() + i;
      return distance(end, nominal, column) < least_distance
                 ? 0
                 : std::abs(end.levels[column].high - nominal.levels[column].high);
    };
    const std::size_t best = std::ranges::max(std::views::iota(0UZ, observed_.size()), {}, gap);
    const std::size_t column = states_.size() + best;
    OtherAttractor result{.species = observed_[best],
                          .level = end.levels[column].centre(),
                          .nominal_level = nominal.levels[column].centre(),
                          .is_cycle = end.kind == RunEnd::Kind::cycle,
                          .is_nominal_cycle = nominal.kind == RunEnd::Kind::cycle,
                          .time = std::max(end.time, nominal.time)};
    for (const auto& [i, q] : std::views::enumerate(states_)) {
      const double trace = trace_share * std::min(sizes_[i], end.peaks[i]);
      result.start[baseline_.id(q)] =
          model::to_digits(end.last[i] < -trace ? end.last[i] : std::max(end.last[i], trace), digits);
    }
    for (double* level : {&result.level, &result.nominal_level}) {
      if (std::abs(*level) < trace_share * std::max(end.peaks[column], sizes_[column])) *level = 0;
    }
    return result;
  }

  const Baseline& baseline_;
  std::vector<std::size_t> states_;
  std::span<const std::string> observed_;
  double horizon_;
  VectorXd start_;
  std::vector<std::string> columns_;  ///< The states, and then what is observed.
  std::shared_ptr<const sim::Engine> engine_;
  std::vector<double> sizes_;
};

}  // namespace

std::string contrast_of(const OtherAttractor& found) {
  const auto words = [](bool is_cycle, double level) {
    return fmt::format("{} {:.6g}", is_cycle ? "cycling around" : "at", model::to_digits(level, 3));
  };
  return fmt::format("with {} {} and not {}", found.species, words(found.is_cycle, found.level),
                     words(found.is_nominal_cycle, found.nominal_level));
}

std::vector<OtherAttractor> other_attractors(const Baseline& baseline, std::span<const std::string> columns,
                                             double horizon, const std::stop_token& stop, const sim::Values& hint) {
  const model::Model& model = baseline.model;
  // In these, the values of the states are not all that decides what comes next.
  if (!model.events.empty() || !model.algebraic_rules.empty() || baseline.population.equilibrate ||
      std::ranges::contains(model.reactions, true, &model::Reaction::fast))
    return {};
  std::vector<std::size_t> states;
  for (std::size_t q = 0; q < model.quantities.size(); ++q) {
    // What nothing reads only collects the history of a run.
    if (baseline.roles.of[q] != model::Role::differential || !baseline.is_read[q] || !baseline.activity.is_active(q) ||
        baseline.population.clamp.contains(baseline.id(q)))
      continue;
    if (!baseline.is_free[q] && !baseline.population.set.contains(baseline.id(q))) return {};
    states.push_back(q);
  }
  if (states.empty() || states.size() > most_searched_states) return {};
  // The draws go by the order of the ids, so that reordering the file changes nothing.
  std::ranges::sort(states, {}, [&](std::size_t q) -> const std::string& { return baseline.id(q); });
  std::vector<std::string> observed;
  for (const std::string& column : columns) {
    const auto is_history = [&](std::size_t q) {
      return baseline.roles.of[q] == model::Role::differential && !baseline.is_read[q];
    };
    if (std::ranges::none_of(with_rule_inputs(model, {observable(model, column).quantity}), is_history))
      observed.push_back(column);
  }
  if (observed.empty()) return {};
  return AttractorSearch(baseline, std::move(states), observed, horizon, stop).run(hint);
}

}  // namespace propsynth::analysis
