#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace propsynth::sim {

struct Range {
  double low = 0;
  double high = 0;
  bool operator==(const Range&) const = default;
};

/// Around the nominal value, with this deviation of the natural logarithm.
struct LogNormal {
  double deviation = 0;
  bool operator==(const LogNormal&) const = default;
};

/// Around the nominal value, with a deviation of this share of it. It is cut off at 0 and at twice that value, so that
/// no draw changes sign and the median stays.
struct Normal {
  double deviation = 0;
  bool operator==(const Normal&) const = default;
};

struct LogUniform {
  Range range;
  bool operator==(const LogUniform&) const = default;
};

/// A number is a uniform fraction of the nominal value either way, and a range is uniform between absolute bounds.
using Spread = std::variant<double, Range, LogNormal, Normal, LogUniform>;

/// Null for a spread that is relative to the nominal value.
template <class AnySpread>
auto* bounds_of(AnySpread& spread) {
  auto* logarithmic = std::get_if<LogUniform>(&spread);
  return logarithmic != nullptr ? &logarithmic->range : std::get_if<Range>(&spread);
}

using Values = std::map<std::string, double>;

/// From an id to that of the quantity whose value at time 0 it takes, in each sample.
using Links = std::map<std::string, std::string>;

/// A value that is set, or added, at a time.
struct TimedChange {
  double time = 0;
  double period = 0;  ///< It is repeated this often, unless this is 0.
  std::string id;
  double value = 0;
  bool adds = false;
  /// In seconds, for a time that was given with a unit and is not yet converted to the model's. Otherwise 0.
  double time_unit = 0;
  double period_unit = 0;
  auto operator<=>(const TimedChange&) const = default;
};

/// Why synthesis chose a condition; see docs/stimuli.md.
enum class Stimulus : std::uint8_t { input, state, nudge };
inline constexpr std::array<std::string_view, 3> stimulus_names{"input", "state", "nudge"};

/// Beside chosen conditions, the model as its file states it is a condition with an empty name. Users call it this.
inline constexpr std::string_view nominal_name = "nominal";

/// What is done to the model in one arm of an experiment.
struct Condition {
  std::string name;
  Values set;
  Values clamp;                   ///< Held for the whole run.
  std::set<std::string> disable;  ///< Reactions.
  Links follow;
  std::vector<TimedChange> at;  ///< Those that fall together are made in this order.
  std::optional<Stimulus> chosen;
  std::string reason;  ///< For the choice, in words.

  [[nodiscard]] bool gives_value(const std::string& id) const {
    return set.contains(id) || clamp.contains(id) || follow.contains(id);
  }
  /// Removes its values for the ids that `winner` has.
  void make_way_for(const Condition& winner) {
    const auto is_taken = [&](const auto& entry) { return winner.gives_value(entry.first); };
    std::erase_if(follow, is_taken);
    std::erase_if(set, is_taken);
    std::erase_if(clamp, is_taken);
  }
  bool operator==(const Condition&) const = default;
};

inline bool has_chosen(std::span<const Condition> conditions) {
  return std::ranges::any_of(conditions, [](const Condition& condition) { return condition.chosen.has_value(); });
}

inline std::optional<Stimulus> chosen_as(std::span<const Condition> conditions, std::string_view name) {
  const auto found = std::ranges::find(conditions, name, &Condition::name);
  return found == conditions.end() ? std::nullopt : found->chosen;
}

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
  std::vector<TimedChange> at;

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
    result.at.append_range(condition.at);
    return result;
  }
};

}  // namespace propsynth::sim
