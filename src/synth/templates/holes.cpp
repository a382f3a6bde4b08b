#include "holes.hpp"

#include <fmt/ranges.h>

#include "placeholders.hpp"
#include "propsynth/error.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/model/time_unit.hpp"
#include "synth/features.hpp"
#include "wording.hpp"

namespace propsynth::synth {

void Holes::add_species(const std::string& name, const std::string& column) {
  fillings_[name] = {logic::print_name(column), column};
}

void Holes::add_level(const std::string& name, Interval band, bool never_negative) {
  fillings_[name] = {.words = band_words(band, never_negative)};
  fillings_[name + ".low"] = {fmt::to_string(band.low), fmt::to_string(band.low)};
  fillings_[name + ".high"] = {fmt::to_string(band.high), fmt::to_string(band.high)};
}

void Holes::add_time(const std::string& name, double time, double strength) {
  fillings_[name] = {fmt::to_string(tidy(time)), model::duration(time, time_unit_), strength};
}

void Holes::add_open_time(const std::string& name) {
  fillings_[name] = {.code = '{' + name + '}'};
  open_times_.push_back(name);
}

void Holes::add_window(const std::string& name, Interval times, double strength) {
  const std::string end = model::duration(times.high, time_unit_);
  fillings_[name] = {fmt::format("{},{}", tidy(times.low), tidy(times.high)),
                     times.low == times.high ? end : fmt::format("{:.12g}–{}", times.low, end), strength};
}

void Holes::add_condition(const std::string& name, const std::string& column, Threshold threshold) {
  fillings_[name] = {
      fmt::format("({} {} {})", logic::print_name(column), threshold.above ? ">=" : "<=", threshold.level),
      fmt::format("{} or {}", threshold.level, threshold.above ? "more" : "less")};
}

void Holes::add_rise(const std::string& name, const std::string& column, double level, double spacing) {
  fillings_[name] = {
      fmt::format("(({0} < {1}) & F<={2} ({0} >= {1}))", logic::print_name(column), level, tidy(spacing)),
      fmt::to_string(level)};
}

void Holes::add_code(const std::string& name, const std::string& code) { fillings_[name] = {code, code}; }

Holes Holes::with_text(const std::string& name, const std::string& words) const {
  Holes result = *this;
  result.fillings_[name] = {.words = words};
  return result;
}

std::optional<std::string> Holes::fill(std::string_view text, std::string Filling::*form) const {
  bool complete = true;
  std::string result = expand(text, [&](std::string_view name) {
    const auto found = fillings_.find(name);
    complete &= found != fillings_.end();
    return complete ? found->second.*form : "";
  });
  return complete ? std::optional(std::move(result)) : std::nullopt;
}

std::optional<logic::Formula> Holes::formula(std::string_view text) const {
  const std::optional<std::string> code = fill(text, &Filling::code);
  try {
    return code ? std::optional(logic::parse(*code)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // With these values, a window ends before it starts.
  }
}

std::optional<std::string> Holes::code(std::string_view text) const { return fill(text, &Filling::code); }

std::optional<std::string> Holes::words(std::string_view text) const { return fill(text, &Filling::words); }

double Holes::strength(std::string_view text) const {
  double least = 1;
  expand(text, [&](std::string_view name) {
    least = std::min(least, fillings_.at(std::string(name)).strength);
    return "";
  });
  return least;
}

void Holes::require(std::string_view text, bool is_formula) const {
  const std::string code = expand(text, [&](std::string_view name) {
    const auto found = fillings_.find(name);
    if (found != fillings_.end() && !(is_formula && found->second.code.empty())) return found->second.code;
    std::vector<std::string_view> names;
    for (const auto& [known, filling] : fillings_) {
      if (!is_formula || !filling.code.empty()) names.push_back(known);
    }
    throw InputError(fmt::format("{{{}}} is not one of the holes, which are {}", name, fmt::join(names, ", ")));
  });
  if (!is_formula) return;
  const std::vector<std::string> columns = logic::columns(logic::parse_template(code, open_times_));
  for (const std::string& column : columns) {
    if (!column.starts_with('{') && column != "time")
      throw InputError(fmt::format("\"{}\" is neither {{x}} nor a hole", column));
  }
  if (std::ranges::none_of(columns, [](const std::string& column) { return column == "{x}" || column == "{y}"; }))
    throw InputError("it never mentions the species, {x}");
}

}  // namespace propsynth::synth
