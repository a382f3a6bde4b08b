#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

inline constexpr std::size_t most_formula_bytes = 1'000'000;
/// Of parentheses and operators inside one another.
inline constexpr std::size_t most_nesting = 200;

/// Throws InputError with the column, the cause and a caret under the place.
Formula parse(std::string_view text);

/// An expression or a measurement, such as `A + B` or `max(A)`.
Term parse_term(std::string_view text);

/// Also takes `{NAME}` for each of the holes. At the end of a window it becomes the hole's position in that list, and
/// anywhere else the quantity `{NAME}`.
Formula parse_template(std::string_view text, std::span<const std::string> holes);

}  // namespace propsynth::logic
