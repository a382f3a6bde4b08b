#include "overview.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "phrases.hpp"
#include "propsynth/features/curve.hpp"
#include "propsynth/model/digits.hpp"

namespace propsynth::report {
namespace {

using features::EnsembleSummary;
using logic::Measure;
using Members = std::vector<const EnsembleSummary*>;

/// A headline names no more species than this.
constexpr std::size_t most_named = 6;
/// Periods that differ by under this share are given as one.
constexpr double same_period = 0.05;

const synth::Behaviour still{"still", "never moves", "never move"};

bool never_moves(const EnsembleSummary& summary) {
  const logic::Figures& figures = summary.figures;
  return !figures.empty() && !summary.moves && !figures[Measure::period] &&
         figures.range() <= features::least_movement * figures.magnitude();
}

/// The time by which a species is put in order.
double moment_of(const EnsembleSummary* summary) {
  const logic::Figures& figures = summary->figures;
  if (figures[Measure::period]) return 0;
  return figures[features::has_peak(figures) ? Measure::time_of_max : Measure::half_time].value_or(HUGE_VAL);
}

/// Where there are many times, an unknown unit is not spelt out.
std::string brief_time(double time, std::string_view time_unit) {
  return time_unit.empty() ? figure(time) : time_figure(time, time_unit);
}

std::string short_name(const EnsembleSummary& summary) { return short_label(summary.species, summary.name); }

/// "24 h" or "20 to 30 h", if most members have a measurement.
std::string common_time(const Members& members, Measure measure, std::string_view time_unit) {
  std::vector<double> times;
  for (const EnsembleSummary* member : members) {
    if (const auto time = member->since_origin()[measure]) times.push_back(*time);
  }
  if (2 * times.size() <= members.size()) return "";
  const features::Interval all = features::hull(times);
  if (all.width() <= same_period * all.high) return time_figure(features::median(times), time_unit);
  return fmt::format("{} to {}", figure(all.low), time_figure(all.high, time_unit));
}

/// These are what a paper about a model is about, if the model has them.
bool is_remarkable(const synth::Behaviour& behaviour) {
  return behaviour.id == "oscillates" || behaviour.id == "adapts" || behaviour.id.starts_with("switches");
}

std::string group_words(const Alike& group, bool is_first, std::string_view time_unit) {
  const auto& [behaviour, members] = group;
  std::string text = members.size() == 1
                         ? fmt::format("{} {}", short_name(*members[0]), behaviour.singular)
                         : fmt::format("{}{} {}", members.size(), is_first ? " species" : "", behaviour.plural);
  const bool is_delayed = text.ends_with("after a delay");
  const std::string time = common_time(members, is_delayed ? Measure::delay : Measure::period, time_unit);
  if (time.empty() || !(is_delayed || behaviour.id == "oscillates" || behaviour.id == "swings")) return text;
  return text + (is_delayed ? " of " : " with a period of ") + time;
}

/// Names the remarkable groups, and then the largest.
std::string behaviour_line(std::span<const Alike> groups, std::string_view time_unit) {
  constexpr std::size_t most_phrases = 4;
  std::vector<const Alike*> named;
  std::size_t others = 0;
  for (const Alike& group : groups) {
    if (!group.behaviour.id.empty()) named.push_back(&group);
    others += group.members.size();
  }
  if (named.empty()) return "";
  // A few species among many make no headline by their kind alone, unless they oscillate.
  std::ranges::stable_sort(named, std::greater(), [&](const Alike* group) {
    const bool leads =
        group->behaviour.id == "oscillates" || (is_remarkable(group->behaviour) && 10 * group->members.size() > others);
    return std::pair(leads, group->members.size());
  });
  std::vector<std::string> phrases;
  for (const Alike* group : named | std::views::take(most_phrases)) {
    phrases.push_back(group_words(*group, phrases.empty(), time_unit));
    others -= group->members.size();
  }
  if (others > 0) phrases.push_back(fmt::format("{} do{} something else", others, others == 1 ? "es" : ""));
  return fmt::format("{}.", fmt::join(phrases, "; "));
}

/// By the last quarter of each median curve.
std::string settled_line(const Members& members) {
  constexpr double most_drift = 0.03;
  const auto has_settled = [](const EnsembleSummary* member) {
    const std::span<const double> curve = member->median;
    if (curve.empty() || member->figures[Measure::period]) return false;
    return !member->moves ||
           features::hull(curve.last(curve.size() / 4)).width() <= most_drift * features::hull(curve).width();
  };
  const bool is_settled = members.size() > 2 && std::ranges::all_of(members, has_settled) &&
                          std::ranges::any_of(members, &EnsembleSummary::moves);
  return is_settled ? "Every species has settled by its horizon." : "";
}

/// Of many, it takes the largest of each stretch of the order, so that the line runs from first to last.
std::string in_order(std::string_view lead, Members members, const std::function<double(const EnsembleSummary*)>& time,
                     std::string_view time_unit) {
  if (members.size() < 2) return "";
  const std::size_t count = members.size();
  std::ranges::stable_sort(members, {}, time);
  const Members all = std::exchange(members, {});
  for (std::size_t part = 0; part < most_named; ++part) {
    const auto edge = [&](std::size_t n) { return all.begin() + static_cast<std::ptrdiff_t>(n * count / most_named); };
    members.append_range(largest({edge(part), edge(part + 1)}, 1));
  }
  std::vector<std::string> steps;
  for (const EnsembleSummary* member : members)
    steps.push_back(fmt::format("{} at {}", short_name(*member), brief_time(time(member), time_unit)));
  return fmt::format("{}{}: {}.", lead, count > most_named ? fmt::format(" ({} of {} species)", most_named, count) : "",
                     fmt::join(steps, ", "));
}

/// A species is activated if it at least doubles.
std::string activation_line(Members members, std::string_view time_unit) {
  const auto oscillates = [](const EnsembleSummary* member) { return member->figures[Measure::period].has_value(); };
  if (2 * std::ranges::count_if(members, oscillates) > std::ssize(members)) return "";
  std::erase_if(members, [](const EnsembleSummary* member) {
    const logic::Figures& of = member->figures;
    const double rise = of.level(Measure::max) - of.level(Measure::initial);
    return of[Measure::period] || !of[Measure::half_time] ||
           rise < std::max(std::abs(of.level(Measure::initial)), of.range() / 2);
  });
  const auto time = [](const EnsembleSummary* member) { return member->since_origin().level(Measure::half_time); };
  return in_order("Order of activation, by when each is half way up", std::move(members), time, time_unit);
}

/// In one sample, counted from the species that swings most.
std::string phase_line(Members members, std::string_view time_unit) {
  std::erase_if(members, [](const EnsembleSummary* member) {
    return !member->figures[Measure::period] || !member->first_sample[Measure::last_peak];
  });
  if (members.empty()) return "";
  const EnsembleSummary* first = largest(members, 1)[0];
  const double period = first->first_sample.level(Measure::period);
  std::erase_if(members, [&](const EnsembleSummary* member) {
    return member->grid.time != first->grid.time ||
           std::abs(member->first_sample.level(Measure::period) - period) > same_period * period;
  });
  const auto lag = [&](const EnsembleSummary* member) {
    const double later = member->first_sample.level(Measure::last_peak) - first->first_sample.level(Measure::last_peak);
    return model::to_digits(later - period * std::floor(later / period), 2);
  };
  return in_order("Order of peaks in a cycle", std::move(members), lag, time_unit);
}

std::string still_line(const Alike& group) {
  if (group.behaviour.id != still.id || group.members.size() < 2) return "";
  std::vector<std::string> names;
  for (const EnsembleSummary* member : group.members | std::views::take(most_named))
    names.push_back(short_name(*member));
  return fmt::format(
      "Never moving: {}{}.", fmt::join(names, ", "),
      group.members.size() > most_named ? fmt::format(" and {} more", group.members.size() - most_named) : "");
}

}  // namespace

std::vector<Summaries> by_condition(const synth::Synthesis& synthesis) {
  const auto same = [](const EnsembleSummary& a, const EnsembleSummary& b) { return a.condition == b.condition; };
  return {std::from_range, std::views::chunk_by(synthesis.summaries, same)};
}

std::vector<Alike> groups_of(Summaries summaries, std::span<const synth::Behaviour> behaviours) {
  std::vector<Alike> groups;
  for (const synth::Behaviour& behaviour : behaviours) groups.push_back({behaviour});
  groups.push_back({{"", "has no robust behaviour", "have no robust behaviour"}});
  groups.push_back({still});
  for (const EnsembleSummary& summary : summaries) {
    const std::string& id = never_moves(summary) ? still.id : summary.behaviour;
    std::ranges::find(groups, id, [](const Alike& group) { return group.behaviour.id; })->members.push_back(&summary);
  }
  std::erase_if(groups, [](const Alike& group) { return group.members.empty(); });
  for (Alike& group : groups) std::ranges::stable_sort(group.members, {}, moment_of);
  return groups;
}

Members largest(Members members, std::size_t count) {
  Members ranked = members;
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const EnsembleSummary* member) { return member->figures.range(); });
  ranked.resize(std::min(count, ranked.size()));
  std::erase_if(members, [&](const EnsembleSummary* member) { return !std::ranges::contains(ranked, member); });
  return members;
}

