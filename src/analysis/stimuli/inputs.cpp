#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "candidates.hpp"
#include "propsynth/features/curve.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/identity.hpp"

namespace propsynth::analysis {
namespace {

using Quantities = std::vector<std::size_t>;

/// A low input is this many times under its characteristic level, and a saturating one as far over it.
constexpr double saturation = 10;

class InputSearch {
 public:
  InputSearch(const Baseline& baseline, const sim::Engine& engine, std::span<const std::size_t> rates)
      : baseline_(baseline), engine_(engine), rates_(rates) {}

  std::vector<std::vector<sim::Condition>> run() && {
    constexpr std::size_t most_alone = 4;  // Each costs about a sixth of a synthesis for each size.
    const Quantities inputs = ranked_inputs();
    const Quantities needed = fewest_of(inputs);
    std::vector<Quantities> groups;
    if (!needed.empty()) groups.push_back(needed);
    // An input that switches no reaction on may still drive one that hardly runs without it.
    Quantities alone = needed.size() > 1 ? needed : Quantities();
    std::ranges::copy_if(inputs, std::back_inserter(alone),
                         [&](std::size_t q) { return is_source(q) && !std::ranges::contains(needed, q); });
    for (const std::size_t q : alone | std::views::take(most_alone)) groups.push_back({q});

    std::vector<std::vector<sim::Condition>> candidates;
    for (const Quantities& group : groups) candidates.push_back(at_sizes(group));
    return candidates;
  }

 private:
  struct Size {
    double level = 1;
    bool is_characteristic = false;  ///< A law saturates there. Otherwise it is only usual for the model.
  };

  [[nodiscard]] Activity seeded(std::span<const std::size_t> inputs) const {
    Activity activity = baseline_.activity;
    for (const std::size_t q : inputs) activity.seed(q);
    return activity;
  }

  [[nodiscard]] std::size_t active_rates(const Activity& activity) const {
    return std::ranges::count_if(rates_, [&](std::size_t q) { return activity.is_active(q); });
  }

  /// No reaction makes it, so only an experiment could.
  [[nodiscard]] bool is_source(std::size_t q) const { return !is_made_[q]; }

  /// The quantities that stay at zero and act on the rates: those that switch on most first, and of these the sources,
  /// and then the most direct.
  [[nodiscard]] Quantities ranked_inputs() const {
    const std::vector<bool> acts = acting_on(baseline_.model, {std::from_range, rates_});
    std::vector<std::tuple<std::ptrdiff_t, bool, std::size_t, std::string_view, std::size_t>> ranks;
    for (const auto& [q, quantity] : std::views::enumerate(baseline_.model.quantities)) {
      if (!acts[q] || !baseline_.is_free[q] || baseline_.activity.is_active(q) || model::stated_value(quantity) != 0)
        continue;
      const Activity activity = seeded(std::array{static_cast<std::size_t>(q)});
      ranks.emplace_back(-static_cast<std::ptrdiff_t>(active_rates(activity)), !is_source(q), activity.extent(),
                         quantity.id, q);
    }
    std::ranges::sort(ranks);
    return {std::from_range, std::views::elements<4>(ranks)};
  }

  /// Drops, from the last on, each input without which the others switch on just as much.
  [[nodiscard]] Quantities fewest_of(Quantities inputs) const {
    const std::size_t most = active_rates(seeded(inputs));
    for (std::size_t i = inputs.size(); i-- > 0;) {
      Quantities others = inputs;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
      if (active_rates(seeded(others)) == most) inputs = std::move(others);
    }
    return inputs;
  }

  /// The median of the model's species, or of its constants for an input that is one of those.
  [[nodiscard]] double usual_level(std::size_t input) const {
    const model::Model& model = baseline_.model;
    const bool is_constant = model.quantities[input].kind == model::Kind::parameter && !baseline_.roles.varies[input] &&
                             baseline_.is_read[input];
    std::vector<double> values;
    for (const auto& [q, quantity] : std::views::enumerate(model.quantities)) {
      const bool is_alike = is_constant ? quantity.kind == model::Kind::parameter && !quantity.rule
                                        : quantity.kind == model::Kind::species;
      if (is_alike && baseline_.starts[q] > 0 && std::isfinite(baseline_.starts[q]))
        values.push_back(baseline_.starts[q]);
    }
    return values.empty() ? 1 : features::median(std::move(values));
  }

