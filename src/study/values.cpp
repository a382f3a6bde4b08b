#include "propsynth/study/values.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "propsynth/error.hpp"

namespace propsynth::study {
namespace {

namespace limits = properties::limits;

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
  throw InputError(fmt::format("expected {}, found '{:.60}'", expected, text));
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

template <class Number>
std::optional<Number> to_number(std::string_view text) {
  text = trimmed(text);
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

/// `5%` or `0.05`
std::optional<double> to_share(std::string_view text) {
  if (!text.ends_with('%')) return to_number<double>(text);
  return to_number<double>(text.substr(0, text.size() - 1)).transform([](double percent) { return percent / 100; });
}

sim::Range parse_range(std::string_view text, const limits::Limit& limit) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) refuse(text, "LO:HI");
  const sim::Range range{parse_number(text.substr(0, colon), limit), parse_number(text.substr(colon + 1), limit)};
  if (range.low > range.high) refuse(text, "LO:HI with the lower bound first");
  return range;
}

}  // namespace

double Duration::in(const std::optional<model::TimeUnit>& unit) const {
  if (!unit_seconds) return amount;
  if (!unit) throw InputError("the model does not declare its time unit, so give a plain number in its own unit");
  const double time = amount * *unit_seconds / unit->seconds;
  if (!limits::positive.admits(time)) throw InputError("out of range in the model's time unit");
  return time;
}

double parse_number(std::string_view text, const limits::Limit& limit) {
  const std::optional<double> value = to_number<double>(text);
  if (!value || !limit.admits(*value)) refuse(text, limit.expected);
  return *value;
}

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> value = to_number<std::uint64_t>(text);
  if (!value || *value < least || *value > most) refuse(text, fmt::format("a whole number from {} to {}", least, most));
  return *value;
}

double parse_fraction(std::string_view text, std::string_view expected) {
  text = trimmed(text);
  const double fraction = to_share(text).value_or(-1);
  if (!limits::spread.admits(fraction)) refuse(text, fmt::format("{}, of at most 100%", expected));
  return fraction;
}

sim::Spread parse_spread(std::string_view text) {
  text = trimmed(text);
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos)
    return text.contains(':') ? sim::Spread(parse_range(text, limits::finite)) : parse_fraction(text);
  const std::string name = text.ends_with(')') ? boost::to_lower_copy(std::string(trimmed(text.substr(0, open)))) : "";
  const std::string_view argument = trimmed(text.substr(open + 1, text.size() - open - 2));
  if (name == "loguniform") return sim::LogUniform{parse_range(argument, limits::positive)};
  if (name != "lognormal" && name != "normal") refuse(text, "lognormal(S), normal(S) or loguniform(LO:HI)");
  const limits::Limit& limit = name == "normal" ? limits::share_deviation : limits::deviation;
  const double deviation = to_share(argument).value_or(0);
  if (!limit.admits(deviation)) refuse(argument, limit.expected);
  return name == "normal" ? sim::Spread(sim::Normal{deviation}) : sim::LogNormal{deviation};
}

std::string print_spread(const sim::Spread& spread) {
  if (const auto* fraction = std::get_if<double>(&spread)) return fmt::to_string(*fraction);
  if (const auto* normal = std::get_if<sim::Normal>(&spread)) return fmt::format("normal({})", normal->deviation);
  if (const auto* skewed = std::get_if<sim::LogNormal>(&spread)) return fmt::format("lognormal({})", skewed->deviation);
  const std::string range = fmt::format("{}:{}", bounds_of(spread)->low, bounds_of(spread)->high);
  return std::holds_alternative<sim::Range>(spread) ? range : fmt::format("loguniform({})", range);
}

std::pair<std::string, std::string_view> parse_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string_view id = trimmed(text.substr(0, equals));
  if (equals == std::string_view::npos || id.empty()) refuse(text, "ID=VALUE");
  return {std::string(id), text.substr(equals + 1)};
}

model::Unknown parse_unknown(std::string_view text) {
  const auto [id, range] = parse_assignment(text);
  const std::size_t colon = range.find(':');
  if (colon == std::string_view::npos) refuse(text, "ID=LO:HI");
  return {id, parse_number(range.substr(0, colon), limits::finite),
          parse_number(range.substr(colon + 1), limits::finite)};
}

void add_value(sim::Values& values, std::string_view text) {
  const auto [id, value] = parse_assignment(text);
  insert_once(values, id, parse_number(value, limits::finite));
}

Duration parse_duration(std::string_view text) {
  text = trimmed(text);
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const double amount = to_number<double>(text.substr(0, digits)).value_or(0);
  const std::string_view suffix = trimmed(text.substr(digits));
  if (limits::positive.admits(amount)) {
    if (suffix.empty()) return {amount};
    if (const std::optional<double> seconds = model::seconds_in(suffix)) return {amount, seconds};
  }
  refuse(text, fmt::format("a time over 0, alone or followed by {}", model::known_units));
}

Duration parse_moment(std::string_view text) {
  const bool is_zero = to_number<double>(text.substr(0, text.find_last_of("0123456789.") + 1)) == 0;
  return is_zero ? Duration{} : parse_duration(text);
}

std::pair<std::optional<Duration>, Duration> parse_times(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {std::nullopt, parse_duration(text)};
  const Duration end = parse_duration(text.substr(colon + 1));
  Duration start = parse_moment(text.substr(0, colon));
  if (start.amount == 0) return {std::nullopt, end};
  // In `2:5h`, the unit belongs to both.
  if (!start.unit_seconds) start.unit_seconds = end.unit_seconds;
  return {start, end};
}

}  // namespace propsynth::study
