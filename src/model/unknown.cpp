#include "propsynth/model/unknown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "propsynth/error.hpp"
#include "propsynth/model/roles.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::model {

double Unknown::at(double share) const {
  return std::clamp(low > 0 ? std::exp(std::lerp(std::log(low), std::log(high), share)) : std::lerp(low, high, share),
                    low, high);
}

void Unknown::validate(const Model& model) const {
  if (!(low < high && std::isfinite(high - low)))
    throw InputError(fmt::format("the range of {}, from {} to {}, is {}", id, low, high,
                                 low == high  ? "empty"
                                 : low > high ? "inverted"
                                              : "not finite"));
  require_adjustable(model, id);
}

void require_adjustable(const Model& model, const std::string& id) {
  const Observable found = observable(model, id);
  if (found.form != Observable::Form::own) throw InputError(fmt::format("an unknown is a plain id, and not {}", id));
  if (find_roles(model).of[found.quantity] >= Role::algebraic)
    throw InputError(
        fmt::format("{}: '{}' cannot be an unknown, because a rule or rate law computes it", model.file, id));
}

Model with_values(Model model, const std::map<std::string, double>& values) {
  for (const auto& [id, value] : values) {
    Quantity& quantity = model.quantities[observable(model, id).quantity];
    quantity.initial = value;
    quantity.initial_is_assigned = false;
  }
  return model;
}

Model with_values(Model model, std::span<const std::string> ids, std::span<const double> row) {
  return with_values(std::move(model), {std::from_range, std::views::zip(ids, row)});
}

}  // namespace propsynth::model
