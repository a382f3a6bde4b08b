#pragma once

#include <cstddef>
#include <string_view>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

inline constexpr std::size_t most_formula_bytes = 1'000'000;
/// Of parentheses and operators inside one another.
inline constexpr std::size_t most_nesting = 200;

/// Throws InputError with the column, the cause and a caret under the place.
Formula parse(std::string_view text);

}  // namespace propsynth::logic
