#include "fit.hpp"

#include <tbb/parallel_for.h>

#include <cmath>

#include "acceptance.hpp"
#include "bands.hpp"
#include "loss.hpp"

namespace propsynth::synth {
namespace {

// Four times the moves lower the loss by only an eighth more. At first a move that loses a tenth is often taken, and at
// last one that loses less than rounding will is not.
constexpr std::size_t moves_per_hole = 40;
constexpr double hottest = 0.1;
constexpr double coldest = 0.005;
/// Of a bound's scale. Sizes in between are equally likely on a log scale.
constexpr double smallest_move = 0.002;
constexpr double move_size_ratio = 100;

// Bisection of an edge is rough before annealing, and after it goes to under a hundredth of the edge's room.
constexpr int first_halvings = 4;
constexpr int last_halvings = 7;

/// Between ordered bands, as a share of the range: both margins, and as much again for rounding.
constexpr double least_clearance = 3 * band_margin;

/// An initial value is no result of integration, so its band needs neither a search nor a margin.
bool is_initial(const BandHole& band) { return band.on == std::vector{Landmark::start}; }

/// One number that the search may change.
struct Hole {
  enum class Kind { low, high, time };
  Kind kind;
  std::size_t index;
};

class BoundSearch {
 public:
  BoundSearch(const Template& from, const Pool& pool, std::size_t most_failures)
      : template_(from),
        pool_(pool),
        most_failures_(most_failures),
        scales_{.range = pool.profile().range > 0 ? pool.profile().range : 1, .steps = pool.grid().points - 1},
        test_(from, pool, most_failures) {
    for (std::size_t i = 0; i < from.bands.size(); ++i) {
      if (is_initial(from.bands[i])) continue;
      if (from.bands[i].has_low) holes_.push_back({Hole::Kind::low, i});
      if (from.bands[i].has_high) holes_.push_back({Hole::Kind::high, i});
    }
    for (std::size_t i = 0; i < from.times.size(); ++i) {
      if (!from.times[i].rest) holes_.push_back({Hole::Kind::time, i});
    }
  }

  std::optional<Fit> run(const FitOptions& options, const Random& random) {
    std::optional<Bounds> bounds = first_feasible();
    if (!bounds) return std::nullopt;
    tighten(*bounds, first_halvings);
    adopt_constraints(*bounds);
    bounds = best_of_chains(*bounds, holes_.empty() ? 0 : options.chains, random);
    loosen(*bounds, options.slack);
    const bool ordered = constraints_.size() == template_.constraints.size();
    bool skips_step = false;
    for (std::size_t i = 0; i < bounds->steps.size(); ++i)
      skips_step |= bounds->steps[i] == 0 && !template_.times[i].later_is_stronger;
    return Fit{.bounds = std::move(*bounds),
               .ordered = ordered,
               .is_empty = !ordered && skips_step && 2 * constraints_.size() <= template_.constraints.size()};
  }

  [[nodiscard]] double loss(const Bounds& bounds) const {
    return synth::loss(template_, constraints_, bounds, scales_);
  }

  bool feasible(const Bounds& bounds) { return within_horizon(bounds) && test_.accepts(bounds); }

  /// Good states lie along the edge of the feasible ones, so half of all moves give way on one bound to gain on
  /// another.
  Bounds neighbour(Bounds bounds, Random& random) {
    const auto any_hole = [&] { return holes_[random() % holes_.size()]; };
    const auto any_size = [&] { return smallest_move * std::pow(move_size_ratio, uniform(random)); };
    const Hole hole = any_hole();
    if (random() % 2 == 0) {
      // Three in four make the bound stronger.
      shift(bounds, hole, (random() % 4 != 0 ? 1 : -1) * any_size());
      return bounds;
    }
    shift(bounds, hole, -any_size());
    const Hole other = any_hole();
    if (other.kind != Hole::Kind::time) {
      shift(bounds, other, any_size());
    } else if (hole.kind != other.kind || hole.index != other.index) {
      // A slightly wider band can clear an overshoot and be reached far sooner, which no blind step would find.
      tighten_time(bounds, other);
    }
    return bounds;
  }

