#include "propsynth/analysis/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "differences.hpp"
#include "propsynth/analysis/scope.hpp"
#include "propsynth/error.hpp"
#include "propsynth/model/select.hpp"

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

void scale_time(synth::Sketch& sketch, double factor) {
  sketch.grid.time *= factor;
  for (std::optional<double>* time : {&sketch.traits.peak_time, &sketch.traits.half_time, &sketch.traits.period}) {
    if (*time) **time *= factor;
  }
}

/// A change for each species of either revision, with what the old revision and the check say of it.
std::vector<Change> list_changes(std::vector<synth::Sketch> sketches, const properties::Document& stored,
                                 const Check& check, const Revision& before, const Revision& after) {
  BySubject failures;
  for (const Result& result : check.results) {
    const Property& property = result.property;
    if (!result.holds() && property.species.size() == 1)
      failures.emplace(std::pair(property.species[0], property.condition), result.message);
  }
  BySubject shapes = shapes_of(stored.properties);
  std::vector<Change> changes;
  std::set<std::string> known;
  for (synth::Sketch& sketch : sketches) {
    const std::pair subject(sketch.species, sketch.condition);
    const bool kept = find_observable(after.model, sketch.species).has_value();
    known.insert(sketch.species);
    changes.push_back({.species = subject.first,
                       .condition = subject.second,
                       .name = display_name(kept ? after.model : before.model, subject.first),
                       .status = !kept                        ? Status::removed
                                 : failures.contains(subject) ? Status::changed
                                                              : Status::unchanged,
                       .shape_before = shapes[subject],
                       .description = !kept ? "the new model does not have it" : failures[subject],
                       .before = std::move(sketch)});
  }
  for (const std::string& species : select_available(after.model, stored.setup.recipe.species)) {
    if (known.contains(species)) continue;
    for (const sim::Arm& arm : after.arms)
      changes.push_back({species, arm.condition, display_name(after.model, species), Status::added});
  }
  return changes;
}

/// Finds the new shapes of what changed or was added, on the old grids, and compares.
void look_at_new(std::vector<Change>& changes, const Revision& after, synth::Options options, double time_factor) {
  options.species.clear();
  options.pairs.clear();
  options.time_unit = after.document.setup.time_unit;
  if (options.grid.time) *options.grid.time *= time_factor;
  std::erase_if(options.templates, [](const synth::Template& next) { return !next.is_shape(); });
  std::set<std::string> wanted;
  for (Change& change : changes) {
    if (change.status == Status::unchanged) change.shape_after = change.shape_before;
    if (change.status == Status::changed || change.status == Status::added) wanted.insert(change.species);
  }
  std::map<std::pair<std::string, std::string>, Change*> present;
  for (Change& change : changes) {
    if (!wanted.contains(change.species)) continue;
    present[{change.species, change.condition}] = &change;
    if (change.condition == after.arms[0].condition) options.species.push_back(change.species);
    if (change.status != Status::added) options.own_grids[change.species] = change.before.grid;
  }
  if (present.empty()) return;
  synth::Synthesis synthesis = synthesize(after.arms, options);
  BySubject shapes = shapes_of(synthesis.properties);
  for (synth::Sketch& sketch : synthesis.sketches) {
    Change& change = *present.at({sketch.species, sketch.condition});
    if (change.status == Status::unchanged) continue;
    change.after = std::move(sketch);
    change.shape_after = shapes[{change.species, change.condition}];
    if (change.status == Status::added) change.description = change.shape_after;
    if (change.status != Status::changed || change.after.curve.empty() || change.after.grid != change.before.grid)
      continue;
    change.differences = differences(change.before.traits, change.after.traits);
    change.size = change.differences.empty() ? 0 : change.differences[0].size;
    if (std::string words = describe(change, options.time_unit); !words.empty()) change.description = std::move(words);
  }
}

}  // namespace

Diff diff(const Revision& before, const Revision& after, const synth::Options& options, const Renames& renames) {
  synth::Synthesis synthesis = synthesize(before.arms, options);
  properties::Document stored = before.document;
  store(synthesis, stored);
  rename(stored, renames, after.model);
  const TimeChange time = adopt_time_unit(stored, after.model);
  for (synth::Sketch& sketch : synthesis.sketches) {
    sketch.species = renamed(sketch.species, renames);
    scale_time(sketch, time.factor);
  }
  stored.model = after.document.model;
  stored.setup.population = after.document.setup.population;
  stored.setup.conditions = after.document.setup.conditions;

  Diff result{.check = check(after.arms, stored, {.absence = absence_from(after.model)})};
  if (!time.warning.empty()) result.check.warnings.push_back(time.warning);
  result.changes = list_changes(std::move(synthesis.sketches), stored, result.check, before, after);
  look_at_new(result.changes, after, options, time.factor);
  std::ranges::stable_sort(result.changes, {},
                           [](const Change& change) { return std::pair(change.status, -change.size); });
  return result;
}

}  // namespace propsynth::analysis
