#include "failures.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <ranges>

#include "propsynth/model/select.hpp"
#include "report/phrases.hpp"

namespace propsynth::report {
namespace {

using analysis::Result;

/// Past this shift, a model is no longer said to behave in the same way, though its curves have the same shapes.
constexpr double largest_small_shift = 0.25;

/// A species whose largest value falls to this share has lost its response, whatever shape is left of it.
constexpr double collapse = 0.05;

bool is_qualitative(const Result* result) { return result->property.kind == "qualitative"; }

bool is_multistability(const Result* result) { return result->property.template_id == synth::multistable_id; }

enum class Gravity : std::uint8_t { missing, unintegrable, lost_state, collapsed, new_behaviour, shifted };

Gravity gravity_of(const FailedSpecies& species) {
  const auto is_absent = [&](const Result* result) {
    return result->evidence.samples == 0 && result->property.species.size() == 1 && !result->property.kind.empty();
  };
  if (std::ranges::any_of(species.failed, is_absent)) return Gravity::missing;
  if (species.failed[0]->has_failed_sample) return Gravity::unintegrable;
  if (is_multistability(species.failed[0])) return Gravity::lost_state;
  if (species.shift != nullptr && species.shift->growth() < collapse) return Gravity::collapsed;
  // What is said of a species that the model lacks has not been tested.
  return is_qualitative(species.failed[0]) && species.failed[0]->evidence.samples > 0 ? Gravity::new_behaviour
                                                                                      : Gravity::shifted;
}

/// What is gravely wrong with a species, or nothing.
std::string grave_words(const FailedSpecies& species) {
  switch (gravity_of(species)) {
    case Gravity::missing: return "is missing from the model";
    case Gravity::unintegrable: return "can no longer be integrated";
    case Gravity::collapsed: return "has all but vanished";
    case Gravity::lost_state:
    case Gravity::new_behaviour: return analysis::loss_of(species.failed[0]->property);
    default: return "";
  }
}

std::string subject(const std::string& species, const std::string& name, const std::string& condition) {
  return short_label(species, name) + under(condition);
}

std::string changed_text(std::span<const FailedSpecies> all) {
  constexpr std::size_t most_phrases = 2;
  std::vector<std::pair<const FailedSpecies*, std::set<std::string_view>>> kinds;
  for (const FailedSpecies& next : all) {
    if (gravity_of(next) == Gravity::shifted) break;
    const auto known =
        std::ranges::find(kinds, grave_words(next), [](const auto& kind) { return grave_words(*kind.first); });
    (known == kinds.end() ? kinds.emplace_back(&next, std::set<std::string_view>()) : *known)
        .second.insert(next.species);
  }
  std::vector<std::string> phrases;
  std::set<std::string_view> others;
  for (const auto& [first, species] : kinds) {
    if (phrases.size() == most_phrases) {
      others.insert_range(species);
      continue;
    }
    phrases.push_back(
        fmt::format("{} {}{}", subject(first->species, first->name, first->condition), grave_words(*first),
                    species.size() > 1 ? fmt::format(" ({} more species likewise)", species.size() - 1) : ""));
  }
  if (!others.empty()) phrases.push_back(fmt::format("{} more behave in other new ways", others.size()));
  return fmt::format("Changed behaviour: {}", fmt::join(phrases, "; "));
}

double largest_shift(const analysis::Shift& shift) {
  double largest = 0;
  for (const analysis::Difference& difference : shift.differences) largest = std::max(largest, difference.shift());
  return largest;
}

std::string shifted_text(std::span<const analysis::Shift> shifts, const analysis::Shift& largest) {
  const auto count =
      std::ranges::count_if(shifts, [](const auto& shift) { return largest_shift(shift) > largest_small_shift; });
  const std::string_view first = std::string_view(largest.description).substr(0, largest.description.find(';'));
  return fmt::format(
      "Same shapes, but large shifts: for {}, {}{}",
      subject(largest.after.species, largest.after.name, largest.after.condition), first,
      count > 1 ? fmt::format("; {} more shifted by over {:.0f}%", count - 1, 100 * largest_small_shift) : "");
}

}  // namespace

std::string FailedSpecies::label() const { return report::label(species, name) + under(condition); }

std::string FailedSpecies::words() const {
  if (gravity_of(*this) <= Gravity::unintegrable) return message(*failed[0]);
  std::vector<std::string> parts{grave_words(*this), shift != nullptr ? shift->description : ""};
  std::erase(parts, "");
  return parts.empty() ? message(*failed[0]) : fmt::to_string(fmt::join(parts, "; "));
}

std::string FailedSpecies::share() const {
  return fmt::format("{} of {} propert{}", failed.size(), tested, tested == 1 ? "y" : "ies");
}

bool is_grouped(const Result& result) { return !result.property.species.empty(); }

std::vector<FailedSpecies> failed_species(const CheckReport& findings) {
  std::vector<FailedSpecies> all;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const Result& result : findings.check.results) {
    if (!is_grouped(result)) continue;
    const std::string& species = result.property.species[0];
    const auto [place, is_new] = places.try_emplace({species, result.property.condition}, all.size());
    const model::Model* model = findings.checked.model;
    if (is_new)
      all.push_back({species, result.property.condition, model != nullptr ? display_name(*model, species) : ""});
    ++all[place->second].tested;
    if (!result.holds()) all[place->second].failed.push_back(&result);
  }
  for (const analysis::Shift& shift : findings.check.shifts) {
    if (const auto place = places.find({shift.after.species, shift.after.condition}); place != places.end())
      all[place->second].shift = &shift;
  }
  std::erase_if(all, [](const FailedSpecies& species) { return species.failed.empty(); });
  for (FailedSpecies& species : all) {
    std::ranges::stable_partition(
        species.failed, [](const Result* result) { return is_qualitative(result) && result->evidence.samples > 0; });
    std::ranges::stable_partition(species.failed, is_multistability);
  }
  std::ranges::stable_sort(all, {}, [](const FailedSpecies& species) {
    const Gravity gravity = gravity_of(species);
    // All collapses are near 100%, so the species that had most to lose comes first.
    if (species.shift == nullptr) return std::pair(gravity, 0.0);
    return std::pair(gravity,
                     gravity == Gravity::collapsed ? -species.shift->before.figures.range() : -species.shift->size());
  });
  return all;
}

