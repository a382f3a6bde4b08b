// `Study::calibrate`.
#include <fmt/ranges.h>

#include "experiment.hpp"
#include "propsynth/analysis/scope.hpp"
#include "propsynth/error_context.hpp"
#include "propsynth/sim/experiment.hpp"
#include "written_model.hpp"

namespace propsynth::study {
namespace {

io::ParameterTable parameters_for(const CalibrationSettings& options, const model::Model& model,
                                  const Listener& listener) {
  if (options.unknowns.empty() && !options.parameter_table)
    throw InputError("nothing to find: give an unknown with its range, or a parameter table",
                     {{Setting::parameter, "ID=LO:HI"}, {Setting::parameters, "FILE"}});
  io::ParameterTable table =
      options.parameter_table ? io::read_parameters(*options.parameter_table, model) : io::ParameterTable{};
  if (!table.foreign.empty())
    listener.warn(fmt::format("these rows of the parameter table are not in the model, and are left out: {}",
                              fmt::join(table.foreign, ", ")));
  for (const model::Unknown& unknown : options.unknowns) {
    about(Setting::parameter, [&] { unknown.validate(model); });
    std::erase_if(table.unknowns, [&](const model::Unknown& listed) { return listed.id == unknown.id; });
    table.fixed.erase(unknown.id);
  }
  table.unknowns.append_range(options.unknowns);
  return table;
}

void add_arms(Verdicts& verdicts, const model::Model& original, const sim::Values& found, const Listener& listener) {
  const properties::Setup& setup = verdicts.check.setup;
  verdicts.arms = sim::set_up(with_values(original, found), setup.population, setup.conditions);
  try {
    verdicts.arms_before = sim::set_up(original, setup.population, setup.conditions);
  } catch (const AnalysisError& error) {
    listener.warn(fmt::format("the report cannot show the model as it was: {}", error.what()));
  }
}

}  // namespace

CalibrationResult Study::calibrate(properties::Document wanted, const CalibrationSettings& options) const {
  require_model("calibration");
  if (const Study wider = observing(columns_of(wanted)); wider.source_ != source_)
    return wider.calibrate(std::move(wanted), options);
  if (const std::string warning = analysis::adopt_time_unit(wanted, model()).warning; !warning.empty())
    listener_.warn(warning);
  if (!settings_.species.empty())
    analysis::keep_about(wanted.properties, select_species(model(), settings_, listener_));
  if (!options.kinds.empty()) analysis::keep_kinds(wanted.properties, options.kinds);
  in_context(wanted.source, [&] { analysis::require_quantities(model(), wanted.properties); });
  wanted.model = {model().id, model().file, model().sha256};
  const std::optional<logic::Window> span = span_of(wanted.setup);
  wanted.setup = settings_.applied_to(wanted.setup, model());
  const io::ParameterTable table = parameters_for(options, model(), listener_);
  // A chosen condition that gives an unknown a value could say nothing about it.
  analysis::drop_stimuli(wanted, [&](const sim::Condition& condition) {
    return std::ranges::any_of(table.unknowns,
                               [&](const model::Unknown& unknown) { return condition.gives_value(unknown.id); });
  });

  // A model that cannot be written is refused before the search.
  std::optional<io::EditedSbml> sbml;
  if (const auto& copy = options.written_model) {
    sbml.emplace(about(Setting::write_model, [&] {
      return model_to_write({file_, *copy}, model(), wanted.setup, table, settings_, listener_);
    }));
  }

  bool was_stopped = false;
  const auto progress = [&](const analysis::CalibrationProgress& so_far) {
    if (so_far.was_stopped && !std::exchange(was_stopped, true))
      listener_.warn("the search was stopped early, and the best values so far are being certified");
    listener_.progress(
        {fmt::format("{} starts, {} evaluations, {} accepted", so_far.starts, so_far.evaluations, so_far.accepted)});
  };
  const analysis::CheckOptions check{.time = settings_.time ? wanted.setup.time : std::nullopt,
                                     .points = settings_.points,
                                     .vocabulary = listener_.vocabulary,
                                     .synthesized_span = span};
  const analysis::Calibration calibration = analysis::calibrate(
      model(), wanted,
      {table.unknowns, table.fixed, options.most_evaluations, check, options.must_stop, progress, listener_.stop});

  CalibrationResult result{{.check = calibration.check, .calibration = calibration, .model = {source_, &model()}}};
  if (options.is_plotted) add_arms(result.verdicts, model(), calibration.values(), listener_);
  if (sbml) {
    for (const analysis::Finding& finding : calibration.findings) sbml->set(finding.unknown.id, finding.value);
    result.written_model = sbml->text();
  }
  return result;
}

}  // namespace propsynth::study
