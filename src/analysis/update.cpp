#include "propsynth/analysis/update.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "propsynth/analysis/stimuli.hpp"
#include "propsynth/error.hpp"
#include "propsynth/features/dose_response.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/sim/experiment.hpp"

namespace propsynth::analysis {
namespace {

using properties::Document;
using properties::Property;
using Names = std::set<std::string>;
/// A species and a condition.
using Subject = std::pair<std::string, std::string>;

class Updater {
 public:
  Updater(Document& document, const Check& check, const model::Model& model)
      : document_(document),
        check_(check),
        model_(model),
        usual_time_(check.setup.time.value()),
        outgrown_(check.outgrown),
        has_failures_(check.counts.failed > 0) {
    properties::Recipe& recipe = document.setup.recipe;
    std::erase_if(recipe.analysed, [&](const std::string& species) { return !exists(species); });
    std::erase_if(document.skipped, [&](const properties::Skipped& skipped) { return !exists(skipped.species); });
    if (document.model.sha256.empty()) return;  // Nothing in it was synthesized, so nothing is new.
    const Names analysed(recipe.analysed.begin(), recipe.analysed.end());
    for (const std::string& species : model::select_available(model, recipe.species)) {
      if (analysed.contains(species)) continue;
      recipe.analysed.push_back(species);
      added_species_.push_back(species);
    }
  }

  Update run(const sim::Arms& arms, const std::function<synth::Options()>& make_options) && {
    for (const sim::Arms& group : sharing_horizons(arms, document_.setup.conditions)) refit(group, make_options);
    if (!update_.empty()) record_late_actions(arms);
    return std::move(update_);
  }

 private:
  /// Of the properties under arms that share their horizons.
  void refit(const sim::Arms& arms, const std::function<synth::Options()>& make_options) {
    const bool is_apart = has_chosen(document_.setup.conditions);
    stale_.clear();
    for (const Result& result : check_.results) {
      const Property& property = result.property;
      if ((!result.holds() || is_outgrown(property)) && is_generated(property) &&
          (!is_apart || property.condition == arms[0].condition))
        stale_.insert(property.id);
    }
    // A nudge was chosen for the species that it has.
    const bool takes_new = chosen_as(document_.setup.conditions, arms[0].condition) != sim::Stimulus::nudge;
    species_ = takes_new ? added_species_ : std::vector<std::string>();
    new_ = {std::from_range, species_};
    for (const Property& property : document_.properties) {
      if (!stale_.contains(property.id)) continue;
      for (const std::string& species : property.species) {
        if (exists(species) && index_of(species) == species_.size()) species_.push_back(species);
      }
    }
    synth::Synthesis synthesis =
        species_.empty() ? synth::Synthesis{} : synthesize(arms, aimed(make_options(), arms[0].condition));
    require_horizons(synthesis);
    const std::vector<features::EnsembleSummary> summaries = std::move(synthesis.summaries);
    merge(std::move(synthesis));
    remeasure(summaries);
  }

  [[nodiscard]] bool exists(const std::string& species) const { return find_observable(model_, species).has_value(); }
  [[nodiscard]] std::size_t index_of(const std::string& species) const {
    return std::ranges::find(species_, species) - species_.begin();
  }

  [[nodiscard]] bool is_outgrown(const Property& property) const {
    return property.species.size() == 1 && outgrown_.contains(property.species[0]);
  }

  /// Properties are not given up, or cut short, because the model has stopped integrating.
  void require_horizons(const synth::Synthesis& synthesis) const {
    for (const properties::Skipped& skipped : synthesis.skipped) {
      if (has_failures_ && !synthesis.failure.empty() && !new_.contains(skipped.species))
        throw AnalysisError(fmt::format("{}: nothing was updated, because {} cannot be followed to its horizon: {}",
                                        model_.file, skipped.species, skipped.reason));
    }
  }

  /// Only species with a new or refitted property of their own get new figures, so that nothing else in the file moves.
  void remeasure(std::span<const features::EnsembleSummary> summaries) {
    Names changed(std::from_range, update_.refitted);
    changed.insert_range(update_.added);
    std::set<Subject> subjects;
    std::map<Subject, std::string> behaviours;
    for (const Property& property : document_.properties) {
      if (property.species.size() != 1) continue;
      if (changed.contains(property.id)) subjects.emplace(property.species[0], property.condition);
      if (property.kind == "qualitative" && property.template_id != synth::multistable_id)
        behaviours.try_emplace({property.species[0], property.condition}, property.template_id);
    }
    std::vector<properties::Measurements>& rows = document_.measurements;
    std::erase_if(rows, [&](const properties::Measurements& row) { return !exists(row.species); });
    for (const features::EnsembleSummary& summary : summaries) {
      const Subject subject(summary.species, summary.condition);
      if (!subjects.contains(subject) || summary.figures.empty()) continue;
      const auto known =
          std::ranges::find(rows, subject, [](const auto& row) { return Subject(row.species, row.condition); });
      properties::Measurements& row = known == rows.end() ? rows.emplace_back() : *known;
      row = summary.measurements();
      row.behaviour = behaviours[subject];
    }
    if (!has_chosen(document_.setup.conditions))
      document_.dose_responses = features::dose_responses(rows, document_.setup.conditions);
  }

