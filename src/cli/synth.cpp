#include <fmt/format.h>

#include "commands.hpp"
#include "job.hpp"
#include "output.hpp"
#include "propsynth/classify/classifier.hpp"
#include "propsynth/error.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/report/synthesis_summary.hpp"
#include "propsynth/report/text.hpp"
#include "propsynth/synth/synthesize.hpp"
#include "threads.hpp"

namespace propsynth::cli {
namespace {

/// LibTorch loads while the model is read and simulated.
synth::RankShapes start_classifier(const SynthCommand& command) {
  if (command.forced_template) {
    if (command.classifier) throw InputError("--classifier has no use with --template, which skips classification");
    return {};
  }
  start_threads();
  // Static, so that an error is reported without waiting for the loading to end.
  static const classify::Classifier classifier(command.classifier.value_or(classify::default_network()));
  return [](auto curves) { return classifier.rank(curves); };
}

std::vector<synth::Template> read_templates(std::vector<std::filesystem::path> folders) {
  folders.insert(folders.begin(), synth::shipped_templates());
  return synth::read_templates(folders);
}

}  // namespace

Status execute(const SynthCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  Output output(given.output, {given.model, given.sedml, command.classifier});
  synth::RankShapes rank = start_classifier(command);
  const Job job(given, console);
  if (job.columns().empty()) throw AnalysisError(fmt::format("{}: nothing in the model can change", job.model().file));

  properties::Document document = job.document();
  properties::Setup& setup = document.setup;
  const synth::Options options{.species = job.columns(),
                               .grid = {.time = setup.time, .points = given.points},
                               .probability = setup.probability,
                               .threshold = setup.threshold,
                               .seed = given.seed,
                               .time_unit = setup.time_unit,
                               .templates = read_templates(command.template_folders),
                               .forced_template = command.forced_template,
                               .rank = std::move(rank),
                               .progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
                                 console.progress(fmt::format("{} ({} of {} done)", stage, done, total));
                               }};
  const synth::Synthesis synthesis = synth::synthesize(job.engine(), options);
  console.progress("");
  const report::SynthesisContext context{
      .horizon_chosen = !setup.time, .nothing_varied = job.engine().varied().empty(), .colour = console.colour()};

  if (!synthesis.properties.empty()) {
    setup.time = synthesis.grid.time;
    setup.points = synthesis.grid.points;
    document.properties = synthesis.properties;
    document.skipped = synthesis.skipped;
    output.write(properties::to_json(document));
    output.commit();
  }
  // The summary has these, but they must survive --quiet.
  if (given.quiet) console.warn(report::census_warnings(synthesis.census));
  console.summary(report::synthesis_summary(synthesis, options, context));
  if (synthesis.properties.empty()) {
    const properties::Skipped& first = synthesis.skipped.at(0);
    throw AnalysisError(fmt::format("no property could be certified; {}: {}", first.species, first.reason));
  }
  return Status::done;
}

}  // namespace propsynth::cli
