#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "propsynth/model/trajectories.hpp"
#include "propsynth/synth/template.hpp"
#include "synth/features.hpp"

// The holes of a template's formula: reading them, and filling them.
namespace propsynth::synth {

/// A value for each hole of a template.
struct Bounds {
  std::vector<Interval> bands;
  std::vector<std::size_t> steps;  ///< Times, in observations.
};

template <typename Hole>
std::optional<std::size_t> find_hole(const std::vector<Hole>& holes, std::string_view name) {
  const auto found = std::ranges::find(holes, name, &Hole::name);
  return found == holes.end() ? std::nullopt : std::optional<std::size_t>(found - holes.begin());
}

/// Sets the skeleton of a template whose holes are declared, and notes how it uses each. Throws InputError.
void parse_skeleton(std::string_view text, Template& target);

logic::Formula fill(const Template& from, const Bounds& bounds, const std::string& species, const model::Grid& grid);

/// The time that so many steps stand for in a formula.
double time_of(std::size_t steps, const model::Grid& grid);

/// The last observation that the filled formula would read.
std::size_t last_step(const Template& from, const Bounds& bounds, const model::Grid& grid);

}  // namespace propsynth::synth
