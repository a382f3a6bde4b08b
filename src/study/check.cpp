// `Study::check` and `Study::update`.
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
              const Settings& settings, const Listener& listener)
      : document_(std::move(stored)),
        options_(options),
        settings_(settings),
        listener_(listener),
        time_change_(restate(*source)),
        columns_(settings.species.empty() ? std::vector<std::string>()
                                          : select_species(source->model, settings, listener)),
        experiment_(source, settings, listener, document_.setup) {
    require_properties_for_each_arm();
    if (!source->runs.empty()) warn_of_untraced_conditions();
    if (!time_change_.warning.empty()) warnings_.push_back(time_change_.warning);
    stored_setup_ = std::exchange(document_.setup, experiment_.setup());
    if (experiment_.nothing_varies()) listener.note(report::nothing_varies(listener.vocabulary));
  }

  [[nodiscard]] Verdicts check() const {
    analysis::Check check = run();
    // Most checks are of the very model that the properties came from, which cannot have shifted.
    const bool is_same = document_.model.sha256 == experiment_.model().sha256 && !settings_.changes_setup() &&
                         document_.setup.conditions == stored_setup_.conditions;
    if (!is_same || !check.all_hold()) compare_figures(experiment_.arms(), stored_figures(), check);
    return experiment_.verdicts(std::move(check));
  }

  UpdateResult update(const SynthesisSettings& synthesis) && {
    if (document_.setup.conditions != stored_setup_.conditions)
      throw InputError(
          "an update would lose the stored conditions' values, which a value that is set or clamped replaces",
          {{Setting::set}, {Setting::clamp}});
    analysis::Check check = run();
    analysis::Update update = analysis::update(document_, check, experiment_.model(), experiment_.arms(),
                                               [&] { return synthesis_options(Synthesizer(synthesis), listener_); });
    document_.model = experiment_.document().model;
    if (!update.empty()) check = run();
    const bool is_restated = !options_.renames.empty() || time_change_.factor != 1 || settings_.changes_setup();
    return {experiment_.verdicts(std::move(check)), std::move(document_), std::move(update), is_restated};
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
    if (selected.properties.empty())
      throw InputError("nothing to check: no property is of these species and kinds",
                       {{Setting::species}, {Setting::kind}});
    selected.model = experiment_.document().model;
    analysis::Check check =
        analysis::check(experiment_.arms(), selected,
                        {.time = settings_.time ? document_.setup.time : std::nullopt,
                         .points = settings_.points,
                         .test = options_.test,
                         .absence = analysis::absence_from(experiment_.model(), listener_.vocabulary),
                         .vocabulary = listener_.vocabulary,
                         .synthesized_span = span_of(stored_setup_)});
    check.warnings.append_range(warnings_);
    return check;
  }

  analysis::TimeChange restate(const model::Traces& source) {
    const std::vector<properties::Property> formulas = analysis::from_formulas(options_.formulas);
    if (document_.properties.empty() && formulas.empty())
      throw InputError(document_.source + ": nothing to check: it has no properties");
    analysis::rename(document_, options_.renames, source.model);
    // Traces state no unit, and the formulas are in the model's own already.
    analysis::TimeChange change =
        source.runs.empty() ? analysis::adopt_time_unit(document_, source.model) : analysis::TimeChange{};
    analysis::require_quantities(source.model, formulas);
    document_.properties.append_range(formulas);
    return change;
  }

  /// A misspelt condition would otherwise pass by checking nothing.
  void require_properties_for_each_arm() const {
    for (const sim::Arm& arm : experiment_.arms()) {
      const auto applies = [&](const properties::Property& property) { return property.applies_under(arm.condition); };
      if (!std::ranges::contains(document_.setup.conditions, arm.condition, &sim::Condition::name) &&
          std::ranges::none_of(document_.properties, applies))
        throw InputError(
            fmt::format("nothing to check under the condition {}: no property is about it", arm.condition));
    }
  }

  void warn_of_untraced_conditions() {
    for (const sim::Condition& condition : document_.setup.conditions) {
      if (!std::ranges::contains(experiment_.arms(), condition.name, &sim::Arm::condition))
        warnings_.push_back(
            fmt::format("no trace is of the condition {}, so nothing is checked under it", condition.name));
    }
  }

  Document document_;
  const CheckSettings& options_;
  const Settings& settings_;
  const Listener& listener_;
  analysis::TimeChange time_change_;
  std::vector<std::string> columns_;
  Experiment experiment_;
  properties::Setup stored_setup_;
  std::vector<std::string> warnings_;
};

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
  const Study wider = observing(columns_of(stored, options.formulas, options.renames));
  return StoredCheck(wider.source_, std::move(stored), options, settings_, listener_).check();
}

UpdateResult Study::update(Document stored, const CheckSettings& options, SynthesisSettings synthesis) const {
  require_model("an update");
  require_updatable(stored, options, settings_);
  synthesis.kinds = stored.setup.recipe.kinds;
  synthesis.forced_template = stored.setup.recipe.template_id;
  synthesis.slack = stored.setup.recipe.slack;
  const Study wider = observing(columns_of(stored, {}, options.renames));
  return StoredCheck(wider.source_, std::move(stored), options, settings_, listener_).update(synthesis);
}

}  // namespace propsynth::study