std::vector<const Result*> failures_in_order(const CheckReport& findings, std::span<const FailedSpecies> failed) {
  std::vector<const Result*> all;
  for (const Result& result : findings.check.results) {
    if (!result.holds() && !is_grouped(result)) all.push_back(&result);
  }
  for (const FailedSpecies& species : failed) all.append_range(species.failed);
  return all;
}

Headline headline(const CheckReport& findings) {
  const analysis::Check& check = findings.check;
  if (findings.calibration != nullptr || std::ranges::none_of(check.results, is_grouped)) return {};
  const std::vector<FailedSpecies> failed = failed_species(findings);
  const auto largest = std::ranges::max_element(check.shifts, {}, largest_shift);
  Headline result{"same",
                  check.shifts.empty() || check.is_noisy ? std::nullopt : std::optional(largest_shift(*largest)),
                  "Same behaviour"};
  const auto is_untestable = [](const Result& next) {
    return (next.property.kind.empty() && next.id.contains(".horizon") && !next.holds()) ||
           next.property.kind == analysis::condition_kind;
  };
  const bool can_tell = std::ranges::any_of(check.results, [](const Result& next) { return is_qualitative(&next); });
  if (!failed.empty() && gravity_of(failed[0]) != Gravity::shifted) {
    result.behaviour = "changed";
    result.text = changed_text(failed);
  } else if (const auto late = std::ranges::find_if(check.results, is_untestable); late != check.results.end()) {
    result.behaviour = "changed";
    result.text = "Changed behaviour: " + late->message;
  } else if (!failed.empty() && !can_tell) {
    result.behaviour = "unknown";
    result.text = fmt::format("Changed{}; no qualitative property was checked, so the behaviour may be new",
                              result.shift ? fmt::format(" by up to {:.0f}%", std::ceil(100 * *result.shift)) : "");
  } else if (failed.empty() && !findings.changes.empty() &&
             std::ranges::none_of(findings.edits, &analysis::Edit::has_effect)) {
    result.shift = 0;  // Draws go by id, so a renamed model has other samples of the same population.
  } else if (result.shift > largest_small_shift) {
    result.behaviour = "shifted";
    result.text = shifted_text(check.shifts, *largest);
  } else if (result.shift) {
    result.text += fmt::format(", shifted by at most {:.0f}%", std::max(1.0, std::ceil(100 * *result.shift)));
    if (!largest->description.empty())
      result.text +=
          fmt::format(", most in {}", subject(largest->after.species, largest->after.name, largest->after.condition));
  } else if (!failed.empty()) {
    result.behaviour = "shifted";
    result.text = fmt::format("Same shapes, but {} species left the stored ranges", failed.size());
  }
  const auto own = std::ranges::count_if(check.results, [](const Result& next) {
    return !is_grouped(next) && !next.holds() && next.property.kind != analysis::condition_kind;
  });
  result.text += own > 0 ? fmt::format("; {} of your own formulas fail{}.", own, own == 1 ? "s" : "") : ".";
  return result;
}

}  // namespace propsynth::report
