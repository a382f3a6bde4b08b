#include "relations.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace propsynth::synth {
namespace {

/// These keep the list of relations short and varied.
constexpr std::size_t most_relations = 20;
constexpr std::size_t most_of_one_template = 8;
constexpr std::size_t most_of_one_species = 4;
/// Species whose horizons differ by more than this factor move on different time scales, and are not related.
constexpr double most_horizon_ratio = 10;
/// One species is above another only if it is clear of it by this share of the larger range.
constexpr double least_clearance = 0.02;
/// A lag that varies by more than this share of the period is no fixed phase.
constexpr double most_lag_spread = 0.3;
/// These weigh the strengths by which relations are ranked. A lag that may be zero does not say which species leads.
constexpr double delay_weight = 0.8;
constexpr double zero_lag_weight = 0.3;

/// What can be said of how `y` follows `x`. A hole is added only where the pool bears it out.
class PairHoles {
 public:
  PairHoles(const Measures& x, const Measures& y, const Options& options)
      : x_(x),
        y_(y),
        slack_(options.slack),
        holes_(options.time_unit),
        grid_(std::max(x.grid, y.grid,
                       [](auto a, auto b) { return std::pair(a.time, a.points) < std::pair(b.time, b.points); })),
        spacing_(std::max({x.spacing, y.spacing, grid_.spacing()})) {
    holes_.add_species("x", x.species);
    holes_.add_species("y", y.species);
    holes_.add_time("horizon", grid_.time);
    if (x.cycles && y.cycles) add_lag(*x.cycles, *y.cycles);
    if (x.onset && y.onset && !(x.cycles && y.cycles)) add_response(*x.onset, *y.onset);
    if (x.peak && y.peak) add_peaks(*x.peak, *y.peak);
  }

  /// The order is left out where the two never share a level, since their ranges then say as much.
  void add_order() {
    if (x_.grid != y_.grid || x_.envelope.size() != y_.envelope.size()) return;
    const double clearance = least_clearance * std::max(x_.profile->range, y_.profile->range);
    std::size_t first = x_.envelope.size();
    Interval upper;
    Interval lower;
    for (; first > 0 && x_.envelope[first - 1].low - y_.envelope[first - 1].high > clearance; --first) {
      upper.add(x_.envelope[first - 1]);
      lower.add(y_.envelope[first - 1]);
    }
    const double start = static_cast<double>(first) * spacing_;
    if (start > grid_.time / 2 || (first == 0 && upper.low > lower.high) || y_.highest.low < upper.low) return;
    holes_.add_window("above", {first == 0 ? 0 : widen({start, start}).high, grid_.time}, 0.5 - start / grid_.time / 2);
  }

  [[nodiscard]] const Holes& holes() const { return holes_; }
  [[nodiscard]] const model::Grid& grid() const { return grid_; }

 private:
  [[nodiscard]] Interval widen(Interval times) const {
    return widen_times(times, spacing_, *x_.profile, slack_, grid_);
  }

  static Interval gaps(const std::vector<float>& earlier, const std::vector<float>& later) {
    Interval all;
    for (std::size_t sample = 0; sample < std::min(earlier.size(), later.size()); ++sample) {
      if (const double gap = later[sample] - earlier[sample]; !std::isnan(gap)) all.add(gap);
    }
    return all;
  }

  void add_response(const Passage& cause, const Passage& effect) {
    const Interval delay = widen(gaps(cause.times, effect.times));
    if (delay.low <= 0) return;
    holes_.add_condition("x.moved", x_.species, cause.threshold);
    holes_.add_condition("y.moved", y_.species, effect.threshold);
    holes_.add_time("x.moved_by", widen(cause.span).high);
    holes_.add_window("delay", delay, delay_weight * delay.low / delay.high);
  }

  void add_peaks(const Passage& first, const Passage& second) {
    const Interval lead = gaps(x_.peak_times, y_.peak_times);
    if (widen(lead).low <= 0 || widen(gaps(first.times, second.times)).low <= 0) return;
    const auto top = [&](const Measures& of) {
      return Threshold{widen_levels(of.highest, *of.profile, slack_).low, true};
    };
    holes_.add_condition("x.peak", x_.species, top(x_));
    holes_.add_condition("y.peak", y_.species, top(y_));
    holes_.add_time("x.peak_by", widen(first.span).high, lead.low / lead.high);
    holes_.add_time("y.peak_by", widen(second.span).high);
  }