 private:
  /// Each chain has a search of its own, since a test remembers what it was last asked. The first goes on with this
  /// one.
  Bounds best_of_chains(const Bounds& start, std::size_t chains, const Random& random) {
    std::vector<Bounds> ends(std::max<std::size_t>(chains, 1), start);
    tbb::parallel_for(std::size_t{0}, ends.size(), [&](std::size_t chain) {
      std::optional<BoundSearch> other;
      Random own = random;
      if (chain > 0) {
        other.emplace(template_, pool_, most_failures_).constraints_ = constraints_;
        own.seed(own() + chain);
      }
      BoundSearch& search = other ? *other : *this;
      if (chains > 0) ends[chain] = anneal(search, start, {moves_per_hole * holes_.size(), hottest, coldest}, own);
      search.tighten(ends[chain], last_halvings);
    });
    return std::ranges::min(ends, {}, [&](const Bounds& bounds) { return loss(bounds); });
  }

  [[nodiscard]] std::size_t least_steps(std::size_t time) const {
    return static_cast<std::size_t>(std::ceil(template_.times[time].least * static_cast<double>(scales_.steps)));
  }

  [[nodiscard]] bool within_horizon(const Bounds& bounds) const {
    return last_step(template_, bounds, pool_.grid()) <= scales_.steps;
  }

  void give_rest(Bounds& bounds) const {
    const auto rest = std::ranges::find(template_.times, true, &TimeHole::rest);
    if (rest == template_.times.end()) return;
    const std::size_t time = rest - template_.times.begin();
    bounds.steps[time] = scales_.steps;
    const std::size_t excess = last_step(template_, bounds, pool_.grid()) - scales_.steps;
    bounds.steps[time] = std::max(scales_.steps - std::min(excess, scales_.steps), least_steps(time));
  }

  /// Where an edge may lie: no further in than its landmarks allow, and clear of its neighbours in the constraint tree.
  [[nodiscard]] Interval room_for(const Bounds& bounds, Hole edge) const {
    const Interval& band = bounds.bands[edge.index];
    const Outliers& outliers = test_.outliers(edge.index);
    const double clearance = least_clearance * pool_.profile().range;
    Interval room{.low = -HUGE_VAL, .high = HUGE_VAL};
    if (edge.kind == Hole::Kind::low) {
      room.high = outliers.low.empty() ? band.high : std::min(band.high, outliers.low.back().value);
      for (const Constraint& c : constraints_) {
        if (c.above == edge.index) room.low = std::max(room.low, bounds.bands[c.below].high + clearance);
      }
      room.low = std::min(room.low, room.high);
    } else {
      room.low = outliers.high.empty() ? band.low : std::max(band.low, outliers.high.back().value);
      for (const Constraint& c : constraints_) {
        if (c.below == edge.index) room.high = std::min(room.high, bounds.bands[c.above].low - clearance);
      }
      room.high = std::max(room.low, room.high);
    }
    return room;
  }

  /// Makes one bound stronger by a share of its scale, or weaker if that is negative. Returns the share that it moved.
  double shift(Bounds& bounds, Hole hole, double share) const {
    if (hole.kind == Hole::Kind::time) {
      const auto last = static_cast<double>(scales_.steps);
      const double steps = std::copysign(std::ceil(std::abs(share) * last), share);
      const auto before = static_cast<double>(bounds.steps[hole.index]);
      const double after = std::clamp(before + (template_.times[hole.index].later_is_stronger ? steps : -steps),
                                      static_cast<double>(least_steps(hole.index)), last);
      bounds.steps[hole.index] = static_cast<std::size_t>(after);
      give_rest(bounds);
      return std::abs(after - before) / last;
    }
    const Interval room = room_for(bounds, hole);
    const bool is_low = hole.kind == Hole::Kind::low;
    double& edge = is_low ? bounds.bands[hole.index].low : bounds.bands[hole.index].high;
    const double before = edge;
    edge = std::clamp(edge + (is_low ? share : -share) * scales_.range, room.low, room.high);
    return std::abs(edge - before) / scales_.range;
  }

