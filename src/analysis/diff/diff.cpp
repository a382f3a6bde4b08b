#include "propsynth/analysis/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "analysis/differences.hpp"
#include "blame.hpp"
#include "propsynth/analysis/scope.hpp"
#include "propsynth/error.hpp"
#include "propsynth/model/roles.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/sim/experiment.hpp"

namespace propsynth::analysis {
namespace {

using properties::Property;
using Status = Change::Status;

/// Text by species and condition.
using BySubject = std::map<std::pair<std::string, std::string>, std::string>;

BySubject shapes_of(std::span<const Property> properties) {
  BySubject shapes;
  for (const Property& property : properties) {
    if (property.kind == "shape") shapes[{property.species[0], property.condition}] = property.template_id;
  }
  return shapes;
}

void scale_time(features::EnsembleSummary& summary, double factor) {
  summary.grid.time *= factor;
  summary.start *= factor;
  summary.origin *= factor;
  summary.figures.scale_time(factor);
}

void scale_levels(features::EnsembleSummary& summary, double factor) {
  for (std::vector<double>* curve : {&summary.curve, &summary.low, &summary.median, &summary.high}) {
    for (double& value : *curve) value *= factor;
  }
  summary.figures.scale_levels(factor);
}

/// Its change of shape and its largest differences. Empty if there are none.
std::string change_words(const Change& change, std::string_view time_unit) {
  std::string figures = describe(change.differences, time_unit);
  if (change.shape_before == change.shape_after || change.shape_before.empty() || change.shape_after.empty())
    return figures;
  return fmt::format("was {}, is {}{}{}", change.shape_before, change.shape_after, figures.empty() ? "" : "; ",
                     figures);
}

/// A change for each species of either revision, with what the old revision and the check say of it.
std::vector<Change> list_changes(std::vector<features::EnsembleSummary> summaries, const properties::Document& stored,
                                 const Check& check, const Revision& before, const Revision& after) {
  BySubject failures;
  std::set<BySubject::key_type> compared;
  for (const Result& result : check.results) {
    const Property& property = result.property;
    if (property.species.size() != 1) continue;
    compared.emplace(property.species[0], property.condition);
    if (!result.holds()) failures.emplace(std::pair(property.species[0], property.condition), result.message);
  }
  BySubject reasons = failures;
  for (const properties::Skipped& skipped : stored.skipped) {
    if (!compared.contains({skipped.species, skipped.condition}))
      reasons[{skipped.species, skipped.condition}] = "in the old model, " + skipped.reason;
  }
  BySubject shapes = shapes_of(stored.properties);
  std::vector<Change> changes;
  std::set<std::string> known;
  for (features::EnsembleSummary& summary : summaries) {
    const std::pair subject(summary.species, summary.condition);
    const bool kept = find_observable(after.model, summary.species).has_value();
    known.insert(summary.species);
    changes.push_back({.species = subject.first,
                       .condition = subject.second,
                       .name = display_name(kept ? after.model : before.model, subject.first),
                       .status = !kept                        ? Status::removed
                                 : failures.contains(subject) ? Status::changed
                                 : compared.contains(subject) ? Status::unchanged
                                                              : Status::uncompared,
                       .shape_before = shapes[subject],
                       .description = !kept ? "the new model does not have it" : reasons[subject],
                       .before = std::move(summary)});
  }
  for (const std::string& species : select_available(after.model, stored.setup.recipe.species)) {
    if (known.contains(species)) continue;
    for (const sim::Arm& arm : after.arms)
      changes.push_back({species, arm.condition, display_name(after.model, species), Status::added});
  }
  return changes;
}

/// Finds the new shapes of what changed or was added, to the old horizons.
void look_at_new(std::vector<Change>& all, const sim::Arms& arms, synth::Options options, double time_factor) {
  options.species.clear();
  options.pairs.clear();
  options.grid.least_times.clear();
  if (options.grid.time) *options.grid.time *= time_factor;
  options.grid.start *= time_factor;
  std::erase_if(options.templates, [](const synth::Template& next) { return !next.is_shape(); });
  auto changes = std::views::filter(
      all, [&](const Change& change) { return std::ranges::contains(arms, change.condition, &sim::Arm::condition); });
  std::set<std::string> wanted;
  for (Change& change : changes) {
    if (change.status == Status::unchanged) change.shape_after = change.shape_before;
    if (change.status == Status::changed || change.status == Status::added) wanted.insert(change.species);
  }
  std::map<std::pair<std::string, std::string>, Change*> present;
  for (Change& change : changes) {
    if (!wanted.contains(change.species)) continue;
    present[{change.species, change.condition}] = &change;
    if (change.condition == arms[0].condition) options.species.push_back(change.species);
    if (change.status != Status::added) options.grid.least_times[change.species] = change.before.grid.time;
  }
  if (present.empty()) return;
  synth::Synthesis synthesis;
  try {
    synthesis = synthesize(arms, options);
  } catch (const AnalysisError&) {
    // Under a chosen condition, the failing properties say so, and the rest is kept.
    if (!chosen_as(options.conditions, arms[0].condition)) throw;
  }
  BySubject shapes = shapes_of(synthesis.properties);
  for (features::EnsembleSummary& summary : synthesis.summaries) {
    Change& change = *present.at({summary.species, summary.condition});
    if (change.status >= Status::uncompared) continue;
    change.after = std::move(summary);
    change.shape_after = shapes[{change.species, change.condition}];
    if (change.status == Status::added) change.description = change.shape_after;
  }
}

/// Puts the check's comparison of figures into the words of each species that changed.
void describe_changes(std::vector<Change>& changes, const Check& check) {
  std::map<std::pair<std::string_view, std::string_view>, const Shift*> shifts;
  for (const Shift& shift : check.shifts) shifts[{shift.after.species, shift.after.condition}] = &shift;
  for (Change& change : changes) {
    const Shift* shift = shifts[{change.species, change.condition}];
    if (change.status != Status::changed || shift == nullptr) continue;
    std::ranges::copy_if(shift->differences, std::back_inserter(change.differences),
                         [](const Difference& next) { return next.size >= least_told; });
    change.size = change.differences.empty() ? 0 : change.differences[0].size;
    if (std::string words = change_words(change, check.setup.time_unit); !words.empty())
      change.description = std::move(words);
  }
}

/// No property of the old revision is about a state that it does not have.
void look_for_new_state(const Revision& before, const Revision& after, std::span<const std::string> species,
                        const DiffOptions& how, Check& check) {
  const Renames renames = how.terms.renames();
  std::array<std::vector<std::string>, 2> columns;
  for (const std::string& column : species) {
    if (!find_observable(after.model, renamed(column, renames))) continue;
    columns[0].push_back(column);
    columns[1].push_back(renamed(column, renames));
  }
  const auto to_old = [&](const sim::Values& start) {
    sim::Values old;
    for (const model::Quantity& quantity : before.model.quantities) {
      const std::string id = renamed(quantity.id, renames);
      if (start.contains(id))
        old[quantity.id] = start.at(id) / (how.terms.units.contains(id) ? how.terms.units.at(id) : 1);
    }
    return old;
  };
  const auto nominal = [](const Revision& of) {
    return NominalModel{of.model, of.document.setup.population, of.arms[0]};
  };
  if (std::optional<Result> gained = gained_state(nominal(before), nominal(after), columns, to_old, how.stimuli.stop))
    check.results.push_back(std::move(*gained));
}

/// What the new revision needs of each species' horizon, in the old one's time unit.
std::map<std::string, double> horizons_of_new(const Revision& before, const Revision& after,
                                              const synth::Options& options, const Renames& renames) {
  std::vector<std::string> old_names;
  std::vector<std::string> new_names;
  for (const std::string& species : options.species) {
    if (!find_observable(after.model, renamed(species, renames))) continue;
    old_names.push_back(species);
    new_names.push_back(renamed(species, renames));
  }
  properties::Document units = before.document;
  const double factor = adopt_time_unit(units, after.model).factor;
  std::map<std::string, double> horizons;
  try {
    const features::HorizonChoices choices = choose_horizons(after.arms, new_names, options.grid);
    for (std::size_t i = 0; i < old_names.size(); ++i) {
      if (choices.columns[i].is_needed) horizons[old_names[i]] = choices.columns[i].longest() / factor;
    }
  } catch (const AnalysisError&) {
    return {};  // It cannot be integrated, which its failing properties will say.
  }
  return horizons;
}

}  // namespace

Renames Correspondence::renames() const {
  Renames all = given;
  all.insert_range(found);
  return all;
}

Correspondence find_correspondence(const model::Model& before, const model::Model& after, const Renames& given) {
  Correspondence terms{given, find_renames(before, after, given)};
  terms.units = find_unit_changes(identities_of(before), digest_of_values(before), after, terms.renames());
  return terms;
}

properties::Setup restated(properties::Setup setup, const Correspondence& terms, const model::Model& after) {
  properties::Document document{.setup = std::move(setup)};
  rename(document.setup, terms.renames());
  adopt_time_unit(document, after);
  adopt_units(document, terms.units);
  return document.setup;
}

Diff diff(const Revision& before, const Revision& after, synth::Options options, const DiffOptions& how) {
  const Renames renames = how.terms.renames();
  if (!options.grid.time) options.grid.least_times = horizons_of_new(before, after, options, renames);
  synth::Synthesis synthesis = synthesize(before.arms, options);
  StimulusOptions stimuli = how.stimuli;
  const model::Roles roles = find_roles(after.model);
  stimuli.may_set = [&](const std::string& id) {
    const std::optional<std::size_t> q = after.model.find(renamed(id, renames));
    return q && roles.of[*q] < model::Role::algebraic && !after.side.gives_value(after.model.quantities[*q].id);
  };
  add_stimuli(synthesis, before.model, before.arms, before.document.setup, options, stimuli);
  properties::Document stored = before.document;
  store(synthesis, stored);

  rename(stored, how.terms.given, after.model, how.terms.found);
  const TimeChange time = adopt_time_unit(stored, after.model);
  const std::string unit_warning = adopt_units(stored, how.terms.units);
  for (features::EnsembleSummary& summary : synthesis.summaries) {
    summary.species = renamed(summary.species, renames);
    scale_time(summary, time.factor);
    if (how.terms.units.contains(summary.species)) scale_levels(summary, how.terms.units.at(summary.species));
  }
  Diff result{.arms = after.arms};
  stored.model = after.document.model;
  stored.setup.population = after.document.setup.population;
  if (synthesis.conditions.empty()) stored.setup.conditions = after.document.setup.conditions;
  keep_totals(stored.setup.conditions, after.model, stored.setup.population);
  for (const sim::Condition& condition : stored.setup.conditions) {
    if (condition.chosen) result.arms.push_back({condition.name, after.arms[0].engine->under(condition.set)});
  }

  result.check =
      check(result.arms, stored, {.absence = absence_from(after.model, how.vocabulary), .vocabulary = how.vocabulary});
  result.check.renamed = how.terms.found;
  compare_figures(result.arms, stored, result.check);
  for (const std::string& warning : {time.warning, unit_warning}) {
    if (!warning.empty()) result.check.warnings.push_back(warning);
  }
  result.changes = list_changes(std::move(synthesis.summaries), stored, result.check, before, after);
  options.conditions = stored.setup.conditions;
  options.time_unit = after.document.setup.time_unit;
  for (const sim::Arms& arms : sharing_horizons(result.arms, options.conditions))
    look_at_new(result.changes, arms, options, time.factor);

  describe_changes(result.changes, result.check);

  properties::Setup shared = how.shared;
  if (!synthesis.conditions.empty()) shared.conditions = stored.setup.conditions;
  properties::Setup side{.time_unit = before.document.setup.time_unit, .conditions = {before.side}};
  const Hybrids hybrids({before.model, restated(side, how.terms, after.model).conditions[0]}, {after.model, after.side},
                        how.terms, time.factor);
  result.edits = blame(hybrids, shared, result.changes, how.stimuli.stop);
  if (synthesis.were_stimuli_sought &&
      !std::ranges::contains(synthesis.conditions, sim::Stimulus::state, &sim::Condition::chosen) &&
      !result.edits.empty())
    look_for_new_state(before, after, options.species, how, result.check);
  std::ranges::stable_sort(result.changes, {},
                           [](const Change& change) { return std::pair(change.status, -change.size); });
  return result;
}

}  // namespace propsynth::analysis
