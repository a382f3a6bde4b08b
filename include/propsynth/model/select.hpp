#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "propsynth/model/model.hpp"

namespace propsynth::model {

/// What a column name stands for: `ID`, `amount(ID)` or `concentration(ID)`.
struct Observable {
  enum class Form { own, amount, concentration };
  std::size_t quantity;
  Form form = Form::own;

  /// It is the quantity times this power of its compartment's size: -1, 0 or 1.
  [[nodiscard]] int size_power(const Model& model) const;
};

std::optional<Observable> find_observable(const Model& model, std::string_view column);

/// As `find_observable`, but throws InputError with spelling suggestions.
Observable observable(const Model& model, std::string_view column);

/// "; did you mean A, B?" for a name that is close to some ids or names, and else empty.
std::string near_misses(const Model& model, std::string_view wanted);

/// Every species that can change, and the parameters that a rule makes vary in time. One that only events change
/// counts if nothing else reads it, or if nothing else changes.
std::vector<std::string> changing_quantities(const Model& model);

struct Selection {
  std::vector<std::string> columns;  ///< In the order asked, each once.
  std::vector<std::string> notes;    ///< What inexact patterns matched, and what a wider one would add.
};

/// Resolves patterns: an exact id, else an exact name, else part of a species' id or name in any letter
/// case. No patterns select `changing_quantities`. Throws InputError for a pattern that matches nothing.
Selection select(const Model& model, std::span<const std::string> patterns);

/// The same for patterns that were meant for another revision, so that one without a match is no error.
std::vector<std::string> select_available(const Model& model, std::span<const std::string> patterns);

/// The name of a column's quantity, if it has one that says more than its id. Otherwise empty.
std::string display_name(const Model& model, std::string_view column);

}  // namespace propsynth::model
