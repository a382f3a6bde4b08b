// The named measurements that guard and relation templates are filled from.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "propsynth/logic/formula.hpp"
#include "synth/features.hpp"

namespace propsynth::synth {

/// A level, and the side of it that counts.
struct Threshold {
  double level = 0;
  bool above = true;
};

class Holes {
 public:
  explicit Holes(std::string time_unit = "") : time_unit_(std::move(time_unit)) {}

  void add_species(const std::string& name, const std::string& column);
  /// `{NAME.low}` and `{NAME.high}`, and `{NAME}` in words.
  void add_level(const std::string& name, Interval band, bool never_negative);
  /// `strength` is from 0 to 1, and says how much a property that uses the hole is worth stating.
  void add_time(const std::string& name, double time, double strength = 1);
  /// A time without a value, to check a template against.
  void add_open_time(const std::string& name);
  /// Both ends of a window, as in `F[{NAME}]`.
  void add_window(const std::string& name, Interval times, double strength = 1);
  /// That a column is beyond a threshold.
  void add_condition(const std::string& name, const std::string& column, Threshold threshold);
  /// That a column is about to rise through a level.
  void add_rise(const std::string& name, const std::string& column, double level, double spacing);
  /// Any part of a formula.
  void add_code(const std::string& name, const std::string& code);
  [[nodiscard]] Holes with_text(const std::string& name, const std::string& words) const;

  /// These give nothing if the text names a hole that was not added, or if a window comes out empty.
  [[nodiscard]] std::optional<logic::Formula> formula(std::string_view text) const;
  [[nodiscard]] std::optional<std::string> code(std::string_view text) const;
  [[nodiscard]] std::optional<std::string> words(std::string_view text) const;
  /// Of the weakest hole that the text names.
  [[nodiscard]] double strength(std::string_view text) const;

  /// Throws InputError unless the text can be filled, and names no quantity but the stand-ins, such as "{x}".
  void require(std::string_view text, bool is_formula) const;

 private:
  struct Filling {
    std::string code;
    std::string words;
    double strength = 1;
  };

  [[nodiscard]] std::optional<std::string> fill(std::string_view text, std::string Filling::*form) const;

  std::string time_unit_;
  std::vector<std::string> open_times_;
  std::map<std::string, Filling, std::less<>> fillings_;
};

}  // namespace propsynth::synth
