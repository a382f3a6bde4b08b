#pragma once

#include <map>

#include "propsynth/model/model.hpp"
#include "propsynth/sim/setup.hpp"

namespace propsynth::sim {

/// The timed changes of several setups as events. Each has a switch, so that one compiled model serves all the setups.
class TimedChanges {
 public:
  explicit TimedChanges(std::span<const Protocol> setups);

  /// Throws InputError for a quantity that cannot be given a value.
  [[nodiscard]] model::Model added_to(model::Model model) const;
  /// The ids of the constants that, when set to 1, make the changes of one of the setups.
  [[nodiscard]] std::vector<std::string> switches_of(const Protocol& setup) const;

 private:
  /// By its place in a setup's list first, since events that fall together fire in the model's order.
  std::map<std::pair<std::size_t, TimedChange>, std::string> switches_;
};

}  // namespace propsynth::sim
