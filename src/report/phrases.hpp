// Wording that the forms of a check's report share.
#pragma once

#include <string>

#include "propsynth/report/check_report.hpp"

namespace propsynth::report {

std::string_view name(analysis::Change::Status status);

/// `MAPK_PP (Erk2-PP)`, or only the id.
std::string label(const std::string& species, const std::string& name);

/// " under NAME", or nothing for no condition.
std::string under(const std::string& condition);

/// Its name if it has one, and else its id.
std::string short_label(const std::string& species, const std::string& name);

/// To three digits.
std::string figure(double value);
std::string time_figure(double time, std::string_view time_unit);

std::string label(const analysis::Change& change);

/// Its id, with its condition if the id does not tell it.
std::string label(const analysis::Result& result);

/// "3 of 64 samples"
std::string tally(const analysis::Check& check, const analysis::Result& result);

/// "0.1 to 3 (left open)", or nothing if no solution was accepted.
std::string range_of(const analysis::Finding& finding);

/// What goes wrong, and in which trace.
std::string message(const analysis::Result& result);

/// "5 of 6 hold with probability 0.9 or more; 1 violated."
std::string totals(const analysis::Check& check);

/// "2 of 8 species changed; 1 added."
std::string totals(const CheckReport& findings);

/// A line on set times that no horizon could reach, or nothing.
std::string unreached_line(const features::TimeBySpecies& unreached, std::string_view time_unit, Vocabulary vocabulary);

}  // namespace propsynth::report