  [[nodiscard]] features::TimeBySpecies horizons_under(const std::string& arm) const {
    return synthesized_horizons(document_.properties, usual_time_, document_.setup.conditions, arm);
  }

  void record_late_actions(const sim::Arms& arms) {
    properties::LateActions& record = document_.setup.recipe.late_actions.emplace();
    for (const sim::Arm& arm : arms) {
      features::TimeBySpecies horizons = horizons_under(arm.condition);
      std::erase_if(horizons,
                    [&](const auto& entry) { return !exists(entry.first) || document_.setup.recipe.time_given; });
      update_.unreached.merge(features::record_late_actions(*arm.engine, horizons, record));
    }
  }

  [[nodiscard]] synth::Options aimed(synth::Options options, const std::string& arm) const {
    options.adopt(document_.setup);
    options.species = species_;
    for (const std::string& species : species_) options.names[species] = display_name(model_, species);
    options.grid.least_times = horizons_under(arm);
    options.grid.may_shorten = false;
    options.pairs = synth::related_pairs(model_, species_, !document_.setup.recipe.species.empty());
    std::erase_if(options.pairs,
                  [&](const synth::Pair& pair) { return std::max(pair.first, pair.second) >= new_.size(); });
    std::set<std::pair<std::size_t, std::size_t>> stale_pairs;
    for (const Property& property : document_.properties) {
      if (!stale_.contains(property.id) || property.species.empty() || property.template_id == synth::multistable_id)
        continue;
      if (!std::ranges::contains(options.templates, property.template_id, &synth::Template::id))
        throw InputError(
            fmt::format("{}: its template, {}, is not known; give its folder", property.id, property.template_id),
            {{Setting::templates}});
      if (property.species.size() == 2 && exists(property.species[0]) && exists(property.species[1]))
        stale_pairs.insert(std::minmax(index_of(property.species[0]), index_of(property.species[1])));
    }
    for (const auto& [first, second] : stale_pairs) options.pairs.push_back({first, second});
    return options;
  }

  void merge(synth::Synthesis synthesis) {
    std::map<std::string, Property*> fresh;
    std::map<Subject, Property*> shapes;
    for (Property& property : synthesis.properties) {
      const double time = property.time.value_or(synthesis.horizon.time);
      property.time = time == usual_time_ ? std::nullopt : std::optional(time);
      fresh[property.id] = &property;
      if (property.kind == "shape") shapes[{property.species[0], property.condition}] = &property;
    }
    std::set<Subject> reshaped;
    Names taken;
    for (const Property& property : document_.properties) taken.insert(property.id);
    const auto add_if = [&](const auto& wanted) {
      for (const Property& property : synthesis.properties) {
        if (!wanted(property) || !taken.insert(property.id).second) continue;
        document_.properties.push_back(property);
        update_.added.push_back(property.id);
      }
    };

    for (Property& old : std::exchange(document_.properties, {})) {
      if (!stale_.contains(old.id)) {
        document_.properties.push_back(std::move(old));
      } else if (fresh.contains(old.id)) {
        update_.refitted.push_back(old.id);
        document_.properties.emplace_back(*fresh[old.id]).extra = old.extra;
      } else {
        update_.removed.push_back(old.id);
        if (old.kind == "qualitative" && old.species.size() == 1) {
          add_if([&](const Property& property) {
            return property.kind == old.kind && property.species == old.species && property.condition == old.condition;
          });
        }
        if (old.kind != "shape" || old.species.empty()) continue;
        // Another shape comes with other guards.
        const Subject subject{old.species[0], old.condition};
        if (shapes.contains(subject)) shapes[subject]->extra = old.extra;
        add_if([&](const Property& property) {
          return property.kind != "qualitative" && property.species == old.species &&
                 property.condition == old.condition;
        });
        reshaped.insert(subject);
      }
    }
    add_if([&](const Property& property) {
      return (is_outgrown(property) && property.kind != "qualitative") ||
             (new_.contains(property.species[0]) && new_.contains(property.species.back()));
    });
    for (properties::Skipped& skipped : synthesis.skipped) {
      if (new_.contains(skipped.species) || reshaped.contains({skipped.species, skipped.condition}))
        document_.skipped.push_back(std::move(skipped));
    }
  }

  Document& document_;
  const Check& check_;
  const model::Model& model_;
  double usual_time_;
  Names outgrown_;
  bool has_failures_;
  std::vector<std::string> added_species_;
  // Under the arms that are being refitted.
  Names stale_;
  Names new_;
  std::vector<std::string> species_;  ///< To synthesize for: the new ones first.
  Update update_;
};

}  // namespace

Update update(Document& document, const Check& check, const model::Model& model, const sim::Arms& arms,
              const std::function<synth::Options()>& options) {
  return Updater(document, check, model).run(arms, options);
}

}  // namespace propsynth::analysis
