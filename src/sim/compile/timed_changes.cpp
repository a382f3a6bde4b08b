#include "timed_changes.hpp"

#include <fmt/format.h>

#include <cmath>

#include "propsynth/error.hpp"
#include "propsynth/model/roles.hpp"
#include "propsynth/model/select.hpp"
#include "sim/population/adjustable.hpp"

namespace propsynth::sim {

namespace {

/// In whole numbers where that can be done, so that the fourth of "0 every 0.1" falls on 0.3 and not just after it.
Expr repeated(const TimedChange& change, const Expr& count) {
  constexpr int most_decimals = 9;
  double scale = 1;
  for (int decimals = 0; decimals <= most_decimals; ++decimals, scale *= 10) {
    const auto [first, period] = std::pair(std::round(change.time * scale), std::round(change.period * scale));
    if (first / scale == change.time && period / scale == change.period) return (first + period * count) / scale;
  }
  return change.time + change.period * count;
}

}  // namespace

TimedChanges::TimedChanges(std::span<const Protocol> setups) {
  for (const Protocol& setup : setups) {
    for (std::size_t i = 0; i < setup.at.size(); ++i)
      switches_.try_emplace({i, setup.at[i]}, fmt::format("switch of change {}", switches_.size()));
  }
}

model::Model TimedChanges::added_to(model::Model model) const {
  if (switches_.empty()) return model;
  const model::Roles roles = model::find_roles(model);
  for (const auto& [entry, id] : switches_) {
    const TimedChange& change = entry.second;
    const std::size_t q = adjustable(model, change.id);
    if (roles.of[q] == model::Role::algebraic)
      throw InputError(fmt::format("{}: '{}' cannot be given a value, because an algebraic rule determines it",
                                   model.file, change.id));
    model.quantities[q].boundary |= std::exchange(model.quantities[q].constant, false);

    Expr value = change.value;
    const Expr size = model.symbol(model.quantities[q].compartment);
    if (const int power = model::observable(model, change.id).size_power(model); power != 0)
      value = power > 0 ? value / size : value * size;
    model::Event event{.id = fmt::format("that changes {} at {}", change.id, change.time),
                       .initially_true = false,
                       .values_from_trigger_time = false,
                       .assignments = {{q, change.adds ? model.symbol(q) + value : value}}};
    Expr due = change.time;
    if (change.period > 0) {
      const std::size_t count = model.add({.id = "repeats under " + id, .initial = 0});
      due = repeated(change, model.symbol(count));
      event.assignments.push_back({count, model.symbol(count) + 1});
    }
    const Expr on = model.symbol(model.add({.id = id, .constant = true, .initial = 0}));
    event.trigger = select(on, apply(expr::Op::less_equal, due, model.time()), 0);
    model.events.push_back(std::move(event));
  }
  return model;
}

std::vector<std::string> TimedChanges::switches_of(const Protocol& setup) const {
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < setup.at.size(); ++i) ids.push_back(switches_.at({i, setup.at[i]}));
  return ids;
}

}  // namespace propsynth::sim