  /// Takes the shift if the result is feasible.
  bool try_shift(Bounds& bounds, Hole hole, double share) {
    Bounds trial = bounds;
    if (shift(trial, hole, share) == 0 || !feasible(trial)) return false;
    bounds = std::move(trial);
    return true;
  }

  /// Gallops, since most often not even one step is to be had.
  void tighten_time(Bounds& bounds, Hole hole) {
    // Just under one step of the grid, since `shift` rounds up.
    const double step = 0.999 / static_cast<double>(scales_.steps);
    int doublings = 0;
    while (try_shift(bounds, hole, std::ldexp(step, doublings))) ++doublings;
    while (doublings-- > 0) try_shift(bounds, hole, std::ldexp(step, doublings));
  }

  /// Pushes each bound in turn as far as it will go.
  void tighten(Bounds& bounds, int halvings) {
    for (const Hole hole : holes_) {
      if (hole.kind == Hole::Kind::time) {
        tighten_time(bounds, hole);
        continue;
      }
      Bounds furthest = bounds;
      const double room = shift(furthest, hole, HUGE_VAL);
      for (int halving = 0; halving < halvings; ++halving) try_shift(bounds, hole, std::ldexp(room, -halving));
    }
  }

  /// Gives way on every bound, as far as the horizon has room for.
  void loosen(Bounds& bounds, double slack) const {
    const Profile& profile = pool_.profile();
    for (std::size_t i = 0; i < bounds.bands.size(); ++i) {
      Interval& band = bounds.bands[i];
      if (!is_initial(template_.bands[i])) {
        band = stated_band(band, profile, slack, profile.range);
        continue;
      }
      if (slack > 0 || profile.scarcity > 0) {
        const double room = profile.scarcity * band.width();
        band = round_initial(loosened({band.low - room, band.high + room}, slack, profile.range));
      }
      if (profile.starts_late) band = round_with_margin(band, profile.range);
    }
    for (const Hole hole : holes_) {
      if (hole.kind != Hole::Kind::time) continue;
      const double wish = (slack + profile.scarcity) * static_cast<double>(bounds.steps[hole.index]) /
                              static_cast<double>(scales_.steps) +
                          profile.gap / pool_.grid().time;
      for (int tenths = 10; tenths > 0; --tenths) {
        Bounds trial = bounds;
        shift(trial, hole, -wish * tenths / 10);
        if (!within_horizon(trial)) continue;
        bounds = std::move(trial);
        break;
      }
    }
  }

  /// A band around all of its landmarks, or around all values if it has none.
  [[nodiscard]] Interval first_band(std::size_t index) const {
    const BandHole& hole = template_.bands[index];
    Interval band;
    for (std::size_t sample = 0; sample < pool_.samples(); ++sample) {
      if (!pool_.complete(sample)) continue;
      const Landmarks& landmarks = pool_.landmarks(sample);
      for (const Landmark landmark : hole.on) band.add(landmarks[landmark].values);
      if (hole.on.empty() || !hole.has_low) band.add(landmarks[Landmark::lowest].values);
      if (hole.on.empty() || !hole.has_high) band.add(landmarks[Landmark::highest].values);
    }
    return is_initial(hole) ? round_initial(band) : band;
  }

