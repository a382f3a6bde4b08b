// Each command opens its outputs, makes one call of a study, and prints what that returns.
#include "commands.hpp"

#include <fmt/format.h>

#include <chrono>

#include "interrupts.hpp"
#include "propsynth/io/read_traces.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/report/coverage_report.hpp"
#include "propsynth/report/html.hpp"
#include "propsynth/report/table.hpp"
#include "propsynth/report/text.hpp"
#include "propsynth/study/batch.hpp"
#include "propsynth/study/threads.hpp"
#include "publisher.hpp"

namespace propsynth::cli {
namespace {

study::Study open_study(const Options& given, const Console& console, const io::Outputs& outputs) {
  study::Study result = given.traces.empty() ? study::Study(given.model, given, console.listener())
                                             : study::Study(io::read_traces(given.traces), given, console.listener());
  outputs.spare(result.model().other_files);
  return result;
}

/// It lasts until the program ends, so that an error is reported without waiting for LibTorch to load.
const study::Synthesizer& start_synthesizer(const study::SynthesisSettings& settings) {
  static std::optional<study::Synthesizer> synthesizer;
  return synthesizer.emplace(settings);
}

void validate(const SimulateCommand& command, const Console& console) {
  const Options& given = command.options;
  if (command.sample && command.samples && *command.sample >= *command.samples)
    throw InputError(
        fmt::format("--sample: the {} samples are numbered from 0 to {}", *command.samples, *command.samples - 1));
  if (given.probability || given.threshold) console.warn("--probability and --threshold have no effect on simulate");
  if (!command.samples && !command.sample && (given.vary > 0 || given.vary_parameters > 0 || !given.spreads.empty()))
    console.warn("without --samples or --sample this is the unperturbed model, so nothing is varied");
}

}  // namespace

Status execute(const SynthCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  io::Outputs outputs(inputs_of(given, command.synthesis));
  io::Output& output = outputs.add(given.output.value_or("-"));
  io::Output* page = given.report ? &outputs.add(*given.report) : nullptr;
  io::Output* table = given.table ? &outputs.add(*given.table) : nullptr;

  const study::Synthesizer& synthesizer = start_synthesizer(command.synthesis);
  const study::Study study = open_study(given, console, outputs);
  study::SynthesisResult result = study.synthesize(synthesizer);
  const synth::Synthesis& synthesis = result.synthesis;
  console.progress("");

  result.context.colour = console.colour();
  result.context.shows_all = given.shows_all;
  const std::string summary = report::synthesis_summary(synthesis, result.options, result.context);
  // The summary has these, but they must survive --quiet.
  if (given.quiet) console.warn(report::sample_warnings(synthesis.counts));
  if (given.quiet && !synthesis.failure.empty()) console.warn("the model fails to integrate: " + synthesis.failure);
  if (synthesis.properties.empty()) console.summary(summary);
  const properties::Document document = result.document();
  output.write(properties::to_json(document));
  if (page != nullptr) page->write(report::synthesis_html(synthesis, document, study.model(), given.is_scan()));
  if (table != nullptr) table->write(report::measurement_table(synthesis.summaries));
  outputs.commit();
  console.summary(summary);
  if (synthesis.exercise && synthesis.exercise->guards_nothing())
    console.warn(report::guards_nothing(*synthesis.exercise, option_for));
  return Status::done;
}

Status execute(const CheckCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  const auto& file = command.properties;
  Publisher publisher(given, command.reports, inputs_of(given, command.synthesis, {file}));
  if (command.update && file) publisher.outputs().watch(*file);
  properties::Document stored = file ? study::read_properties(*file, console.listener()) : properties::Document{};
  const study::Study study = open_study(given, console, publisher.outputs());
  if (!command.update) return publisher.publish(study.check(std::move(stored), command), given.model, console);

  const study::UpdateResult result = study.update(std::move(stored), command, command.synthesis);
  if (result.has_changed()) publisher.outputs().rewrite(file.value()).write(properties::to_json(result.document));
  const Status status = publisher.publish(result.verdicts, given.model, console);
  console.summary(report::update_summary(result.update, file.value().string(), result.is_restated,
                                         result.document.setup.time_unit, option_for));
  return status;
}

Status execute(const CoverageCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  io::Outputs outputs(inputs_of(given, {}, {command.properties}));
  io::Output& output = outputs.add(given.output.value_or("-"));
  io::Output* page = given.report ? &outputs.add(*given.report) : nullptr;
  io::Output* markdown = command.markdown ? &outputs.add(*command.markdown) : nullptr;
  properties::Document stored = study::read_properties(command.properties, console.listener());
  const analysis::Coverage coverage = open_study(given, console, outputs).coverage(std::move(stored), command);

  const report::CoverageReport findings{coverage, command.least, given.shows_all, option_for};
  output.write(report::coverage_json(findings));
  if (page != nullptr) page->write(report::coverage_html(findings));
  if (markdown != nullptr) markdown->write(report::coverage_markdown(findings));
  outputs.commit();
  console.summary(report::coverage_summary(findings, console.colour()));
  return findings.passes() ? Status::done : Status::not_all_hold;
}

Status execute(const DiffCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  if (!command.revised && command.old_side == command.new_side)
    throw InputError("nothing to compare: give a second model, or a change such as --set-new ID=VALUE");
  Publisher publisher(given, command.reports, inputs_of(given, command.synthesis, {command.revised}));
  const study::Synthesizer& synthesizer = start_synthesizer(command.synthesis);
  const study::Study study = open_study(given, console, publisher.outputs());
  model::Model revised =
      command.revised ? study::read_model(*command.revised, given, console.listener()) : study.model();
  publisher.outputs().spare(revised.other_files);
  return publisher.publish(study.diff(std::move(revised), synthesizer, command), command.revised.value_or(given.model),
                           console);
}

Status execute(const CalibrateCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  const auto started = std::chrono::steady_clock::now();
  Publisher publisher(given, {}, inputs_of(given, {}, {command.properties, command.parameter_table}));
  io::Output* written = command.written_model ? &publisher.outputs().add(*command.written_model) : nullptr;
  const study::Study study = open_study(given, console, publisher.outputs());
  properties::Document wanted = study::read_properties(command.properties, console.listener());

  study::CalibrationSettings settings = command;
  settings.is_plotted = given.report || given.table;
  settings.must_stop = [&] {
    const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - started;
    return was_interrupted() || passed.count() > command.most_seconds.value_or(HUGE_VAL);
  };
  defer_interrupts();
  const study::CalibrationResult result = study.calibrate(std::move(wanted), settings);
  if (written != nullptr) written->write(result.written_model);
  return publisher.publish(result.verdicts, given.model, console);
}

Status execute(const SimulateCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  validate(command, console);
  io::Outputs outputs(inputs_of(given, {}));
  io::Output& output = outputs.add(given.output.value_or("-"));
  open_study(given, console, outputs).simulate([&](std::string_view text) { output.write(text); }, command);
  outputs.commit();
  return Status::done;
}

Status execute(const BatchCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  if (!given.output || *given.output == "-") throw InputError("batch needs a folder for its results: -o DIR");
  const std::vector<batch::Input> inputs = batch::find_inputs(command.paths);
  batch::Options options{.folder = *given.output, .cores = given.threads.value_or(study::available_cores())};
  options.timeout = command.timeout.value_or(options.timeout);
  options.megabytes = command.megabytes.value_or(options.megabytes);
  std::tie(options.shard, options.shards) = command.shard;

  if (given.report) {
    std::error_code ignored;  // The batch reports it.
    create_directories(options.folder, ignored);
    OptionalPaths models;
    for (const batch::Input& input : inputs) models.emplace_back(input.file);
    // The file is only tried, since one that stayed open would be left behind if the batch were killed.
    io::Outputs(inputs_of(given, command.synthesis, models)).add(*given.report);
    if (batch::may_write(options, *given.report))
      throw InputError(given.report->string() + ": two outputs would go there");
  }
  const std::vector<batch::Record> records =
      study::run_batch(inputs, options, given, command.synthesis, console.listener());
  if (given.report) io::replace_file(*given.report, batch::index(records, options, *given.report));
  console.summary(batch::summary(records, options));
  return command.strict && std::ranges::any_of(records, &batch::Record::failed) ? Status::cannot_analyse : Status::done;
}

}  // namespace propsynth::cli
