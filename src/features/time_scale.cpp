#include "time_scale.hpp"

#include <cmath>
#include <optional>
#include <tuple>

#include "propsynth/features/horizon.hpp"
#include "time_course.hpp"

namespace propsynth::features {
namespace {

constexpr double noise = 1e-5;            // Movement under this share of a curve's size is solver error.
constexpr double rounding_error = 1e-15;  // Movement under this share of the range is lost in a double.
constexpr double quiet = 0.03;            // Movement under this share of the range so far counts as rest.
constexpr double quiet_for = 20;          // A rest ends a stage if it lasts to this many times its start.
constexpr double least_shown = 0.42;      // A horizon shows at least this share of all that a curve will ever move.
constexpr double peak_depth = 0.05;       // A peak is seen if a point comes within this share of the range of its top.
constexpr double furthest_drift = 1e4;    // A drift later than this many first stages is a leak, and is not followed.
constexpr std::size_t most_followed_turns = 40;  // An oscillation is followed for no more turns than this.
constexpr double least_departure = 0.2;    // A curve has left its start once it moves by this share of that value.
constexpr double least_sudden_move = 0.1;  // A sudden move covers at least this share of the range.
constexpr double least_visible = 1e-3;     // Movement under this share of the range is too small to show.
/// A horizon of over this many times the time of a peak would squeeze that peak into the first few points.
constexpr double peak_time_factor = 25;
/// A horizon of this many times the bulk of a movement shows that movement well.
constexpr double bulk_time_factor = 4;

/// When the last sudden move ends: a dose or a switch, as against a slow leak. A plain exponential never moves by
/// more than 0.37 of its range while time grows by a factor of e.
double last_sudden_move(const TimeCourse& course) {
  double time = 0;
  double moved = 0;
  for (std::size_t k = 1; k < course.size(); ++k) {
    const double step = std::abs(course.values()[k] - course.values()[k - 1]) / course.range();
    moved = step * course.time(k) >= course.time(k) - course.time(k - 1) ? moved + step : 0;
    if (moved > least_sudden_move) time = course.time(k);
  }
  return time;
}

/// The first time from `earliest` to `latest` at which the curve comes to rest.
std::optional<double> first_rest(const TimeCourse& course, double earliest, double latest) {
  // Each test scans the curve, so the tested times are at least this ratio apart.
  constexpr double search_ratio = 1.05;
  double next = earliest;
  for (std::size_t k = course.index(earliest); k < course.size() && course.time(k) <= latest; ++k) {
    if (course.time(k) < next) continue;
    next = search_ratio * course.time(k);
    if (course.stays_within(quiet * course.covered(k), k, course.index(quiet_for * course.time(k)))) {
      return course.time(k);
    }
  }
  return std::nullopt;
}

/// A long, low tail must not squeeze the bulk of the movement, or an early peak, into the first few points.
TimeScale until_rest(const TimeCourse& course, double rest) {
  constexpr double tail_share = 0.2;  // The tail is this last share of the movement, and the bulk is all before it.
  // The horizon is at most these multiples of the times at which the bulk ends and the curve rests.
  constexpr double most_bulk_times = 15;
  constexpr double most_rest_times = 10;
  constexpr double ideal_rest_times = 1.8;  // The horizon shows the plateau as well as the way to it.
  std::size_t tail_start = course.index(rest);
  const double tail = tail_share * course.covered(tail_start);
  for (Interval seen; tail_start > 0; --tail_start) {
    seen.add(course.values()[tail_start]);
    if (seen.width() > tail) break;
  }
  const double bulk = course.time(tail_start + 1);
  double longest = std::min(most_bulk_times * bulk, most_rest_times * rest);
  const Turns turns = find_turns(course.values().first(tail_start + 2), tail, 1);
  if (!turns.at.empty())
    longest = std::min(longest, std::max(peak_time_factor * course.time(turns.at[0]), bulk_time_factor * bulk));
  const double ideal = std::min(ideal_rest_times * rest, longest);
  return {.kind = TimeScale::Kind::definite, .shortest = shortest_share * ideal, .ideal = ideal, .longest = longest};
}

TimeScale for_some_periods(const TimeCourse& course, const Turns& turns) {
  // At two turns a period, a horizon shows three to ten periods, and ideally four.
  constexpr std::size_t fewest_shown_turns = 6;
  constexpr std::size_t ideal_shown_turns = 8;
  constexpr std::size_t most_shown_turns = 20;
  const auto turn = [&](std::size_t n) { return n <= turns.at.size() ? course.time(turns.at[n - 1]) : course.end(); };
  const double grown = std::min(course.time_to_cover(least_shown * course.range()), turn(most_followed_turns));
  const double ideal = std::max(turn(ideal_shown_turns), grown);
  return {.kind = TimeScale::Kind::definite,
          .shortest = std::max(turn(fewest_shown_turns), grown),
          .ideal = ideal,
          .longest = std::max(std::min(turn(most_shown_turns), longest_factor * ideal), ideal)};
}

/// Whether swings that outlast the run are on their way to nothing. Those that approach a cycle shrink ever less.
bool keeps_shrinking(const TimeCourse& course) {
  // From each quarter of the run to the next, the logarithm of the swing must fall, and at a rate that keeps up.
  constexpr double least_decay = 0.03;
  constexpr double least_decay_ratio = 0.5;
  const auto swing = [&](double quarter) {
    return course.between(quarter * course.end() / 4, (quarter + 1) * course.end() / 4).width();
  };
  const double earlier = std::log(swing(1) / swing(2));
  const double later = std::log(swing(2) / swing(3));
  return later > least_decay && earlier > least_decay && later > least_decay_ratio * earlier;
}

/// Whether the widest swing is one of the first two, or is followed by a few more. A late, larger wave is neither.
bool swings_shrink(const TimeCourse& course, const Turns& turns) {
  constexpr double clearly_wider = 1.1;  // Of swings that are about equal, the first counts as the widest.
  std::size_t widest = 0;
  double width = 0;
  for (std::size_t n = 0; n < turns.at.size(); ++n) {
    const double swing = std::abs(course.values()[turns.at[n]] - course.values()[n == 0 ? 0 : turns.at[n - 1]]);
    if (swing > clearly_wider * width) std::tie(widest, width) = std::pair(n, swing);
  }
  return widest < 2 || widest + 2 < turns.at.size();
}

TimeScale while_growing(const TimeCourse& course) {
  // Past a few doublings, all but the end of an exponential looks flat, so its second half may grow only this much.
  constexpr double most_growth = 30;
  constexpr double ideal_growth = 10;  // Ideally, the curve moves by this many times its initial value.
  std::size_t last = course.size() - 1;
  const auto is_explosive = [&](double time) {
    const auto covered_by = [&](double share) { return course.covered(course.index(share * time)); };
    const double growth = covered_by(1) / covered_by(0.5);
    // A power of time grows by the same ratio at each doubling of time, and an exponential by ever more.
    return growth > most_growth && growth > 2 * covered_by(0.5) / covered_by(0.25);
  };
  while (last > 1 && is_explosive(course.time(last))) --last;
  const double longest = course.time(last);
  const double start = std::abs(course.values()[0]);
  const double shortest = std::min(2 * course.time_to_cover(least_departure * start), longest);
  const double ideal = start > 0 ? course.time_to_cover(ideal_growth * start) : default_horizon;
  return {.kind = TimeScale::Kind::endless,
          .shortest = shortest,
          .ideal = std::clamp(ideal, shortest, longest),
          .longest = longest};
}

TimeScale time_scale(const TimeCourse& course) {
  // A curve oscillates if it has this many turns. One that settles needs more, or else it is followed until it rests.
  constexpr std::size_t least_sustained_turns = 4;
  constexpr std::size_t least_damped_turns = 14;
  const std::size_t half_way = std::min(course.index(course.end() / 2), course.size() - 2);
  const bool settles = course.stays_within(quiet * course.range(), half_way, course.size() - 1);
  const Turns turns = find_turns(course.values(), least_prominence * course.range(), most_followed_turns);
  if (turns.at.size() >= (settles ? least_damped_turns : least_sustained_turns)) {
    TimeScale scale = for_some_periods(course, turns);
    scale.dies_down = (settles || keeps_shrinking(course)) && swings_shrink(course, turns);
    scale.first_turn = course.time(turns.at[0]);
    scale.shows_periods = true;
    return scale;
  }

  // A first stage is enough if it shows a fair part of the whole, or if the curve never settles.
  const double least_stage = std::max(least_departure * std::abs(course.values()[0]), rounding_error * course.range());
  const double earliest = settles
                              ? std::max(course.time_to_cover(least_shown * course.range()), last_sudden_move(course))
                              : course.time_to_cover(least_stage);
  const std::optional<double> rest = first_rest(course, earliest, settles ? course.end() : course.end() / quiet_for);
  if (!rest) return while_growing(course);
  TimeScale scale = until_rest(course, *rest);
  scale.dies_down = swings_shrink(course, turns);
  if (!turns.at.empty()) scale.first_turn = course.time(turns.at[0]);
  scale.rest = *rest;
  return scale;
}

/// A curve that has come to rest may go on, slowly, to quite another level. That counts if it is a fair part of the
/// range, or if the curve doubles from what a first fall left of it.
void follow_drift(const TimeCourse& course, TimeScale& scale) {
  constexpr double least_drift = 0.2;
  constexpr double least_doubling_drift = 0.02;
  const double far = furthest_drift * scale.rest;
  const std::size_t k = course.index(scale.rest);
  const Interval later = course.between(scale.rest, far);
  const double part = later.width() / course.covered(course.index(far));
  const Interval resting = course.between(scale.rest, quiet_for * scale.rest);
  const double left = std::max({resting.low, -resting.high, 0.0});
  const bool doubles = course.between(quiet_for * scale.rest, far).magnitude() > 2 * left;
  if (part < (doubles ? least_doubling_drift : least_drift)) return;
  const TimeScale drift = time_scale(TimeCourse(course.times().subspan(k), course.values().subspan(k)));
  if (drift.kind == TimeScale::Kind::definite && drift.ideal > scale.ideal && drift.ideal < 2 * far) scale = drift;
}

/// Lengthens the horizons to take in an action and the response to it.
void reach_past(const TimeCourse& course, double action, TimeScale& scale) {
  // The time allowed for the response lies between these multiples of the time until the action.
  constexpr double least_response = 0.2;
  constexpr double most_response = 10;
  const std::size_t k = course.index(action);
  std::vector<double> since(course.times().begin() + static_cast<std::ptrdiff_t>(k), course.times().end());
  for (double& time : since) time = std::max(time - action, 0.0);
  const TimeCourse response(since, course.values().subspan(k));
  const bool moves = response.size() > 1 && response.range() > noise * hull(response.values()).magnitude();
  const TimeScale after = moves ? time_scale(response) : TimeScale{};
  const double enough = after.kind == TimeScale::Kind::definite ? after.shortest : 0;
  const double shortest = action + std::max(std::min(enough, most_response * action), least_response * action);
  if (scale.shortest >= shortest) return;
  scale.kind = TimeScale::Kind::definite;
  scale.shortest = shortest;
  scale.ideal = std::max(scale.ideal, shortest);
  scale.longest = std::max(scale.longest, 2 * shortest);
}

/// For how long the curve is within `depth` of its value at `top`.
double width_at(const TimeCourse& course, std::size_t top, double depth) {
  const auto drop = [&](std::size_t k) { return std::abs(course.values()[k] - course.values()[top]); };
  const auto crossing = [&](std::size_t inside, std::size_t outside) {
    const double share = (depth - drop(inside)) / (drop(outside) - drop(inside));
    return std::lerp(course.time(inside), course.time(outside), share);
  };
  std::size_t before = top;
  std::size_t after = top;
  while (drop(before - 1) <= depth) --before;
  while (drop(after + 1) <= depth) ++after;
  return crossing(after, after + 1) - crossing(before, before - 1);
}

/// One spike that the finest grid resolves is worth more than several that it hits or misses by chance.
void resolve_first_spike(const TimeCourse& course, TimeScale& scale) {
  constexpr double most_spacing = 1.5;  // The finest grid's points may be this many widths of the peak apart.
  const Turns turns = find_turns(course.values(), least_shown * course.range(), 1);
  if (turns.at.empty()) return;
  const double width = width_at(course, turns.at[0], peak_depth * course.range());
  const double longest = std::max(most_spacing * point_counts.back() * width, 2 * course.time(turns.at[0]));
  for (double* horizon : {&scale.shortest, &scale.ideal, &scale.longest}) *horizon = std::min(*horizon, longest);
}

}  // namespace

bool responds(const TimeCourse& course, double action, double sensitivity) {
  constexpr double response_time = 100;  // A response is looked for up to this many times the time of the action.
  // A response must be over these shares of the range (or of the level, if that is less) and of the level.
  constexpr double least_share_of_range = 0.04;
  constexpr double least_share_of_level = 0.01;
  if (course.size() < 2 || action > course.end()) return false;
  const Interval later = course.between(action, response_time * action);
  const double range = course.covered(course.index(response_time * action));
  return sensitivity * later.width() >
             std::max(least_share_of_range * std::min(range, later.magnitude()), least_visible * range) &&
         sensitivity * later.width() > least_share_of_level * later.magnitude();
}

std::optional<double> sudden_move_after(const TimeCourse& course, double time, double sensitivity) {
  constexpr double least_range = 0.2;  // The range so far counts as at least this share of the level.
  double moved = 0;
  for (std::size_t k = course.index(time) + 1; k < course.size(); ++k) {
    const double scale = std::max(course.covered(k), least_range * std::abs(course.values()[k]));
    const double step = sensitivity * std::abs(course.values()[k] - course.values()[k - 1]) / scale;
    moved = step * course.time(k) >= 2 * (course.time(k) - course.time(k - 1)) ? moved + step : 0;
    if (moved > least_sudden_move) return course.time(k);
  }
  return std::nullopt;
}

double squeezed_stage(const TimeCourse& course, std::span<const double> actions, double horizon) {
  constexpr double squeezed = 0.03;      // A stage within this share of the horizon gets too few points.
  constexpr double lookahead = 3;        // The stage is looked for in this many times that share.
  constexpr double faint_share = 0.04;   // A stage that moves by no more than this share of its size is ignored.
  constexpr double action_factor = 1.5;  // A stage runs to this many times the time of an action, to show the response.
  if (course.size() < 3) return HUGE_VAL;
  const double range = course.covered(course.index(horizon));
  const std::size_t count = course.index(lookahead * squeezed * horizon);
  const TimeCourse first(course.times().first(count), course.values().first(count));
  if (first.size() < 3 ||
      first.range() <= std::max(least_visible * range, faint_share * hull(first.values()).magnitude()))
    return HUGE_VAL;

  // A stage either settles or oscillates, or else covers much of the range before a long tail.
  const TimeScale scale = time_scale(first);
  double stage = scale.kind == TimeScale::Kind::definite ? scale.ideal : HUGE_VAL;
  if (stage > squeezed * horizon) stage = bulk_time_factor * course.time_to_cover(least_shown * range);
  if (stage > squeezed * horizon || !(stage > instant)) return HUGE_VAL;
  for (const double action : actions) {
    if (action < squeezed * horizon && responds(course, action, 1)) stage = std::max(stage, action_factor * action);
  }
  return stage;
}

TimeScale time_scale(Curve times, Curve values, std::span<const double> actions, double faint_share,
                     double faint_range) {
  constexpr double action_sensitivity = 2;  // The horizon takes in even a weak response to an action.
  const TimeCourse course(times, values);
  if (course.size() < 2 || !std::isfinite(course.range())) return {};
  const double size = hull(course.values()).magnitude();
  if (course.range() <= std::max(noise * size, faint_range)) return {};
  TimeScale scale = time_scale(course);
  const double first_stage = scale.kind == TimeScale::Kind::definite ? scale.ideal : HUGE_VAL;
  if (scale.rest > 0) follow_drift(course, scale);
  resolve_first_spike(course, scale);
  scale.first_stage = std::min(first_stage, scale.kind == TimeScale::Kind::definite ? scale.ideal : HUGE_VAL);
  const auto last = std::find_if(actions.rbegin(), actions.rend(),
                                 [&](double time) { return responds(course, time, action_sensitivity); });
  if (last != actions.rend() && *last > instant) reach_past(course, *last, scale);
  // A series of doses that stops must not be taken for a damped oscillation.
  if (std::ranges::any_of(actions,
                          [&](double time) { return time > scale.first_turn && sudden_move_after(course, time, 1); }))
    scale.dies_down = false;
  if (!(scale.ideal > instant)) return {};
  if (course.range() < faint_share * size) scale.kind = TimeScale::Kind::faint;
  return scale;
}

double spike_stage(const TimeCourse& course, double horizon) {
  constexpr double least_range = 0.01;  // A curve that moves by no more than this share of its size has no spike.
  // A spike is lost if the finest grid's points are over this many of its widths apart.
  constexpr double most_spacing = 3;
  if (course.size() < 3) return HUGE_VAL;
  const Curve shown = course.values().first(course.index(horizon) + 1);
  const Interval levels = hull(shown);
  if (levels.width() <= least_range * levels.magnitude()) return HUGE_VAL;
  for (const double level : {levels.high, levels.low}) {
    if (std::min(std::abs(level - shown.front()), std::abs(level - shown.back())) <= least_shown * levels.width())
      continue;
    const std::size_t top = std::ranges::find(shown, level) - shown.begin();
    const double longest = point_counts.back() * width_at(course, top, peak_depth * levels.width());
    if (horizon > most_spacing * longest)
      return std::max(std::min(peak_time_factor * course.time(top), longest), 2 * course.time(top));
  }
  return HUGE_VAL;
}

std::size_t points_needed(Curve times, Curve values, double horizon) {
  // A peak is worth more points only if the range is over `least_range` of the size, and the peak stands out from both
  // ends by over `least_height` of the range.
  constexpr double least_range = 0.02;
  constexpr double least_height = 0.1;
  const TimeCourse course(times, values);
  if (course.size() < 3) return point_counts.front();
  const Curve shown = course.values().first(course.index(horizon) + 1);
  const Interval levels = hull(shown);
  if (levels.width() <= least_range * levels.magnitude()) return point_counts.front();

  std::size_t points = point_counts.front();
  for (const double level : {levels.low, levels.high}) {
    if (std::min(std::abs(level - shown.front()), std::abs(level - shown.back())) <= least_height * levels.width())
      continue;
    const double intervals =
        horizon / width_at(course, std::ranges::find(shown, level) - shown.begin(), peak_depth * levels.width());
    // More points are no help with a spike that is over long before the finest grid's next one.
    constexpr double hopeless_spacing = 30.0;
    if (intervals > hopeless_spacing * point_counts.back()) continue;
    const auto* enough =
        std::ranges::find_if(point_counts, [&](std::size_t n) { return static_cast<double>(n) > intervals; });
    points = std::max(points, enough == point_counts.end() ? point_counts.back() : *enough);
  }
  return points;
}

}  // namespace propsynth::features