  /// The time between two landmarks that nearly all samples keep to.
  [[nodiscard]] double first_steps(const TimeHole& hole, Landmark to) const {
    std::vector<double> gaps;
    for (std::size_t sample = 0; sample < pool_.samples(); ++sample) {
      const Landmarks& landmarks = pool_.landmarks(sample);
      gaps.push_back(static_cast<double>(landmarks[to].step - std::min(landmarks[hole.from].step, landmarks[to].step)));
    }
    // A quarter of what the test forgives, since the other bounds need the rest.
    const double outliers = static_cast<double>(most_failures_) / 4 / static_cast<double>(gaps.size());
    return quantile(std::move(gaps), hole.later_is_stronger ? outliers : 1 - outliers);
  }

  /// Sets some times to the largest common fraction of their wishes that stays within the horizon.
  void grant(Bounds& bounds, const std::vector<std::pair<std::size_t, double>>& wishes) const {
    const auto set = [&](double fraction) {
      for (const auto& [time, steps] : wishes) {
        bounds.steps[time] = std::max(least_steps(time), static_cast<std::size_t>(fraction * steps));
      }
      give_rest(bounds);
      return within_horizon(bounds);
    };
    if (set(1)) return;
    constexpr int halvings = 20;  // Enough to reach one step of the finest grid.
    double fraction = 0;
    for (int halving = 1; halving <= halvings; ++halving) {
      if (set(fraction + std::ldexp(1, -halving))) fraction += std::ldexp(1, -halving);
    }
    set(fraction);
  }

  /// Times between landmarks come first, and the other deadlines share what is left.
  void set_first_times(Bounds& bounds) const {
    std::vector<std::pair<std::size_t, double>> measured;
    std::vector<std::pair<std::size_t, double>> open;
    for (std::size_t i = 0; i < template_.times.size(); ++i) {
      const TimeHole& hole = template_.times[i];
      bounds.steps.push_back(least_steps(i));
      if (hole.to) {
        measured.emplace_back(i, first_steps(hole, *hole.to));
      } else if (!hole.rest && !hole.later_is_stronger) {
        open.emplace_back(i, static_cast<double>(scales_.steps));
      }
    }
    grant(bounds, measured);
    grant(bounds, open);
  }

  /// Starts from the landmarks, and widens the bands until the test accepts.
  std::optional<Bounds> first_feasible() {
    Bounds bounds;
    for (std::size_t i = 0; i < template_.bands.size(); ++i) bounds.bands.push_back(first_band(i));
    if (!std::ranges::all_of(bounds.bands, [](Interval band) { return std::isfinite(band.width()); }))
      return std::nullopt;
    set_first_times(bounds);
    // From under the margin that bands get anyway, to many times the range.
    constexpr int first_doubling = -8;
    constexpr int last_doubling = 4;
    for (int doubling = first_doubling; !feasible(bounds); ++doubling) {
      if (doubling > last_doubling) return std::nullopt;
      for (const Hole hole : holes_) {
        if (hole.kind != Hole::Kind::time) shift(bounds, hole, -std::ldexp(1, doubling));
      }
    }
    return bounds;
  }

  /// The data choose between the constraints and their mirror image. Those that hold now are kept from here on.
  void adopt_constraints(const Bounds& bounds) {
    std::vector<Constraint> mirrored;
    const auto holds = [&](Constraint c) {
      return bounds.bands[c.above].low - bounds.bands[c.below].high > least_clearance * pool_.profile().range;
    };
    for (const Constraint& constraint : template_.constraints) {
      if (holds(constraint)) constraints_.push_back(constraint);
      if (const Constraint mirror{constraint.below, constraint.above}; holds(mirror)) mirrored.push_back(mirror);
    }
    if (mirrored.size() > constraints_.size()) constraints_ = std::move(mirrored);
  }

  const Template& template_;
  const Pool& pool_;
  std::size_t most_failures_;
  Scales scales_;
  Acceptance test_;
  std::vector<Hole> holes_;
  std::vector<Constraint> constraints_;
};

}  // namespace

std::optional<Fit> fit(const Template& from, const Pool& pool, const FitOptions& options, const Random& random) {
  return BoundSearch(from, pool, options.most_failures).run(options, random);
}

}  // namespace propsynth::synth
