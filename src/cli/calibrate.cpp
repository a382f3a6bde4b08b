#include <fmt/ranges.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <ctime>

#include "job.hpp"
#include "propsynth/analysis/scope.hpp"
#include "propsynth/error_context.hpp"
#include "propsynth/io/parameters.hpp"
#include "propsynth/sim/experiment.hpp"
#include "publisher.hpp"
#include "written_model.hpp"

namespace propsynth::cli {
namespace {

std::atomic<std::time_t> interrupted = 0;
std::array<void (*)(int), NSIG> usual_handlers;

/// The first signal only ends the search, and a later one ends the program. `timeout` sends two at once.
void interrupt(int signal) {
  if (interrupted == 0) interrupted = std::time(nullptr);
  if (std::time(nullptr) - interrupted < 2) return;
  std::signal(signal, usual_handlers[signal]);
  std::raise(signal);
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) usual_handlers.at(signal) = std::signal(signal, interrupt);
}

io::ParameterTable parameters_for(const CalibrateCommand& command, const model::Model& model, const Console& console) {
  if (command.unknowns.empty() && !command.parameter_table)
    throw InputError("nothing to find: give --parameter ID=LO:HI or --parameters FILE");
  io::ParameterTable table =
      command.parameter_table ? io::read_parameters(*command.parameter_table, model) : io::ParameterTable{};
  if (!table.foreign.empty())
    console.warn(fmt::format("these rows of the parameter table are not in the model, and are left out: {}",
                             fmt::join(table.foreign, ", ")));
  for (const model::Unknown& unknown : command.unknowns) {
    in_context("--parameter", [&] { unknown.validate(model); });
    std::erase_if(table.unknowns, [&](const model::Unknown& listed) { return listed.id == unknown.id; });
    table.fixed.erase(unknown.id);
  }
  table.unknowns.insert(table.unknowns.end(), command.unknowns.begin(), command.unknowns.end());
  return table;
}

properties::Document document_for(const CalibrateCommand& command, const model::Model& model, const Console& console) {
  const Options& given = command.options;
  properties::Document document = load_properties(command.properties, console);
  if (const std::string warning = analysis::adopt_time_unit(document, model).warning; !warning.empty())
    console.warn(warning);
  if (!given.species.empty()) analysis::keep_about(document.properties, select_species(model, given, console));
  if (!command.kinds.empty()) analysis::keep_kinds(document.properties, command.kinds);
  in_context(command.properties.string(), [&] { analysis::require_quantities(model, document.properties); });
  document.model = {model.id, model.file, model.sha256};
  document.setup = setup_for(model, given, document.setup);
  return document;
}

}  // namespace

Status execute(const CalibrateCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  const auto started = std::chrono::steady_clock::now();
  Publisher publisher(given, {}, {command.properties, command.parameter_table});
  io::Output* written = command.written_model ? &publisher.outputs().add(*command.written_model) : nullptr;
  const model::Model original = load_model(given.model, given, console);
  publisher.outputs().spare(original.other_files);
  const properties::Document document = document_for(command, original, console);
  const io::ParameterTable table = parameters_for(command, original, console);
  // A model that cannot be written should be refused before the search.
  std::optional<io::EditedSbml> sbml;
  if (written != nullptr)
    sbml.emplace(
        in_context("--write-model", [&] { return model_to_write(command, original, document.setup, table, console); }));

  catch_interrupts();
  const auto must_stop = [&] {
    return interrupted != 0 || std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count() >
                                   command.most_seconds.value_or(HUGE_VAL);
  };
  const auto progress = [&](const analysis::CalibrationProgress& so_far) {
    console.progress(
        fmt::format("{} starts, {} evaluations, {} accepted", so_far.starts, so_far.evaluations, so_far.accepted));
  };
  const analysis::CheckOptions check{.time = given.time ? document.setup.time : std::nullopt, .points = given.points};
  const analysis::Calibration calibration = analysis::calibrate(
      original, document, {table.unknowns, table.fixed, command.most_evaluations, check, must_stop, progress});
  if (calibration.was_stopped) console.warn("the search was stopped early");

  report::CheckReport findings{.check = calibration.check, .calibration = &calibration};
  if (given.report) {
    const auto set_up = [&](const model::Model& model) {
      return sim::set_up(model, document.setup.population, document.setup.conditions);
    };
    findings.checked = {&original, set_up(with_values(original, calibration.values()))};
    try {
      findings.checked.before = set_up(original);
    } catch (const AnalysisError& error) {
      console.warn(fmt::format("the report cannot show the model as it was: {}", error.what()));
    }
  }
  if (written != nullptr && sbml) {
    for (const analysis::Finding& finding : calibration.findings) sbml->set(finding.unknown.id, finding.value);
    written->write(sbml->text());
  }
  return publisher.publish(findings, given.model, console);
}

}  // namespace propsynth::cli
