// `Study::check`, `Study::update` and `Study::coverage`.
#include <fmt/format.h>

#include "experiment.hpp"
#include "propsynth/analysis/scope.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::study {
namespace {

using properties::Document;

/// Stored properties, restated for a model and ready to be checked on it.
class StoredCheck {
 public:
  StoredCheck(const std::shared_ptr<const model::Traces>& source, Document stored, const CheckSettings& options,
              analysis::Renames found, const Settings& settings, const Listener& listener)
      : document_(std::move(stored)),
        found_(std::move(found)),
        options_(options),
        settings_(settings),
        listener_(listener),
        is_converted_(restate(*source)),
        columns_(settings.species.empty() ? std::vector<std::string>()
                                          : select_species(source->model, settings, listener)),
        experiment_(source, settings, listener, document_.setup) {
    require_properties_for_each_arm();
    if (!source->runs.empty()) warn_of_untraced_conditions();
    stored_setup_ = std::exchange(document_.setup, experiment_.setup());
    if (experiment_.nothing_varies()) listener.note(report::nothing_varies(listener.vocabulary));
  }

  [[nodiscard]] Verdicts check() const {
    analysis::Check check = run();
    // Most checks are of the very model that the properties came from, which cannot have shifted.
    const bool is_same = document_.model.sha256 == experiment_.model().sha256 && !settings_.changes_setup() &&
                         document_.setup.conditions == stored_setup_.conditions;
    check.results.append_range(misfits_);
    if (const auto counts = stored_setup_.recipe.exercise;
        counts && counts->guards_nothing() && document_.setup.conditions == stored_setup_.conditions)
      check.warnings.push_back(report::guards_nothing(*counts, listener_.vocabulary));
    if (!is_same || !check.all_hold()) compare_figures(experiment_.arms(), stored_figures(), check);
    return experiment_.verdicts(std::move(check));
  }

  UpdateResult update(const SynthesisSettings& synthesis) && {
    if (document_.setup.conditions != stored_setup_.conditions)
      throw InputError(
          "an update would lose the stored conditions' values, which a value that is set or clamped replaces",
          {{Setting::set}, {Setting::clamp}});
    analysis::Check check = run();
    drop_lost_states(check);
    analysis::Update update = analysis::update(document_, check, experiment_.model(), arms_,
                                               [&] { return synthesis_options(Synthesizer(synthesis), listener_); });
    document_.model = experiment_.document().model;
    update.removed.append_range(dropped_);
    const bool is_restated = !options_.renames.empty() || !found_.empty() || is_converted_ || settings_.changes_setup();
    if (!update.empty()) check = run();
    if ((is_restated || !update.empty()) && !document_.setup.recipe.analysed.empty()) {
      document_.setup.recipe.exercise = update.exercise =
          analysis::exercise(experiment_.model(), document_, listener_.stop);
      analysis::record_identities(document_, experiment_.model());
    }
    Verdicts verdicts = experiment_.verdicts(std::move(check));
    verdicts.arms = arms_;
    return {std::move(verdicts), std::move(document_), std::move(update), is_restated};
  }

  [[nodiscard]] analysis::Coverage coverage() const {
    analysis::Check check = run();
    std::ranges::for_each(check.warnings, listener_.warn);
    check.results.append_range(misfits_);
    return analysis::coverage(experiment_.model(), check, listener_.stop, [&](std::size_t done, std::size_t total) {
      listener_.progress({"", done, total});
    });
  }

 private:
  /// With the start that they were measured from.
  [[nodiscard]] Document stored_figures() const {
    return {.setup = stored_setup_, .measurements = document_.measurements};
  }

  /// Of the document as it now is.
  [[nodiscard]] analysis::Check run() const {
    Document selected = document_;
    if (!settings_.species.empty()) analysis::keep_about(selected.properties, columns_);
    if (!options_.kinds.empty()) analysis::keep_kinds(selected.properties, options_.kinds);
    // It compares with the nominal condition, which may not have been asked for.
    if (!experiment_.arms()[0].condition.empty())
      std::erase_if(selected.properties,
                    [](const auto& property) { return property.template_id == synth::multistable_id; });
    if (selected.properties.empty())
      throw InputError("nothing to check: no property is of these species and kinds",
                       {{Setting::species}, {Setting::kind}});
    selected.model = experiment_.document().model;
    analysis::Check check =
        analysis::check(arms_, selected,
                        {.time = settings_.time ? document_.setup.time : std::nullopt,
                         .points = settings_.points,
                         .test = options_.test,
                         .absence = analysis::absence_from(experiment_.model(), listener_.vocabulary,
                                                           document_.setup.recipe.analysed.empty()),
                         .vocabulary = listener_.vocabulary,
                         .synthesized_span = span_of(stored_setup_)});
    check.warnings.append_range(warnings_);
    check.renamed = found_;
    return check;
  }

  /// Returns whether any stored value was converted or moved.
  bool restate(const model::Traces& source) {
    const std::vector<properties::Property> formulas = analysis::from_formulas(options_.formulas);
    if (document_.properties.empty() && formulas.empty())
      throw InputError(document_.source + ": nothing to check: it has no properties");
    analysis::rename(document_, options_.renames, source.model, found_);
    bool is_converted = false;
    // Traces state no unit, and the formulas are in the model's own already.
    if (source.runs.empty()) {
      const auto [factor, time_warning] = analysis::adopt_time_unit(document_, source.model);
      const std::string unit_warning = analysis::adopt_units(
          document_, find_unit_changes(document_.identities, document_.values_digest, source.model,
                                       analysis::Correspondence{options_.renames, found_}.renames()));
      for (const std::string& warning : {time_warning, unit_warning}) {
        if (!warning.empty()) warnings_.push_back(warning);
      }
      is_converted = factor != 1 || !unit_warning.empty();
      drop_misfits(source.model);
      is_converted |= analysis::keep_totals(document_.setup.conditions, source.model,
                                            settings_.applied_to(document_.setup, source.model).population);
    }
    analysis::require_quantities(source.model, formulas);
    document_.properties.append_range(formulas);
    return is_converted;
  }

