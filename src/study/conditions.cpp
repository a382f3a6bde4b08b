#include "propsynth/study/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <utility>

#include "propsynth/model/digits.hpp"
#include "propsynth/properties/conditions.hpp"
#include "propsynth/study/values.hpp"

namespace propsynth::study {
namespace {

namespace limits = properties::limits;

std::vector<std::string> parts(std::string_view text, const char* separator) {
  std::vector<std::string> result;
  boost::split(result, text, boost::is_any_of(separator));
  for (std::string& part : result) boost::trim(part);
  return result;
}

std::vector<double> log_range(const std::vector<std::string>& bounds) {
  constexpr std::uint64_t usual_doses = 10;
  if (bounds.size() > 3) throw InputError("expected ID=A,B,C or ID=LO:HI:N");
  const double low = parse_number(bounds[0], limits::positive);
  const double high = parse_number(bounds[1], limits::positive);
  const std::uint64_t count = bounds.size() == 3 ? parse_count(bounds[2], 2, properties::most_conditions) : usual_doses;
  if (low >= high) throw InputError("expected LO:HI with the lower bound first");
  // Few digits, since each dose names its condition.
  const double ratio = std::pow(high / low, 1 / static_cast<double>(count - 1));
  const int digits = std::max(3, 2 - static_cast<int>(std::log10(ratio - 1)));
  std::vector<double> doses{low};
  while (doses.size() + 1 < count)
    doses.push_back(model::to_digits(low * std::pow(ratio, static_cast<double>(doses.size())), digits));
  doses.push_back(high);
  return doses;
}

void add_value_or_link(sim::Condition& condition, std::string_view item) {
  const auto [id, text] = parse_assignment(item);
  const std::string value = boost::trim_copy(std::string(text));
  if (value.starts_with('_') || std::isalpha(static_cast<unsigned char>(value[0])) != 0) {
    insert_once(condition.follow, id, value);
  } else {
    add_value(condition.set, item);
  }
  if (condition.set.contains(id) && condition.follow.contains(id)) throw InputError(id + " is given two values");
}

sim::TimedChange parse_timing(const std::string& text) {
  sim::TimedChange change;
  const auto every = boost::ifind_first(text, "every");
  const std::string start(text.begin(), every.empty() ? text.end() : every.begin());
  const Duration time = parse_moment(start);
  std::tie(change.time, change.time_unit) = std::pair(time.amount, time.unit_seconds.value_or(0));
  if (every.empty()) return change;
  const Duration period = parse_duration(std::string(every.end(), text.end()));
  std::tie(change.period, change.period_unit) = std::pair(period.amount, period.unit_seconds.value_or(0));
  return change;
}

}  // namespace

std::vector<sim::TimedChange> parse_timed_changes(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos)
    throw InputError(
        fmt::format("expected 'T: ID=VALUE', 'T: ID+=VALUE' or 'T every P: ID+=VALUE', found '{:.60}'", text));
  const sim::TimedChange timing = parse_timing(std::string(text.substr(0, colon)));
  std::vector<sim::TimedChange> changes;
  for (const std::string& item : parts(text.substr(colon + 1), ",")) {
    const auto [left, value] = parse_assignment(item);
    sim::TimedChange& change = changes.emplace_back(timing);
    if (left.ends_with('*') || left.ends_with('/'))
      throw InputError(fmt::format("expected =, += or -=, found '{:.60}'", item));
    change.adds = left.ends_with('+') || left.ends_with('-');
    change.id = boost::trim_copy(left.substr(0, left.size() - (change.adds ? 1 : 0)));
    change.value = (left.ends_with('-') ? -1 : 1) * parse_number(value, limits::finite);
  }
  return changes;
}

sim::Condition parse_condition(std::string_view text) {
  const std::size_t colon = text.find(':');
  sim::Condition condition{.name = boost::trim_copy(std::string(text.substr(0, colon)))};
  properties::require_condition_name(condition.name);
  if (colon == std::string_view::npos) return condition;
  for (const std::string& item : parts(text.substr(colon + 1), ",")) {
    if (item.contains(':')) {
      condition.at.append_range(
          parse_timed_changes(item.substr(boost::istarts_with(item, "at ") ? item.find(' ') : 0)));
    } else if (boost::istarts_with(item, "disable ")) {
      condition.disable.insert(boost::trim_copy(item.substr(item.find(' '))));
    } else if (boost::istarts_with(item, "clamp ")) {
      add_value(condition.clamp, item.substr(item.find(' ')));
    } else {
      add_value_or_link(condition, item);
    }
  }
  for (const auto& entry : condition.clamp) {
    if (condition.set.contains(entry.first) || condition.follow.contains(entry.first))
      throw InputError(entry.first + " is both set and clamped");
  }
  return condition;
}

Scan parse_scan(std::string_view text) {
  const auto [id, values] = parse_assignment(text);
  if (values.find(':') != std::string_view::npos) return {id, log_range(parts(values, ":"))};
  Scan scan{id};
  for (const std::string& dose : parts(values, ",")) scan.doses.push_back(parse_number(dose, limits::finite));
  return scan;
}

std::vector<sim::Condition> choose_conditions(std::vector<sim::Condition> asked, std::span<const Scan> scans,
                                              std::span<const sim::Condition> stored) {
  for (sim::Condition& condition : asked) {
    if (condition != sim::Condition{condition.name}) continue;
    if (condition.name == sim::nominal_name && has_chosen(stored)) condition.name.clear();
    const auto known = std::ranges::find(stored, condition.name, &sim::Condition::name);
    if (known != stored.end()) {
      condition = *known;
    } else if (condition.name.find('=') != std::string::npos) {
      add_value(condition.set, condition.name);
    }
  }
  if (asked.empty()) asked.emplace_back();
  for (const Scan& scan : scans) {
    if (asked.size() * scan.doses.size() > properties::most_conditions)
      throw InputError(fmt::format("there are more than {} conditions", properties::most_conditions));
    for (const sim::Condition& condition : std::exchange(asked, {})) {
      if (condition.gives_value(scan.id))
        throw InputError(
            fmt::format("the condition {} gives {} a value, so that cannot be scanned", condition.name, scan.id),
            {at_fault(Setting::scan)});
      for (const double dose : scan.doses) {
        sim::Condition& dosed = asked.emplace_back(condition);
        dosed.name += fmt::format("{}{}={}", condition.name.empty() ? "" : "+", scan.id, dose);
        dosed.set[scan.id] = dose;
      }
    }
  }
  for (const sim::Condition& condition : asked) {
    if (std::ranges::count(asked, condition.name, &sim::Condition::name) > 1)
      throw InputError("two conditions are called " + condition.name);
  }
  return asked;
}

}  // namespace propsynth::study
