// What a check's failures add up to, in the same order and words for every form of its report.
#pragma once

#include "propsynth/report/check_report.hpp"

namespace propsynth::report {

/// The synthesized properties of one species under one condition, of which some fail.
struct FailedSpecies {
  std::string species;
  std::string condition;
  std::string name;
  std::vector<const analysis::Result*> failed;  ///< A qualitative one comes first.
  std::size_t tested = 0;
  const analysis::Shift* shift = nullptr;

  [[nodiscard]] std::string label() const;
  /// What it no longer does and how its figures moved, or else what goes wrong in the first failure.
  [[nodiscard]] std::string words() const;
  /// "3 of 5 properties"
  [[nodiscard]] std::string share() const;
};

/// Whether a result counts with its species, and not by itself as a user's own formula does.
bool is_grouped(const analysis::Result& result);

/// Those that are missing or have collapsed, then those that behave in a new way, then the others; and of each, the
/// largest shift first.
std::vector<FailedSpecies> failed_species(const CheckReport& findings);

/// A user's own formulas, and then those of each of the species.
std::vector<const analysis::Result*> failures_in_order(const CheckReport& findings,
                                                       std::span<const FailedSpecies> failed);

struct Headline {
  std::string_view behaviour;   ///< "same", "shifted", "changed", or "unknown" without qualitative properties.
  std::optional<double> shift;  ///< The largest, if figures were compared.
  std::string text;             ///< Empty if nothing synthesized was checked, or the check is of a calibration.
};

Headline headline(const CheckReport& findings);

}  // namespace propsynth::report