  /// A chosen condition that no longer fits the model fails as a whole, and the rest is still checked.
  void drop_misfits(const model::Model& model) {
    dropped_ = analysis::drop_stimuli(document_, [&](const sim::Condition& condition) {
      const std::string why = analysis::misfit_of(condition, model);
      const bool is_asked = !settings_.has_conditions() ||
                            std::ranges::contains(settings_.conditions, condition.name, &sim::Condition::name);
      if (!why.empty() && is_asked) misfits_.push_back(analysis::misfit_result(condition, why));
      return !why.empty();
    });
  }

  /// Refitting under such a condition would describe a state that is no longer there.
  void drop_lost_states(analysis::Check& check) {
    std::set<std::string> lost;
    for (const analysis::Result& result : check.results) {
      if (result.property.template_id == synth::multistable_id && !result.holds() &&
          lost.insert(result.property.condition).second)
        listener_.warn(
            fmt::format("the condition {} no longer reaches a second stable state, and is dropped; to search for one, "
                        "synthesize again",
                        result.property.condition));
    }
    dropped_.append_range(
        analysis::drop_stimuli(document_, [&](const sim::Condition& next) { return lost.contains(next.name); }));
    std::erase_if(arms_, [&](const sim::Arm& arm) { return lost.contains(arm.condition); });
    std::erase_if(check.results,
                  [&](const analysis::Result& result) { return lost.contains(result.property.condition); });
  }

  /// A misspelt condition would otherwise pass by checking nothing.
  void require_properties_for_each_arm() const {
    for (const sim::Arm& arm : experiment_.arms()) {
      const auto applies = [&](const properties::Property& property) {
        return properties::applies(property.condition, arm.condition, document_.setup);
      };
      if (!std::ranges::contains(document_.setup.conditions, arm.condition, &sim::Condition::name) &&
          std::ranges::none_of(document_.properties, applies))
        throw InputError(
            fmt::format("nothing to check under the condition {}: no property is about it", arm.condition));
    }
  }

  void warn_of_untraced_conditions() {
    for (const sim::Condition& condition : document_.setup.conditions) {
      if (!condition.chosen && !condition.name.empty() &&
          !std::ranges::contains(experiment_.arms(), condition.name, &sim::Arm::condition))
        warnings_.push_back(
            fmt::format("no trace is of the condition {}, so nothing is checked under it", condition.name));
    }
  }

  Document document_;
  analysis::Renames found_;
  const CheckSettings& options_;
  const Settings& settings_;
  const Listener& listener_;
  std::vector<std::string> warnings_;
  std::vector<analysis::Result> misfits_;
  std::vector<std::string> dropped_;  ///< The ids of their properties.
  bool is_converted_;
  std::vector<std::string> columns_;
  Experiment experiment_;
  sim::Arms arms_ = experiment_.arms();
  properties::Setup stored_setup_;
};

analysis::Correspondence terms_for(const Document& stored, const CheckSettings& options, const model::Traces& source) {
  return {options.renames,
          source.runs.empty() ? find_renames(stored.identities, source.model, options.renames) : analysis::Renames()};
}

void require_updatable(const Document& stored, const CheckSettings& options, const Settings& settings) {
  const auto refuse = [](const std::string& why) { throw InputError(why, {at_fault(Setting::update)}); };
  if (!options.formulas.empty() || settings.time || settings.points || options.test.fixed_samples ||
      settings.has_conditions())
    refuse(
        "an update works on a properties file as it stands, so it cannot go with formulas, a time, points, a number of "
        "samples or conditions");
  if (settings.changes_setup() && (!settings.species.empty() || !options.kinds.empty()))
    throw InputError(
        "an update would store the new setup for all properties, so leave out the choice of species or kinds",
        {{Setting::species}, {Setting::kind}});
  if (stored.is_plain_text)
    refuse(stored.source + ": an update needs a properties file, and this is a list of formulas");
}

}  // namespace

Verdicts Study::check(Document stored, const CheckSettings& options) const {
  const analysis::Correspondence terms = terms_for(stored, options, *source_);
  const Study wider = observing(columns_of(stored, options.formulas, terms.renames()));
  return StoredCheck(wider.source_, std::move(stored), options, terms.found, settings_, listener_).check();
}

analysis::Coverage Study::coverage(Document stored, const CheckSettings& options) const {
  require_model("coverage");
  const analysis::Correspondence terms = terms_for(stored, options, *source_);
  const Study wider = observing(columns_of(stored, options.formulas, terms.renames()));
  return StoredCheck(wider.source_, std::move(stored), options, terms.found, settings_, listener_).coverage();
}

UpdateResult Study::update(Document stored, const CheckSettings& options, SynthesisSettings synthesis) const {
  require_model("an update");
  require_updatable(stored, options, settings_);
  synthesis.kinds = stored.setup.recipe.kinds;
  synthesis.forced_template = stored.setup.recipe.template_id;
  synthesis.slack = stored.setup.recipe.slack;
  const analysis::Correspondence terms = terms_for(stored, options, *source_);
  const Study wider = observing(columns_of(stored, {}, terms.renames()));
  return StoredCheck(wider.source_, std::move(stored), options, terms.found, settings_, listener_).update(synthesis);
}

}  // namespace propsynth::study
