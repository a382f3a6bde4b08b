#include "propsynth/batch/batch.hpp"

#include <fmt/ranges.h>

#include "propsynth/classify/classifier.hpp"
#include "propsynth/io/files.hpp"
#include "propsynth/io/output.hpp"
#include "propsynth/io/read_model.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/report/text.hpp"
#include "synthesis.hpp"
#include "threads.hpp"

#include <algorithm>

namespace propsynth::cli {
namespace {

/// Reads every file that results depend on, so one that is missing or malformed stops the batch before it starts.
std::string fingerprint(const BatchCommand& command) {
  constexpr std::size_t most_megabytes = 1024;
  std::string text = command.fingerprint;
  for (const synth::Template& next : templates_for(recipe_for(command.options, command.synthesis), command.synthesis))
    text += next.text;
  const std::optional<std::filesystem::path> files[] = {
      "/proc/self/exe", command.synthesis.classifier.value_or(classify::default_network()), command.options.sedml,
      command.options.condition_table};
  for (const auto& file : files) text += file ? io::sha256(io::read_bytes(*file, most_megabytes)) : "-";
  return io::sha256(text);
}

batch::Answer answer(const BatchCommand& command, batch::Task& task) {
  std::vector<std::string> warnings;
  const Console console(warnings);
  Options given = command.options;
  const properties::Recipe recipe = recipe_for(given, command.synthesis);
  synth::Options options = start_synthesis(recipe, command.synthesis, console);
  model::Model model = io::read_model(task.file, {.sedml = given.sedml, .before_other_file = task.depends_on});
  console.warn(model.warnings);
  // Of several patterns, a model need match only one.
  std::erase_if(given.species, [&](const std::string& pattern) {
    return select_available(model, {&pattern, 1}).empty();
  });
  if (given.species.empty() && !recipe.species.empty())
    return {.status = batch::Status::no_match, .reason = "no species matches"};

  const Job job({std::move(model)}, given, console);
  properties::Document document = aim_synthesis(options, recipe, job, given, console);
  const synth::Synthesis synthesis = synthesize(job.arms(), options);
  store(synthesis, document);
  console.warn(report::sample_warnings(synthesis.counts));
  return {.reason = fmt::to_string(fmt::join(warnings, "; ")),
          .species = options.species.size(),
          .skipped = synthesis.species_skipped(),
          .properties = synthesis.properties.size(),

          .text = properties::to_json(document)};
}

}  // namespace

Status execute(const BatchCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  if (!given.output || *given.output == "-") throw InputError("batch needs a folder for its results: -o DIR");
  // Options that contradict each other would otherwise fail for every model.
  Options plain = given;
  plain.condition_table.reset();
  std::ignore = plain.applied_to({}, {});
  const std::vector<batch::Input> inputs = batch::find_inputs(command.paths);
  batch::Options options{
      .folder = *given.output, .fingerprint = fingerprint(command), .cores = given.threads.value_or(available_cores())};
  options.timeout = command.timeout.value_or(options.timeout);
  options.megabytes = command.megabytes.value_or(options.megabytes);
  std::tie(options.shard, options.shards) = command.shard;
  options.work = [&](batch::Task& task) {
    limit_threads(task.threads);
    return answer(command, task);
  };
  options.progress = [&](const batch::Progress& progress) {
    console.progress(report::progress_bar(progress.done, progress.total, progress.seconds_left));
  };

  std::vector<io::Output::OptionalPath> models;
  for (const batch::Input& input : inputs) models.emplace_back(input.file);
  std::error_code ignored;  // The batch reports it.
  create_directories(options.folder, ignored);
  // Only a try: a file that stayed open would be left behind if the batch were killed.
  if (given.report) io::Outputs(given.inputs(command.synthesis.inputs(models))).add(*given.report);
  if (given.report && batch::may_write(options, *given.report))
    throw InputError(given.report->string() + ": two outputs would go there");

  const std::vector<batch::Record> records = batch::run(inputs, options);
  if (given.report) io::replace_file(*given.report, batch::index(records, options, *given.report));
  console.summary(batch::summary(records, options));
  return command.strict && std::ranges::any_of(records, &batch::Record::failed) ? Status::cannot_analyse : Status::done;
}

}  // namespace propsynth::cli
