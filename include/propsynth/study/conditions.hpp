// Conditions as users write them. Each function throws InputError.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "propsynth/sim/setup.hpp"

namespace propsynth::study {

struct Scan {
  std::string id;
  std::vector<double> doses;
};

/// `NAME`, or `NAME:ITEM,...` where an item is `ID=VALUE`, `ID=ID`, `clamp ID=VALUE`, `disable REACTION` or
/// `at T: ID=VALUE`, as below.
sim::Condition parse_condition(std::string_view text);

/// `T: CHANGE,...` or `T every P: CHANGE,...` where a change is `ID=VALUE`, `ID+=VALUE` or `ID-=VALUE`.
std::vector<sim::TimedChange> parse_timed_changes(std::string_view text);

/// `ID=A,B,C`, or `ID=LO:HI[:N]` for doses that are evenly spaced on a log scale.
Scan parse_scan(std::string_view text);

/// Each condition at each dose. One that is only a name stands for the stored condition of that name, if there is one.
std::vector<sim::Condition> choose_conditions(std::vector<sim::Condition> asked, std::span<const Scan> scans,
                                              std::span<const sim::Condition> stored);

}  // namespace propsynth::study