  void add_lag(const Cycles& leader, const Cycles& follower) {
    if (x_.grid != y_.grid) return;
    Interval lags;
    for (std::size_t sample = 0; sample < std::min(leader.rises.size(), follower.rises.size()); ++sample) {
      for (const float rise : leader.rises[sample]) {
        const auto next = std::ranges::lower_bound(follower.rises[sample], rise);
        if (next != follower.rises[sample].end()) lags.add(*next - rise);
      }
    }
    // A lag of over half a period is stated the other way round.
    const double period = leader.period.low;
    if (lags.width() < 0 || lags.width() > most_lag_spread * period || lags.centre() > leader.period.centre() / 2)
      return;
    const Interval lag = widen(lags);
    const Interval cycling{leader.start, grid_.time - lag.high - 2 * spacing_};
    if (cycling.width() < widen(leader.period).high) return;
    holes_.add_rise("x.cycle", x_.species, leader.level, grid_.spacing());
    holes_.add_rise("y.cycle", y_.species, follower.level, grid_.spacing());
    holes_.add_window("cycling", cycling);
    holes_.add_window("lag", lag, std::max(0.0, 1 - lag.width() / period) * (lag.low > 0 ? 1 : zero_lag_weight));
  }

  const Measures& x_;
  const Measures& y_;
  double slack_;
  Holes holes_;
  model::Grid grid_;
  double spacing_;
};

struct Candidate {
  double strength;
  Proposal proposal;
};

void add_candidates(const Measures& x, const Measures& y, bool same_unit, const Options& options,
                    std::vector<Candidate>& candidates) {
  PairHoles pair(x, y, options);
  if (same_unit) pair.add_order();
  for (const Template& next : options.templates) {
    if (next.kind != "relation" ||
        !(options.forced || (next.when.are_met_by(*x.profile) && next.when.are_met_by(*y.profile))))
      continue;
    std::optional<logic::Formula> formula = pair.holes().formula(next.formula);
    if (!formula || !pair.grid().covers(logic::reach(*formula))) continue;
    if (const std::optional<std::string> words = pair.holes().words(next.description)) {
      candidates.push_back({pair.holes().strength(next.formula),
                            make_proposal(next, {x.species, y.species}, std::move(*formula), pair.grid(), *words)});
    }
  }
}

/// Keeps the strongest candidates, with no species or template crowding out the others.
std::vector<Proposal> shortlist(std::vector<Candidate> candidates) {
  std::ranges::sort(candidates, {}, [](const Candidate& next) {
    return std::pair<double, std::string_view>(-next.strength, next.proposal.property.id);
  });
  std::map<std::string, std::size_t> by_species;
  std::map<std::string, std::size_t> by_template;
  std::vector<Proposal> chosen;
  for (Candidate& next : candidates) {
    const properties::Property& property = next.proposal.property;
    const std::array uses{&by_species[property.species[0]], &by_species[property.species[1]],
                          &by_template[property.template_id]};
    if (std::max(*uses[0], *uses[1]) == most_of_one_species || *uses[2] == most_of_one_template) continue;
    for (std::size_t* count : uses) ++*count;
    chosen.push_back(std::move(next.proposal));
    if (chosen.size() == most_relations) break;
  }
  return chosen;
}

}  // namespace

std::vector<Proposal> propose_relations(std::span<const Measures* const> measures, const Options& options) {
  std::vector<Candidate> candidates;
  for (const Pair& pair : options.pairs) {
    const Measures* x = measures[pair.first];
    const Measures* y = measures[pair.second];
    if (x == nullptr || y == nullptr || !x->profile->moves || !y->profile->moves) continue;
    if (std::max(x->grid.time / y->grid.time, y->grid.time / x->grid.time) > most_horizon_ratio) continue;
    add_candidates(*x, *y, pair.same_unit, options, candidates);
    add_candidates(*y, *x, pair.same_unit, options, candidates);
  }
  return shortlist(std::move(candidates));
}

Holes all_relation_holes() {
  Holes holes;
  for (const std::string name : {"x", "y"}) {
    const std::string column = '{' + name + '}';
    holes.add_species(name, column);
    for (const char* condition : {".moved", ".peak", ".cycle"}) holes.add_condition(name + condition, column, {});
  }
  for (const char* name : {"horizon", "x.moved_by", "x.peak_by", "y.peak_by"}) holes.add_open_time(name);
  for (const char* name : {"delay", "above", "cycling", "lag"}) holes.add_window(name, {0, 1});
  return holes;
}

}  // namespace propsynth::synth
