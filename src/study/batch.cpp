#include "propsynth/study/batch.hpp"

#include <fmt/ranges.h>

#include <numbers>

#include "experiment.hpp"
#include "propsynth/analysis/expressions.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/read_model.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/report/text.hpp"
#include "propsynth/study/threads.hpp"

namespace propsynth::study {
namespace {

/// Of all that results depend on. Settings that contradict each other, and a file that is missing or malformed, stop
/// the batch here, where they would otherwise fail for every model.
std::string fingerprint(Settings settings, const SynthesisSettings& synthesis) {
  constexpr std::size_t most_megabytes = 1024;
  settings.validate();
  // These two are read against each model.
  const auto table = std::exchange(settings.condition_table, std::nullopt);
  const Duration time = std::exchange(settings.time, std::nullopt).value_or(Duration{});
  const Duration start = std::exchange(settings.start, std::nullopt).value_or(Duration{});
  model::Model with_time_unit;
  // An odd unit keeps a time that is given with a unit apart from one that is given without.
  with_time_unit.time_unit = {"", std::numbers::pi};
  properties::Setup setup = settings.applied_to({}, with_time_unit);
  setup.points = settings.points;
  setup.recipe = {settings.species, synthesis.kinds, synthesis.forced_template, synthesis.slack};
  std::string text = fmt::format("{}{} {} {} {} {} {}", properties::to_json({.setup = setup}), time.amount,
                                 time.unit_seconds.value_or(0), start.amount, start.unit_seconds.value_or(0),
                                 synthesis.annealing_chains, synthesis.finds_stimuli);
  for (const synth::Template& next : synthesis.templates()) text += next.text;
  const std::optional<std::filesystem::path> files[] = {"/proc/self/exe", synthesis.network(), settings.sedml, table};
  for (const auto& file : files) text += file ? io::sha256(io::read_bytes(*file, most_megabytes)) : "-";
  return io::sha256(text);
}

batch::Behaviours behaviours_of(const properties::Document& document, const std::string& name) {
  std::map<std::string, std::set<std::string_view>> species;
  std::vector<double> periods;
  for (const properties::Measurements& row : document.measurements) {
    species[row.behaviour.substr(0, row.behaviour.find('-'))].insert(row.species);
    if (const auto period = row.figures[logic::Measure::period]; period && row.behaviour == "oscillates")
      periods.push_back(*period);
  }
  return {species["oscillates"].size(), species["adapts"].size(),
          species["switches"].size(),   periods.empty() ? 0 : model::to_digits(features::median(periods), 4),
          document.setup.time_unit,     name};
}

batch::Answer answer(batch::Task& task, Settings settings, const Synthesizer& synthesizer, Vocabulary vocabulary) {
  model::Model model = io::read_model(task.file, {.sedml = settings.sedml, .before_other_file = task.depends_on});
  const std::string name = model.name;
  std::vector<std::string> warnings = model.warnings;
  const std::vector<std::string> patterns = settings.species;
  if (const std::vector<std::string> texts = unmatched(model, settings); !texts.empty())
    model = analysis::with_expressions(std::make_shared<const model::Traces>(model), texts, false)->model;
  std::erase_if(settings.species, [&](const std::string& pattern) {
    return select_available(model, {&pattern, 1}).empty();
  });
  if (settings.species.empty() && !patterns.empty())
    return {.status = batch::Status::no_match, .reason = "no species matches"};

  const Listener listener{.warn = [&](const std::string& text) { warnings.push_back(text); }, .vocabulary = vocabulary};
  const SynthesisResult result = Study(model::Traces{std::move(model)}, settings, listener).synthesize(synthesizer);
  properties::Document document = result.document();
  document.setup.recipe.species = patterns;
  warnings.append_range(report::sample_warnings(result.synthesis.counts));
  if (const auto& counts = result.synthesis.exercise; counts && counts->guards_nothing())
    warnings.push_back(report::guards_nothing(*counts, vocabulary));
  return {.reason = fmt::to_string(fmt::join(warnings, "; ")),
          .species = result.options.species.size(),
          .skipped = result.synthesis.species_skipped(),
          .properties = document.properties.size(),
          .behaviours = behaviours_of(document, name),
          .text = properties::to_json(document)};
}

}  // namespace

std::vector<batch::Record> run_batch(std::span<const batch::Input> inputs, batch::Options options,
                                     const Settings& settings, const SynthesisSettings& synthesis,
                                     const Listener& listener) {
  if (options.folder.empty()) throw InputError("a batch needs a folder for its results");
  options.fingerprint = fingerprint(settings, synthesis);
  options.vocabulary = listener.vocabulary;
  // Each worker makes its own, after it is forked, and keeps it for all of its models.
  std::optional<Synthesizer> synthesizer;
  options.work = [&](batch::Task& task) {
    batch::Answer result;
    with_threads(task.threads, [&] {
      if (!synthesizer) synthesizer.emplace(synthesis);
      result = answer(task, settings, synthesizer.value(), listener.vocabulary);
    });
    return result;
  };
  options.progress = [&](const batch::Progress& progress) {
    if (listener.stop.stop_requested()) throw Cancelled();
    listener.progress({"", progress.done, progress.total, progress.seconds_left});
  };
  return batch::run(inputs, options);
}

}  // namespace propsynth::study
