#include "blame.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "propsynth/error.hpp"
#include "propsynth/features/curve.hpp"
#include "propsynth/sim/cancellable.hpp"
#include "propsynth/sim/experiment.hpp"

namespace propsynth::analysis {
namespace {

/// Each edit costs two compilations of the model.
constexpr std::size_t most_blamed_edits = 400;
/// Samples start off the nominal values, so that the rates of a model at rest show too.
constexpr std::size_t blame_samples = 2;
constexpr std::size_t blame_points = 101;
constexpr int early_points = 20;
constexpr double early_ratio = 1.6;
/// A curve's highest and lowest value each count as this many points, since a spike may lie between any.
constexpr std::size_t extreme_weight = 10;
/// A curve that moves by less than this share of its size has moved only by the solver's error.
constexpr double least_effect = 1e-4;

using Curves = std::vector<std::vector<double>>;

struct CurveDistance {
  double mean = 0;
  double most = 0;
};

void append_samples(const sim::View& view, const model::Trajectories& seen, std::size_t column,
                    std::vector<double>& values) {
  for (std::size_t sample = 0; sample < seen.samples; ++sample) {
    values.append_range(seen.curve(sample, column));
    const model::Spline& curve = seen.spline(sample, column);
    const model::Extremes extremes =
        seen.failed(sample) ? model::Extremes() : curve.extremes(view.times.front(), view.times.back());
    for (const double value : {extremes.lowest.value, extremes.highest.value})
      values.insert(values.end(), extreme_weight, value);
  }
}

class Blame {
 public:
  Blame(const Hybrids& hybrids, const properties::Setup& shared, std::span<const Change> changes,
        const std::stop_token& stop)
      : hybrids_(hybrids), shared_(shared), stop_(stop) {
    for (const Change& change : changes) {
      if (change.status == Change::Status::added || change.status == Change::Status::removed) continue;
      const double start = change.before.start;
      std::vector<double> times = model::Grid{change.before.grid.time - start, blame_points}.times();
      // A transient may be over long before the first of those.
      for (int k = 1; k <= early_points; ++k) times.insert(times.begin() + 1, times[1] / early_ratio);
      for (double& time : times) time += start;
      times.erase(std::ranges::unique(times).begin(), times.end());
      std::vector<sim::View>& views = views_[change.condition];
      const auto known = std::ranges::find(views, times, &sim::View::times);
      (known == views.end() ? views.emplace_back(sim::View{.times = times, .is_whole = true}) : *known)
          .columns.push_back(change.species);
    }
  }

  std::vector<Edit> run() && {
    std::vector<Edit> edits = hybrids_.edits();
    const std::size_t count = hybrids_.separable();
    if (count == 0 || count > most_blamed_edits) return edits;
    const std::vector<std::optional<Curves>> ends =
        simulate({[](std::size_t) { return false; }, [](std::size_t) { return true; }});
    const Curves before = ends[0].value_or(Curves());
    const Curves after = ends[1].value_or(Curves());
    if (before.empty() || after.empty()) return edits;
    for (const auto& [old, now] : std::views::zip(before, after))
      sizes_.push_back(std::max(size_of(old), size_of(now)));
    const CurveDistance whole = distance(before, after);

    constexpr std::size_t edits_at_once = 4;
    for (const auto& chunk : std::views::iota(0UZ, count) | std::views::chunk(edits_at_once)) {
      std::vector<Choice> choices;
      for (const std::size_t edit : chunk) {
        choices.emplace_back([edit](std::size_t other) { return other == edit; });
        choices.emplace_back([edit](std::size_t other) { return other != edit; });
      }
      const std::vector<std::optional<Curves>> runs = count == 1 ? std::vector{ends[1], ends[0]} : simulate(choices);
      for (const auto& [i, edit] : std::views::enumerate(chunk))
        weigh(edits[edit], runs[2 * i], runs[2 * i + 1], before, after, whole);
    }
    // Edits that work against each other would otherwise explain more than all of the change.
    const double sum = std::ranges::fold_left(
        edits, 0.0, [](double total, const Edit& edit) { return total + edit.explains.value_or(0); });
    for (Edit& edit : edits)
      edit.explains = edit.explains.transform([&](double share) { return share / std::max(sum, 1.0); });
    std::ranges::stable_sort(edits, std::greater(),
                             [](const Edit& edit) { return std::pair(edit.has_effect, edit.explains); });
    return edits;
  }

