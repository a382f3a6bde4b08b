#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace propsynth::logic {

/// A number that is read off a curve. docs/formulas.md defines each.
enum class Measure : std::uint8_t {
  initial,
  final,
  max,
  min,
  mean,
  amplitude,
  auc,
  time_of_max,
  time_of_min,
  last_peak,
  delay,
  half_time,
  rise_time,
  half_life,
  period,
  turns,
  at,
};

inline constexpr std::array<std::string_view, 17> measure_names{
    "initial",   "final", "max",       "min",       "mean",      "amplitude", "auc",   "time_of_max", "time_of_min",
    "last_peak", "delay", "half_time", "rise_time", "half_life", "period",    "turns", "at"};

constexpr std::string_view name(Measure measure) { return measure_names.at(static_cast<std::size_t>(measure)); }
constexpr bool is_time(Measure measure) { return measure >= Measure::time_of_max && measure <= Measure::period; }
/// Whether it is a time on the model's clock, and not a duration.
constexpr bool is_moment(Measure measure) { return measure >= Measure::time_of_max && measure <= Measure::half_time; }
/// Whether it scales with the unit of time.
constexpr bool has_time_unit(Measure measure) { return is_time(measure) || measure == Measure::auc; }

/// The measures that need only a curve, in the order of tables.
inline constexpr std::array tabulated{
    Measure::initial,     Measure::final,     Measure::max,    Measure::min,      Measure::time_of_max,
    Measure::time_of_min, Measure::auc,       Measure::mean,   Measure::delay,    Measure::half_time,
    Measure::rise_time,   Measure::half_life, Measure::period, Measure::amplitude};

/// The measurements of one curve or population, without those that do not exist.
class Figures {
 public:
  [[nodiscard]] std::optional<double> operator[](Measure measure) const { return values_.at(index(measure)); }
  std::optional<double>& operator[](Measure measure) { return values_.at(index(measure)); }
  /// For the levels, which every curve has.
  [[nodiscard]] double level(Measure measure) const { return (*this)[measure].value_or(0); }
  [[nodiscard]] double range() const { return level(Measure::max) - level(Measure::min); }
  [[nodiscard]] double magnitude() const { return std::max(level(Measure::max), -level(Measure::min)); }
  [[nodiscard]] bool empty() const { return !(*this)[Measure::max]; }

  void scale_time(double factor) {
    for (const Measure measure : tabulated) {
      if (std::optional<double>& value = (*this)[measure]; value && has_time_unit(measure)) *value *= factor;
    }
  }

  void scale_levels(double factor) {
    for (const Measure measure : tabulated) {
      if (std::optional<double>& value = (*this)[measure]; value && !is_time(measure)) *value *= factor;
    }
  }

  /// The same, with each moment counted from a time.
  [[nodiscard]] Figures since(double start) const {
    Figures result = *this;
    for (const Measure measure : tabulated) {
      if (std::optional<double>& value = result[measure]; value && is_moment(measure)) *value -= start;
    }
    return result;
  }

 private:
  static std::size_t index(Measure measure) { return static_cast<std::size_t>(measure); }

  std::array<std::optional<double>, measure_names.size()> values_;
};

}  // namespace propsynth::logic
