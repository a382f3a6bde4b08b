// What a formula's text leaves to the run: the unit of time, the meaning of `time`, the horizon and the condition.
#pragma once

#include <optional>
#include <string_view>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

/// Puts each duration in the model's unit, and makes `time` the clock unless the model has a quantity of that name.
/// Throws InputError for a duration if the unit is unknown, and for a window that then ends before it starts.
void resolve_names(Formula& formula, std::optional<double> unit_seconds, bool has_own_time);

/// After `resolve_names`: whether some measurement is taken over the horizon.
bool needs_horizon(const Formula& formula);

/// Makes a formula ready to be read on samples of one condition, after `resolve_names`.
void resolve(Formula& formula, Window horizon, std::string_view condition = "");

/// Whether all that a formula reads is measured under conditions that it names.
bool names_all_conditions(const Formula& formula);

}  // namespace propsynth::logic