 private:
  using Choice = std::function<bool(std::size_t edit)>;

  void weigh(Edit& edit, const std::optional<Curves>& first, const std::optional<Curves>& all_others,
             const Curves& before, const Curves& after, CurveDistance whole) const {
    std::vector<double> shares;
    double effect = 0;
    if (first) {
      shares.push_back(1 - distance(*first, after).mean / whole.mean);
      effect = distance(*first, before).most;
    }
    if (all_others) {
      const CurveDistance left = distance(*all_others, after);
      shares.push_back(left.mean / whole.mean);
      effect = std::max(effect, left.most);
    }
    if (shares.empty()) return;
    edit.has_effect = effect > least_effect;
    const auto bounded = [](double share) { return std::clamp(share, 0.0, 1.0); };
    edit.explains =
        edit.has_effect && whole.most > least_effect ? (bounded(shares.front()) + bounded(shares.back())) / 2 : 0;
  }

  static double size_of(std::span<const double> curve) {
    return std::ranges::fold_left(
        curve, 0.0, [](double most, double x) { return std::isfinite(x) ? std::max(most, std::abs(x)) : most; });
  }

  /// A value that only one side has, as after a failure, is as far off as any can be.
  [[nodiscard]] CurveDistance distance(const Curves& a, const Curves& b) const {
    CurveDistance result;
    for (const auto& [first, second, size] : std::views::zip(a, b, sizes_)) {
      for (const auto& [x, y] : std::views::zip(first, second)) {
        const double apart = std::isfinite(x) != std::isfinite(y) ? 1
                             : std::isfinite(x) && x != y         ? std::min(std::abs(x - y) / (size + noise_), 1.0)
                                                                  : 0;
        result = {result.mean + apart, std::max(result.most, apart)};
      }
    }
    return result;
  }

  /// Gives nothing for a hybrid that is no valid model. They are compiled one at a time, since they share a graph.
  std::vector<std::optional<Curves>> simulate(const std::vector<Choice>& choices) {
    std::vector<sim::Arms> compiled;
    for (const Choice& choice : choices) {
      const auto [model, side] = hybrids_.make(choice);
      sim::Protocol population = shared_.population.under(side);
      population.stochastic = false;
      population.molecules.reset();
      std::vector<sim::Condition> conditions = shared_.conditions;
      for (sim::Condition& condition : conditions) condition.make_way_for(side);
      try {
        compiled.push_back(sim::cancellable(sim::set_up(model, population, conditions), stop_));
        noise_ =
            std::max(noise_, features::noise_factor * compiled.back()[0].engine->traits().negligible / least_effect);
      } catch (const Error&) {
        compiled.emplace_back();
      }
    }
    std::vector<std::optional<Curves>> all(choices.size());
    tbb::parallel_for(0UZ, choices.size(), [&](std::size_t i) {
      if (!compiled[i].empty()) all[i] = curves_under(compiled[i]);
    });
    return all;
  }

  /// One for each species and arm, with its samples one after another.
  [[nodiscard]] Curves curves_under(const sim::Arms& arms) const {
    Curves curves;
    for (const auto& [condition, engine] : arms) {
      if (!views_.contains(condition)) continue;
      const std::size_t first = curves.size();
      const std::vector<sim::View>& views = views_.at(condition);
      engine->sampler(views, sim::Accuracy::single)
          ->run({sim::Purpose::pilot, 0, blame_samples}, [&](const sim::Batch& batch) {
            return [&] {
              std::size_t next = first;
              for (const auto& [view, seen] : std::views::zip(views, batch)) {
                curves.resize(std::max(curves.size(), next + seen.columns));
                for (std::size_t column = 0; column < seen.columns; ++column)
                  append_samples(view, seen, column, curves[next++]);
              }
              return true;
            };
          });
    }
    return curves;
  }

  const Hybrids& hybrids_;
  const properties::Setup& shared_;
  const std::stop_token& stop_;
  std::map<std::string, std::vector<sim::View>> views_;  ///< By condition.
  std::vector<double> sizes_;
  double noise_ = 0;  ///< Added to each size, so that what is too small to be followed cannot seem to move.
};

}  // namespace

std::vector<Edit> blame(const Hybrids& hybrids, const properties::Setup& shared, std::span<const Change> changes,
                        const std::stop_token& stop) {
  return Blame(hybrids, shared, changes, stop).run();
}

}  // namespace propsynth::analysis
