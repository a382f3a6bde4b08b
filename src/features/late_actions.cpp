#include "propsynth/features/late_actions.hpp"

#include <ranges>

#include "time_scale.hpp"

namespace propsynth::features {
namespace {

/// Times this close are the same one, as after a change of unit.
constexpr double rounding = 1e-6;
/// Recording looks further and takes smaller responses than noticing, so that a borderline action cannot seem new.
constexpr std::size_t recording_sensitivity = 2;
constexpr std::size_t noticing_sensitivity = 1;
/// At a sensitivity of 1, a curve within this many times the engine's negligible value is solver noise.
constexpr double late_noise_factor = 20;

struct LateAction {
  std::string species;
  double time;
  bool is_fixed;
};

/// Lists the actions by species, and then in order of time.
std::vector<LateAction> find_late_actions(const sim::Engine& engine, const TimeBySpecies& horizons,
                                          std::size_t sensitivity) {
  const sim::Exploration exploration{.horizon = farthest,
                                     .most_steps = sensitivity * usual_steps,
                                     .columns = std::ranges::to<std::vector>(std::views::keys(horizons))};
  const sim::Path path = engine.explore(exploration);
  const double negligible = engine.traits().negligible;
  const auto factor = static_cast<double>(sensitivity);
  std::vector<LateAction> found;
  for (std::size_t column = 0; column < path.curves.size(); ++column) {
    const std::string& species = exploration.columns[column];
    const TimeCourse course(path.times, path.curves[column]);
    if (course.size() < 2) continue;
    const double horizon = horizons.at(species) * (1 - factor * rounding);
    const bool is_noise = factor * hull(course.values()).magnitude() <= late_noise_factor * negligible;
    bool has_recurred = false;
    for (const auto& [time, is_fixed, reaches] : path.actions) {
      if (time < horizon || time > farthest || !reaches[column] || (has_recurred && !is_fixed)) continue;
      // If the steps ran out before an action, its effect has to be assumed.
      if (time <= course.end() && (is_noise || !responds(course, time, factor))) continue;
      found.push_back({species, time, is_fixed});
      has_recurred |= !is_fixed;
    }
    if (const auto time = sudden_move_after(course, horizon, factor); time && !is_noise)
      found.push_back({species, *time, false});
  }
  return found;
}

}  // namespace

TimeBySpecies record_late_actions(const sim::Engine& engine, const TimeBySpecies& horizons,
                                  properties::LateActions& record) {
  if (horizons.empty()) return {};
  std::vector<LateAction> actions = find_late_actions(engine, horizons, recording_sensitivity);
  // A shorter run has to assume effects that a longer one rules out.
  if (engine.traits().is_timed) actions.append_range(find_late_actions(engine, horizons, noticing_sensitivity));
  TimeBySpecies fixed;
  for (const auto& [species, time, is_fixed] : actions) {
    record.species.insert(species);
    if (!is_fixed) continue;
    record.times.insert(time);
    fixed.emplace(species, time);
  }
  return fixed;
}

TimeBySpecies notice_late_actions(const sim::Engine& engine, const TimeBySpecies& horizons,
                                  const properties::LateActions& record) {
  if (horizons.empty() || !engine.traits().is_timed) return {};
  TimeBySpecies noticed;
  for (const auto& [species, time, is_fixed] : find_late_actions(engine, horizons, noticing_sensitivity)) {
    const auto known = record.times.lower_bound(time * (1 - rounding));
    const bool is_new_time = is_fixed && (known == record.times.end() || *known > time * (1 + rounding));
    if (is_new_time || !record.species.contains(species)) noticed.emplace(species, time);
  }
  return noticed;
}

}  // namespace propsynth::features
