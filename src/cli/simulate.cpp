#include <fmt/format.h>

#include "commands.hpp"
#include "job.hpp"
#include "propsynth/error.hpp"
#include "propsynth/features/horizon.hpp"
#include "propsynth/io/output.hpp"
#include "propsynth/report/csv.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::cli {
namespace {

bool is_nominal(const SimulateCommand& command) { return !command.samples && !command.sample; }

void validate(const SimulateCommand& command, const Console& console) {
  const Options& given = command.options;
  if (command.summary && (!command.samples || command.sample)) {
    throw InputError("--summary needs --samples N, and cannot go with --sample");
  }
  if (command.sample && command.samples && *command.sample >= *command.samples) {
    throw InputError(
        fmt::format("--sample: the {} samples are numbered from 0 to {}", *command.samples, *command.samples - 1));
  }
  if (given.probability || given.threshold) console.warn("--probability and --threshold have no effect on simulate");
  if (is_nominal(command) && (given.vary > 0 || given.vary_parameters > 0 || !given.spreads.empty())) {
    console.warn("without --samples or --sample this is the unperturbed model, so nothing is varied");
  }
}

model::Grid grid_for(const Job& job, std::span<const std::string> columns, const Options& given,
                     const Console& console) {
  const properties::Setup setup = job.document().setup;
  // A given horizon keeps the plain grid, whose size a script can count on.
  if (setup.time) return {*setup.time, given.points.value_or(model::Grid{}.points)};
  const model::Grid grid = features::choose_grid(job.arms(), columns, {.points = given.points});
  console.chosen({grid.time, grid.points}, setup.time_unit);
  return grid;
}

void write_table(const SimulateCommand& command, const sim::Engine& engine, const sim::Request& request,
                 const report::Sink& sink, const Console& console) {
  if (is_nominal(command)) return report::write_run(engine, request, sink);
  const smc::SampleCounts counts =
      (command.summary ? report::write_summary : report::write_samples)(engine, request, sink);
  // --sample is how a failure is looked at, so there it is a result.
  if (!command.sample && counts.failed == counts.samples)
    throw AnalysisError("every sample fails to integrate; the first: " + counts.first_failure);
  console.warn(report::sample_warnings(counts));
}

}  // namespace

Status execute(const SimulateCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  validate(command, console);
  io::Outputs outputs(given.inputs());
  io::Output& output = outputs.add(given.output.value_or("-"));
  const Job job(load_source(given, console), given, console);
  outputs.spare(job.model().other_files);
  const std::vector<std::string> columns = select_species(job.model(), given, console);
  if (columns.empty()) console.note("Nothing in the model can change; --species names what else to print.");

  const sim::Request request{.purpose = is_nominal(command) ? sim::Purpose::nominal : sim::Purpose::check,
                             .first = command.sample.value_or(0),
                             .count = command.sample ? 1 : command.samples.value_or(1),
                             .views = {{grid_for(job, columns, given, console).times(), columns}}};
  const report::Sink sink = [&](std::string_view text) { output.write(text); };
  for (const sim::Arm& arm : job.arms()) {
    const report::Sink labelled =
        arm.condition.empty() ? sink : report::under_condition(arm.condition, &arm == job.arms().data(), sink);
    write_table(command, *arm.engine, request, labelled, console);
  }
  if (!is_nominal(command) && job.nothing_varies()) console.note(report::nothing_varies);
  outputs.commit();
  return Status::done;
}

}  // namespace propsynth::cli
