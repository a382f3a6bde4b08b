// What renaming and converting have in common.
#pragma once

#include <algorithm>
#include <cctype>
#include <functional>

#include "propsynth/analysis/translate.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"

namespace propsynth::analysis {

/// Calls `change` on every part of a property's formula. One that was as synthesized still counts as that.
template <typename Change>
void rewrite(properties::Property& property, const Change& change) {
  const logic::Formula original = logic::parse(property.formula);
  logic::Formula formula = original;
  const std::function<void(logic::Formula&)> visit = [&](logic::Formula& part) {
    change(part);
    std::ranges::for_each(part.operands, visit);
  };
  visit(formula);
  if (formula == original) return;
  const bool generated = is_generated(property);
  property.formula = logic::print(formula);
  if (generated) property.hash = properties::fingerprint(property.formula);
}

inline bool in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// Renames each whole word of a text, in one pass so that two names can swap.
std::string rename_words(std::string_view text, const Renames& renames);

}  // namespace propsynth::analysis
