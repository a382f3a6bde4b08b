#include "propsynth/logic/clock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "propsynth/error.hpp"

namespace propsynth::logic {
namespace {

/// A window that misses an observation by this share of the spacing still takes it in, since its ends are rounded.
constexpr double window_tolerance = 1e-6;

bool is_temporal(const Formula& formula) { return formula.kind >= Formula::Kind::eventually; }

/// Calls `visit` with each temporal operator that is inside no other.
template <class Visit>
void for_outermost(const Formula& formula, const Visit& visit) {
  if (is_temporal(formula)) return visit(formula);
  for (const Formula& operand : formula.operands) for_outermost(operand, visit);
}

bool has_unobserved_window(const Formula& formula, double spacing) {
  const Steps steps = to_steps(formula.window, spacing);
  return steps.first > steps.last || (formula.window.to > 0 && steps.last == 0) ||
         std::ranges::any_of(formula.operands,
                             [&](const Formula& part) { return has_unobserved_window(part, spacing); });
}

/// Times that people write are decimals, so 3 less 2.9 has to be the very number 0.1. The instant after such a time
/// stays the instant after.
double earlier_by(double time, double offset) {
  static constexpr std::array powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                     1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
  constexpr int digits = 9;  // Times are matched to about this many digits, at 3 decimal digits to 10 binary ones.
  if (offset == 0 || time < offset / 2) return time - offset;
  const double scale = powers[std::clamp(digits - std::ilogb(time) * 3 / 10, 0, static_cast<int>(powers.size()) - 1)];
  const double whole_time = std::rint(time * scale);
  const double whole_offset = std::rint(offset * scale);
  const double decimal = whole_time / scale;
  if (whole_offset / scale != offset || whole_time < whole_offset) return time - offset;
  if (decimal == time) return (whole_time - whole_offset) / scale;
  return model::next_instant(decimal) == time ? model::next_instant((whole_time - whole_offset) / scale)
                                              : time - offset;
}

}  // namespace

Clock::Clock(std::span<const double> observations) : times_(observations) {
  if (times_.size() < 2) return;
  density_ = static_cast<double>(times_.size() - 1) / (times_.back() - times_.front());
  slip_ = window_tolerance / density_;
  for (std::size_t k = 1; k < times_.size(); ++k) widest_gap_ = std::max(widest_gap_, times_[k] - times_[k - 1]);
}

/// Most observations are evenly spaced, so a guess nearly always saves the search.
std::size_t Clock::count_before(double time) const {
  if (time <= times_.front()) return 0;
  if (time > times_.back()) return times_.size();
  std::size_t guess =
      std::clamp<std::size_t>(static_cast<std::size_t>((time - times_.front()) * density_), 1, times_.size() - 1);
  if (times_[guess] < time) ++guess;
  if (times_[guess - 1] < time && time <= times_[guess]) return guess;
  return std::ranges::lower_bound(times_, time) - times_.begin();
}

double Clock::first_from(double time) const {
  const std::size_t k = count_before(time);
  return k < times_.size() ? times_[k] : HUGE_VAL;
}

std::optional<Stretch> Clock::within(Window window, double time) const {
  if (is_continuous()) return Stretch{time + window.from, time + window.to};
  const std::size_t first = count_before(std::max(time, time + window.from - slip_));
  const std::size_t end = count_before(model::next_instant(time + window.to + slip_));
  return first < end ? std::optional(Stretch{times_[first], times_[end - 1]}) : std::nullopt;
}

Stretch Clock::around(Window window, Stretch stretch) const {
  // Adding an offset here and taking it away again later may round differently.
  constexpr double rounding = 1e-15;
  return {std::max(stretch.first, (stretch.first + window.from) * (1 - rounding) - slip_),
          (stretch.last + window.to) * (1 + rounding) + slip_};
}

bool Clock::always_fills(Window window) const {
  return is_continuous() || is_immediate(window.from) || window.to - window.from + slip_ >= widest_gap_;
}

double Clock::first_reaching(double time, double offset) const {
  return is_continuous() ? earlier_by(time, offset) : first_from(time - offset - slip_);
}

double Clock::first_past(double time, double offset) const {
  if (is_continuous()) return earlier_by(time, offset);
  const std::size_t earlier = count_before(time);
  return earlier == 0 || is_immediate(offset) ? first_from(time) : first_from(times_[earlier - 1] - offset + slip_);
}

Steps to_steps(Window window, double spacing) {
  const auto whole = [](double steps) {
    return static_cast<std::size_t>(std::clamp(steps, 0.0, static_cast<double>(most_observations)));
  };
  return {whole(std::ceil(window.from / spacing - window_tolerance)),
          whole(std::floor(window.to / spacing + window_tolerance))};
}

bool falls_between_observations(const Formula& formula, double spacing) {
  bool found = false;
  for_outermost(formula, [&](const Formula& outer) {
    for (const Formula& operand : outer.operands) found |= has_unobserved_window(operand, spacing);
  });
  return found;
}

std::vector<double> observation_times(const Formula& formula, const model::Grid& grid) {
  const double spacing = grid.spacing();
  const std::size_t count = std::max(grid.points, to_steps({0, extent(formula)}, spacing).last + 1);
  if (count > most_observations) {
    throw InputError(
        fmt::format("the formula looks ahead to time {:g}, which at a spacing of {:g} is more than {} "
                    "observations; use a longer horizon or fewer points",
                    extent(formula), spacing, most_observations));
  }
  std::vector<double> times = grid.times(count);
  const auto add_ends = [&](Window window) {
    for (const double end : {window.from, window.to}) {
      const Steps steps = to_steps({end, end}, spacing);
      if (steps.first > steps.last || (end > 0 && steps.last == 0)) times.push_back(end);
    }
  };
  for_outermost(formula, [&](const Formula& outer) { add_ends(outer.window); });
  for_each_term(formula, [&](const Term& term) {
    if (term.kind == Term::Kind::measurement) add_ends(term.window);
    return true;
  });
  if (times.size() == count) return times;
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return times;
}

}  // namespace propsynth::logic