  /// An input without a level of its own, such as a dose, is scaled to bring the first of what it feeds to its level.
  [[nodiscard]] Size size_of(std::size_t input, std::span<const std::size_t> group) const {
    constexpr double longest_time = 1e9;
    constexpr double most_scaling = 1e9;
    if (const std::optional<double> half = baseline_.levels[input].half) return {*half, true};
    sim::Values trial;
    for (const std::size_t q : group)
      trial[baseline_.id(q)] = bounded(q, baseline_.levels[q].half.value_or(usual_level(q)));
    // Inputs that work alone are sized alone.
    const Activity alone = seeded(std::array{input});
    const bool works_alone = active_rates(alone) > active_rates(baseline_.activity);
    if (works_alone) std::erase_if(trial, [&](const auto& entry) { return entry.first != baseline_.id(input); });
    const Activity activity = works_alone ? alone : seeded(group);
    Quantities fed;
    for (std::size_t q = 0; q < baseline_.starts.size(); ++q) {
      if (baseline_.levels[q].half && activity.is_active(q) && !baseline_.activity.is_active(q) &&
          baseline_.roles.varies[q])
        fed.push_back(q);
    }
    const double tried = trial[baseline_.id(input)];
    if (fed.empty() || !works_alone) return {tried};
    const std::vector<double> peaks = peaks_along(*engine_.under(trial), baseline_, fed, longest_time);
    std::vector<double> scalings;
    for (const std::size_t q : fed) {
      const double scaling = baseline_.levels[q].half.value() / peaks[q];
      if (scaling > 1 / most_scaling && scaling < most_scaling) scalings.push_back(scaling);
    }
    return scalings.empty() ? Size{tried} : Size{tried * std::ranges::min(scalings), true};
  }

  [[nodiscard]] double bounded(std::size_t q, double value) const {
    return baseline_.levels[q].exact.value_or(model::to_digits(std::min(value, baseline_.levels[q].ceiling / 2), 1));
  }

  [[nodiscard]] std::vector<sim::Condition> at_sizes(const Quantities& group) const {
    std::vector<Size> sizes;
    for (const std::size_t q : group) sizes.push_back(size_of(q, group));
    const bool saturates = std::ranges::contains(sizes, true, &Size::is_characteristic);
    std::vector<sim::Condition> conditions;
    for (const auto& [word, factor] : {std::pair("low", 1 / saturation), {"usual", 1}, {"saturating", saturation}}) {
      if (saturates != (factor != 1)) continue;
      sim::Condition condition{.name = fmt::format("inputs-{}", word), .chosen = sim::Stimulus::input};
      for (const auto& [q, size] : std::views::zip(group, sizes))
        condition.set[baseline_.id(q)] = bounded(q, size.level * (size.is_characteristic ? factor : 1));
      if (std::ranges::contains(conditions, condition.set, &sim::Condition::set)) continue;
      condition.reason = reason_for(condition.set, saturates ? word : "");
      conditions.push_back(std::move(condition));
    }
    return conditions;
  }

  static std::string reason_for(const sim::Values& values, std::string_view size) {
    constexpr std::size_t most_named = 4;
    const bool is_one = values.size() == 1;
    return fmt::format(
        "{}{} {} 0 in the model{}", fmt::join(std::views::keys(values) | std::views::take(most_named), ", "),
        values.size() > most_named ? fmt::format(" and {} more", values.size() - most_named) : "",
        is_one ? "is" : "are", size.empty() ? "" : fmt::format(", whose constants make this a {} stimulus", size));
  }

  [[nodiscard]] std::vector<bool> find_made() const {
    std::vector<bool> is_made(baseline_.starts.size());
    for (const model::Reaction& reaction : baseline_.model.reactions) {
      for (const auto& [species, stoichiometry] : reaction.participants) {
        if (stoichiometry.is_number() && stoichiometry.number() > 0 && baseline_.model.quantities[species].reacts())
          is_made[species] = true;
      }
    }
    return is_made;
  }

  const Baseline& baseline_;
  const sim::Engine& engine_;
  std::span<const std::size_t> rates_;
  std::vector<bool> is_made_ = find_made();
};

}  // namespace

std::vector<std::vector<sim::Condition>> input_candidates(const Baseline& baseline, const sim::Engine& engine,
                                                          std::span<const std::size_t> rates) {
  return InputSearch(baseline, engine, rates).run();
}

}  // namespace propsynth::analysis
