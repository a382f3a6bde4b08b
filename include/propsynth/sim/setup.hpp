#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace propsynth::sim {

struct Range {
  double low = 0;
  double high = 0;
  bool operator==(const Range&) const = default;
};

/// A fraction of the nominal value either way, or absolute bounds.
using Spread = std::variant<double, Range>;

using Values = std::map<std::string, double>;

/// From an id to that of the quantity whose value at time 0 it takes, in each sample.
using Links = std::map<std::string, std::string>;

/// What is done to the model in one arm of an experiment.
struct Condition {
  std::string name;
  Values set;
  Values clamp;                   ///< Held for the whole run.
  std::set<std::string> disable;  ///< Reactions.
  Links follow;

  [[nodiscard]] bool gives_value(const std::string& id) const {
    return set.contains(id) || clamp.contains(id) || follow.contains(id);
  }
  bool operator==(const Condition&) const = default;
};

/// With the model, all that decides what a sample does.
struct Protocol {
  std::uint64_t seed = 1;
  double vary = 0.05;          ///< Spread of initial values.
  double vary_parameters = 0;  ///< Spread of the constants in rate laws.
  std::map<std::string, Spread> spreads;
  Values set;
  std::optional<double> rtol;
  std::optional<double> atol;
  Values clamp;
  std::set<std::string> disable;
  bool equilibrate = false;  ///< Each sample first runs to its steady state. Only then does `set` take effect.
  Values before;             ///< While it does.

  bool stochastic = false;          ///< Reactions fire one at a time.
  std::optional<double> molecules;  ///< In one unit of amount.

  /// The ids that rows give values to. The model must state a plain number for each; see `model::with_values`.
  std::vector<std::string> unknowns;
  std::vector<double> row;  ///< If there is one, it replaces those numbers, also while samples run to rest.
  Links follow;             ///< From a condition. It takes effect with `set`.

  /// A condition's values replace those for the same ids.
  [[nodiscard]] Protocol under(const Condition& condition) const {
    Protocol result = *this;
    std::erase_if(result.follow, [&](const auto& link) { return condition.gives_value(link.first); });
    for (const auto& [id, source] : condition.follow) {
      result.set.erase(id);
      result.clamp.erase(id);
      result.follow[id] = source;
    }
    for (const auto& [id, value] : condition.set) {
      result.clamp.erase(id);
      result.set[id] = value;
    }
    for (const auto& [id, value] : condition.clamp) {
      result.set.erase(id);
      result.clamp[id] = value;
    }
    result.disable.insert(condition.disable.begin(), condition.disable.end());
    return result;
  }
};

}  // namespace propsynth::sim
