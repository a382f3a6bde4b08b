// Opening a study, and the calls that synthesize.
#include "propsynth/study/study.hpp"
#include "propsynth/error.hpp"

#include <fmt/ranges.h>

#include <boost/algorithm/string/trim.hpp>
#include <ranges>

#include "experiment.hpp"
#include "propsynth/analysis/expressions.hpp"
#include "propsynth/io/read_model.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/properties/file.hpp"

namespace propsynth::study {
namespace {

/// All but the synthesis itself.
SynthesisResult prepare_synthesis(const Experiment& experiment, const Synthesizer& synthesizer,
                                  const Settings& settings, const Listener& listener) {
  const model::Model& model = experiment.model();
  synth::Options options = synthesis_options(synthesizer, listener);
  options.species = select_species(model, settings, listener);
  if (options.species.empty()) throw AnalysisError(fmt::format("{}: nothing in the model can change", model.file));
  options.pairs = synth::related_pairs(model, options.species, !settings.species.empty());

  properties::Document blank = experiment.document();
  blank.setup.recipe = synthesizer.recipe(settings.species);
  blank.setup.recipe.time_given = blank.setup.time.has_value();
  if (settings.points) blank.setup.points = settings.points;
  options.adopt(blank.setup);

  report::SynthesisContext context{.title = model.name.empty() ? model.file : model.name,
                                   .horizon_chosen = !options.grid.time,
                                   .nothing_varied = experiment.nothing_varies(),
                                   .is_scan = settings.is_scan(),
                                   .vocabulary = listener.vocabulary};
  for (const std::string& species : options.species) options.names[species] = display_name(model, species);
  return {{}, std::move(options), std::move(context), std::move(blank), experiment.shared_model()};
}

}  // namespace

model::Model read_model(const std::filesystem::path& file, const Settings& settings, const Listener& listener) {
  model::Model model = io::read_model(file, {.sedml = settings.sedml});
  std::ranges::for_each(model.warnings, listener.warn);
  std::ranges::for_each(model.notes, listener.note);
  return model;
}

properties::Document read_properties(const std::filesystem::path& file, const Listener& listener) {
  properties::Document stored = properties::read(file);
  if (!stored.unknown_fields.empty())
    listener.warn(
        fmt::format("{}: ignoring unknown fields: {}", file.string(), fmt::join(stored.unknown_fields, ", ")));
  return stored;
}

Study::Study(const std::filesystem::path& model, const Settings& settings, const Listener& listener)
    : Study(model::Traces{read_model(model, settings, listener)}, settings, listener) {
  file_ = model;
}

Study::Study(model::Traces source, Settings settings, Listener listener)
    : source_(std::make_shared<const model::Traces>(std::move(source))),
      settings_(std::move(settings)),
      listener_(std::move(listener)) {
  settings_.validate();
  source_ =
      about(Setting::species, [&] { return analysis::with_expressions(source_, unmatched(model(), settings_), true); });
}

Study Study::observing(std::span<const std::string> columns) const {
  Study wider = *this;
  wider.source_ = analysis::with_expressions(source_, columns, false);
  return wider;
}

void Study::require_model(std::string_view purpose) const {
  if (!source_->runs.empty()) throw InputError(fmt::format("{} needs a model, and not recorded traces", purpose));
}

SynthesisResult Study::synthesize(const Synthesizer& synthesizer) const {
  const Experiment experiment(source_, settings_, listener_);
  SynthesisResult result = prepare_synthesis(experiment, synthesizer, settings_, listener_);
  result.synthesis = synth::synthesize(experiment.arms(), result.options);
  analysis::add_stimuli(result.synthesis, experiment.model(), experiment.arms(), result.blank.setup, result.options,
                        {.may_add = synthesizer.finds_stimuli(), .stop = listener_.stop});
  return result;
}

Verdicts Study::diff(model::Model revised, const Synthesizer& synthesizer, const DiffSettings& options) const {
  require_model("a diff");
  // The study's settings reach both sides as a stored setup would, so what is asked of one side alone wins.
  properties::Setup shared = settings_.applied_to({}, model());
  shared.time.reset();
  shared.start = 0;
  const Experiment before(
      source_,
      {.time = settings_.time, .start = settings_.start, .seed = settings_.seed, .interventions = options.old_side},
      listener_, shared);
  shared.population.molecules = before.setup().population.molecules;
  const analysis::Correspondence terms = analysis::find_correspondence(model(), revised, options.renames);
  shared = analysis::restated(std::move(shared), terms, revised);
  std::vector<std::string> columns(std::from_range, std::views::values(options.renames));
  for (const std::string& species : settings_.species)
    columns.push_back(analysis::renamed(boost::trim_copy(species), terms.renames()));
  const Experiment after(
      analysis::with_expressions(std::make_shared<const model::Traces>(std::move(revised)), columns, false),
      {.seed = settings_.seed, .interventions = options.new_side}, listener_, shared);

  const SynthesisResult prepared = prepare_synthesis(before, synthesizer, settings_, listener_);
  analysis::Diff diff = analysis::diff(
      {before.model(), before.arms(), prepared.blank, options.old_side},
      {after.model(), after.arms(), after.document(), options.new_side}, prepared.options,
      {terms, shared, {.may_add = synthesizer.finds_stimuli(), .stop = listener_.stop}, listener_.vocabulary});
  diff.check.horizon_chosen = prepared.context.horizon_chosen;
  Verdicts verdicts = after.verdicts(std::move(diff.check));
  verdicts.changes = std::move(diff.changes);
  verdicts.edits = std::move(diff.edits);
  verdicts.arms = std::move(diff.arms);
  return verdicts;
}

}  // namespace propsynth::study
