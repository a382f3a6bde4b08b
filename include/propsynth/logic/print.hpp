#pragma once

#include <string>
#include <string_view>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

/// Text that `parse` turns back into the same formula. Every comparison is in parentheses.
std::string print(const Formula& formula);

std::string print(const Term& term);

/// A column as a formula spells it: in quotes if it is an operator or not a plain id.
std::string print_name(std::string_view column);

}  // namespace propsynth::logic