std::vector<std::string> headlines(std::span<const Alike> groups, std::string_view time_unit) {
  Members all;
  for (const Alike& group : groups) all.append_range(group.members);
  std::vector<std::string> lines{behaviour_line(groups, time_unit), phase_line(all, time_unit),
                                 activation_line(all, time_unit), settled_line(all), still_line(groups.back())};
  std::erase(lines, "");
  return lines;
}

std::string figures(const EnsembleSummary& summary, std::string_view time_unit) {
  using enum Measure;
  const logic::Figures of = summary.since_origin();
  if (of.empty()) return "";
  // What is left of a curve that has all but vanished is not worth its digits.
  const auto level = [&](Measure measure) {
    return figure(std::abs(of.level(measure)) < features::least_movement * of.range() ? 0 : of.level(measure));
  };
  const auto time = [&](Measure measure) { return brief_time(of.level(measure), time_unit); };
  if (of[period])
    return fmt::format("period {}, amplitude {}, mean {}", time(period), figure(of.level(amplitude)), level(mean));
  if (!of[half_time]) return "about " + level(mean);
  const bool dips = features::has_dip(of) && of.level(initial) - of.level(min) > of.level(max) - of.level(initial);
  if (dips)
    return fmt::format("{} → lowest {} at {} → {}", level(initial), level(min), time(time_of_min), level(final));
  if (features::has_peak(of)) {
    return fmt::format("{} → peak {} at {} → {}{}", level(initial), level(max), time(time_of_max), level(final),
                       of[half_life] ? ", half-life " + time(half_life) : "");
  }
  const std::string way = fmt::format("{} → {}", level(initial), level(final));
  if (of.level(delay) > of.level(rise_time) / 2)
    return fmt::format("{}, delay {}, switching time {}", way, time(delay), time(rise_time));
  return fmt::format("{}, half way at {}", way, time(half_time));
}

std::string sparkline(const EnsembleSummary& summary) {
  return sparkline(summary.curve, !summary.moves && !summary.figures[Measure::period]);
}

/// Each cell shows the value that is furthest from the cell before, so that no spike is averaged away.
std::string sparkline(std::span<const double> curve, bool is_flat) {
  constexpr std::size_t plot_width = 20;
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (curve.empty()) return std::string(plot_width, ' ');
  const auto [low, high] = std::ranges::minmax(curve);
  std::string text;
  double shown = curve.front();
  for (std::size_t cell = 0; cell < plot_width; ++cell) {
    if (cell > 0) {
      const std::size_t first = (cell - 1) * (curve.size() - 1) / (plot_width - 1) + 1;
      const std::size_t last = std::max(first, cell * (curve.size() - 1) / (plot_width - 1));
      shown = std::ranges::max(curve.subspan(first, last - first + 1), {},
                               [shown](double value) { return std::abs(value - shown); });
    }
    const double height = is_flat || low == high ? 0.4 : (shown / 2 - low / 2) / (high / 2 - low / 2);
    text += bars.at(std::lround(height * (bars.size() - 1)));
  }
  return text;
}

}  // namespace propsynth::report
