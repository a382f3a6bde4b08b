#include "propsynth/logic/measurer.hpp"

#include <numeric>

#include "arc_part.hpp"
#include "cycles.hpp"
#include "inequalities.hpp"

namespace propsynth::logic {
namespace {

/// A curve whose range is under this share of its size has not moved, as far as a solver can tell.
constexpr double least_range = 1e-6;
/// Peaks that differ by under this share of the range are equally high, as far as a solver can tell.
constexpr double equal_peaks = 1e-4;
/// A reversal under this share of the size may be the solver's own.
constexpr double least_turn = 1e-4;
/// `delay` and `rise_time` leave out this share of the way at each end.
constexpr double tail = 0.1;

model::Spline joined(const model::Spline& curve, std::span<const double> times) {
  model::Spline result;
  double latest = curve.at(times[0]);
  result.hold(times[0], times[0], latest);
  for (std::size_t k = 1; k < times.size() && times[k] <= curve.end(); ++k) {
    const double a = std::exchange(latest, curve.at(times[k]));
    const auto between = [&](double share) { return std::lerp(a, latest, share); };
    if (std::isfinite(a + latest)) {
      result.add({times[k - 1], times[k], {{a, between(0.25), between(0.5), between(0.75), latest}}});
    } else {
      result.hold(times[k - 1], times[k], a);
    }
  }
  result.hold(result.end(), result.end(), latest);
  return result;
}

bool has_moved(const model::Extremes& found) {
  const double range = found.highest.value - found.lowest.value;
  return std::isfinite(range) && range > least_range * std::max(found.highest.value, -found.lowest.value);
}

}  // namespace

Measurer::Measurer(const model::Spline& curve, const Clock& clock, Window window)
    : joined_(clock.is_continuous() ? model::Spline() : joined(curve, clock.observations())),
      curve_(clock.is_continuous() ? &curve : &joined_),
      window_(window),
      observed_(clock.within(window, 0)) {}

double Measurer::at(double time) const { return window_.from <= time && time <= window_.to ? curve_->at(time) : NAN; }

const model::Extremes& Measurer::extremes() {
  if (!extremes_)
    extremes_ = observed_ ? curve_->extremes(observed_->first, observed_->last) : model::Extremes{.has_nan = true};
  return *extremes_;
}

double Measurer::integral() const {
  constexpr double instant = 1e-9;
  double sum = curve_->at(window_.to) * std::max(0.0, window_.to - std::max(curve_->end(), window_.from));
  for (std::size_t i = 0; i < curve_->size(); ++i) {
    const model::Arc arc = curve_->arc(i);
    const double first = std::max(arc.from, window_.from);
    const double last = std::min(arc.to, window_.to);
    // An instant without a finite value, as where a logarithm starts, adds nothing.
    if (first >= last || (std::isinf(arc.shape.start()) && last - first <= instant * window_.to)) continue;
    const model::Quartic shape = part_of(arc, first, last);
    // The mean of a Bernstein polynomial is that of its controls.
    sum += (last - first) * std::reduce(shape.controls.begin(), shape.controls.end()) / 5;
  }
  return sum;
}

double Measurer::first_at(double level, bool is_rising, double from) const {
  const Relation relation = is_rising ? Relation::greater_equal : Relation::less_equal;
  return when(*curve_, relation, level, {from, observed_.value().last}).first(true).value_or(NAN);
}

double Measurer::time_of_extreme(bool is_highest) {
  const model::Extremes& all = extremes();
  const auto [time, value] = is_highest ? all.highest : all.lowest;
  if (!has_moved(all)) return std::isfinite(value) ? observed_.value().first : time;
  const double room = (is_highest ? equal_peaks : -equal_peaks) * (all.highest.value - all.lowest.value);
  const double near = first_at(value - room, is_highest, observed_.value().first);
  const double gone = near < time ? first_at(value - 2 * room, !is_highest, near) : NAN;
  if (!(gone < time)) return time;
  const model::Extremes first = curve_->extremes(near, gone);
  return is_highest ? first.highest.time : first.lowest.time;
}

double Measurer::time_to_cover(double share) {
  const auto& [lowest, highest, has_nan] = extremes();
  if (!has_moved(extremes())) return NAN;
  const double from = observed_.value().first;
  const double start = curve_->at(from);
  const bool rises = highest.value - start >= (1 - equal_peaks) * (start - lowest.value);
  return first_at(std::lerp(start, rises ? highest.value : lowest.value, share), rises, from);
}

double Measurer::half_life() {
  const double peak = extremes().highest.value;
  if (!(peak > 0) || !has_moved(extremes())) return NAN;
  const double time = time_of_extreme(true);
  const double fallen = first_at(peak / 2, false, time);
  return fallen == model::next_instant(time) ? 0 : fallen - time;
}

const Measurer::Oscillation& Measurer::oscillation() {
  if (oscillation_) return *oscillation_;
  const std::optional<Cycles> found = last_cycles(*curve_, observed_.value());
  return oscillation_.emplace(found ? Oscillation{found->period, found->amplitude, found->last_peak} : Oscillation{});
}

double Measurer::turns(double share) {
  const model::Extremes& all = extremes();
  if (all.has_nan || std::isnan(share)) return NAN;
  if (!has_moved(all)) return 0;
  const double prominence = std::max(share * (all.highest.value - all.lowest.value),
                                     least_turn * std::max(all.highest.value, -all.lowest.value));
  return static_cast<double>(find_turns(*curve_, observed_.value(), prominence).size());
}

double Measurer::take(Measure measure) {
  if (measure == Measure::initial) return at(window_.from);
  if (measure == Measure::final) return at(window_.to);
  if (extremes().has_nan) return NAN;
  switch (measure) {
    case Measure::max: return extremes().highest.value;
    case Measure::min: return extremes().lowest.value;
    case Measure::time_of_max: return time_of_extreme(true);
    case Measure::time_of_min: return time_of_extreme(false);
    case Measure::auc: return integral();
    case Measure::mean: return window_.to > window_.from ? integral() / (window_.to - window_.from) : at(window_.to);
    case Measure::delay: return time_to_cover(tail);
    case Measure::half_time: return time_to_cover(0.5);
    case Measure::rise_time: return time_to_cover(1 - tail) - time_to_cover(tail);
    case Measure::half_life: return half_life();
    case Measure::period: return oscillation().period;
    case Measure::amplitude: return oscillation().amplitude;
    case Measure::last_peak: return oscillation().last_peak;
    default: return turns(usual_turn);
  }
}

Figures Measurer::figures() {
  Figures all;
  for (const Measure measure : tabulated) {
    if (const double value = take(measure); std::isfinite(value)) all[measure] = value;
  }
  if (all[Measure::period]) all[Measure::last_peak] = take(Measure::last_peak);
  return all;
}

std::string_view why_missing(Measure measure) {
  switch (measure) {
    case Measure::period:
    case Measure::last_peak:
    case Measure::amplitude: return "does not oscillate regularly to the end, for two cycles or more";
    case Measure::half_life: return "does not fall to half of its peak";
    case Measure::delay:
    case Measure::half_time:
    case Measure::rise_time: return "does not move";
    case Measure::at: return "has no value at that time";
    default: return "does not have a value throughout";
  }
}

}  // namespace propsynth::logic
