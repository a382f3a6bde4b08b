// The calls that give samples as they are: `Study::simulate` and `Study::evaluate`.
#include <fmt/format.h>

#include <ranges>

#include "experiment.hpp"
#include "propsynth/analysis/scope.hpp"
#include "propsynth/error_context.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::study {
namespace {

model::Grid grid_for(const Experiment& experiment, std::span<const std::string> columns, const Settings& settings,
                     const Listener& listener) {
  const properties::Setup& setup = experiment.setup();
  // A given horizon keeps the plain grid, whose size a script can count on.
  if (setup.time) return {*setup.time, settings.points.value_or(model::Grid{}.points)};
  const model::Grid grid = features::choose_grid(experiment.arms(), columns, {.points = settings.points});
  listener.note(report::horizon_note({grid.time, grid.points}, setup.time_unit, listener.vocabulary));
  return grid;
}

void write_table(const sim::Engine& engine, const sim::Request& request, const SimulationSettings& options,
                 const report::Sink& sink, const Listener& listener) {
  if (request.purpose == sim::Purpose::nominal) return report::write_run(engine, request, sink);
  const smc::SampleCounts counts =
      (options.summary ? report::write_summary : report::write_samples)(engine, request, sink);
  // One sample is how a failure is looked at, so there it is a result.
  if (!options.sample && counts.failed == counts.samples)
    throw AnalysisError("every sample fails to integrate; the first: " + counts.first_failure);
  std::ranges::for_each(report::sample_warnings(counts), listener.warn);
}

void validate(const EvaluationSettings& options) {
  if (options.formulas.empty() && options.measurements.empty())
    throw InputError("nothing to evaluate: give a formula or a measurement");
  if (options.samples == 0U) throw InputError("the number of samples must be 1 or more");
  if (options.parameters.empty() != options.rows.empty()) throw InputError("give both parameters and rows, or neither");
  for (const auto& [number, row] : std::views::enumerate(options.rows)) {
    if (row.size() != options.parameters.size() || !std::ranges::all_of(row, properties::limits::finite.admits))
      throw InputError(fmt::format("row {}: expected a finite number for each of the {} parameters", number,
                                   options.parameters.size()));
  }
}

/// With the values of the first row that can be set up. If none can, throws the error of the last.
Experiment compile_for_rows(const model::Model& model, const EvaluationSettings& options, const Settings& settings,
                            const Listener& listener) {
  const std::vector<std::string>& ids = options.parameters;
  for (const std::string& id : ids) model::require_adjustable(model, id);
  const properties::Setup asked = settings.applied_to({}, model);
  analysis::require_free(model, ids, asked);
  properties::Setup stored{.population = {.stochastic = asked.population.stochastic, .unknowns = ids}};
  if (stored.population.stochastic)
    stored.population.molecules = analysis::molecules_in(model, ids, options.rows[0], asked);
  for (auto row = options.rows.begin();; ++row) {
    try {
      return {std::make_shared<const model::Traces>(with_values(model, ids, *row)), settings, listener, stored};
    } catch (const Error&) {
      if (std::next(row) == options.rows.end()) throw;
    }
  }
}

void require_recorded(const sim::EngineTraits::Recorded& recorded, const smc::Query& query,
                      std::optional<std::uint64_t> samples) {
  if (samples > recorded.samples) throw InputError(fmt::format("there are only {} traces", recorded.samples));
  double reach = 0;
  for (const smc::Claim& claim : query.claims) reach = std::max(reach, extent(claim.formula));
  for (const smc::Measurement& measurement : query.measurements)
    reach = std::max(reach, extent(measurement.as_claim().formula));
  if (!recorded.reaches(reach))
    throw InputError(
        fmt::format("time {:g} is asked for, but the shortest trace ends at {:g}", reach, recorded.duration));
}

/// The formulas, and after them each measurement as a comparison, so that all get the horizons that a check would give.
std::vector<std::string> as_formulas(const EvaluationSettings& options) {
  std::vector<std::string> all = options.formulas;
  for (const std::string& text : options.measurements) {
    if (!is_constant(logic::parse_term(text)))
      throw InputError(fmt::format("'{}' is a curve, and not a measurement", text));
    all.push_back(text + " > 0");
  }
  return all;
}

smc::Query query_for(const EvaluationSettings& options, const Experiment& experiment, const sim::Arm& arm,
                     const Settings& settings) {
  smc::Query query{.accuracy = options.samples ? sim::Accuracy::usual : sim::Accuracy::single,
                   .arms = experiment.arms()};
  properties::Document document = experiment.document();
  document.properties = analysis::from_formulas(as_formulas(options));
  for (properties::Property& property : document.properties) property.condition = arm.condition;
  analysis::require_quantities(experiment.model(), document.properties);
  for (const analysis::Result& result :
       analysis::plan_check(experiment.arms(), document, {.points = settings.points}).results) {
    if (query.claims.size() < options.formulas.size()) {
      query.claims.push_back({.formula = result.formula, .horizon = result.horizon, .detail = smc::Detail::robustness});
    } else {
      query.measurements.push_back({result.formula.terms[0], result.horizon});
    }
  }
  return query;
}

}  // namespace

void Study::simulate(const report::Sink& sink, const SimulationSettings& options) const {
  require_model("simulation");
  if (options.samples == 0U) throw InputError("the number of samples must be 1 or more", {at_fault(Setting::samples)});
  if (options.summary && (!options.samples || options.sample))
    throw InputError("a summary needs a number of samples, and cannot be of one sample", {{Setting::samples, "N"}});
  const Experiment experiment(source_, settings_, listener_);
  const std::vector<std::string> columns = select_species(model(), settings_, listener_);
  if (columns.empty())
    listener_.note(hinted("Nothing in the model can change", {{Setting::species, "names what else to print"}},
                          listener_.vocabulary) +
                   '.');
  const bool is_nominal = !options.samples && !options.sample;
  const model::Grid grid = grid_for(experiment, columns, settings_, listener_);
  const double start = experiment.setup().start;
  std::vector<double> times = features::probe_from(start, "", grid).grid.times();
  for (double& time : times) time = start == 0 ? time : model::to_digits(start + time, 15);
  const sim::Request request{.purpose = is_nominal ? sim::Purpose::nominal : sim::Purpose::check,
                             .first = options.sample.value_or(0),
                             .count = options.sample ? 1 : options.samples.value_or(1),
                             .views = {{std::move(times), columns}}};
  for (const sim::Arm& arm : experiment.arms()) {
    const bool is_first = &arm == experiment.arms().data();
    write_table(*arm.engine, request, options,
                arm.condition.empty() ? sink : report::under_condition(arm.condition, is_first, sink), listener_);
  }
  if (!is_nominal && experiment.nothing_varies()) listener_.note(report::nothing_varies(listener_.vocabulary));
}

std::vector<EvaluationResult> Study::evaluate(const EvaluationSettings& options) const {
  validate(options);
  const std::vector<double> rows(std::from_range, std::views::join(options.rows));
  if (!rows.empty()) require_model("a row of values");
  const Experiment experiment = rows.empty() ? Experiment(source_, settings_, listener_)
                                             : compile_for_rows(model(), options, settings_, listener_);
  std::vector<EvaluationResult> results;
  for (const sim::Arm& arm : experiment.arms()) {
    const auto& [condition, engine] = arm;
    smc::Query query = query_for(options, experiment, arm, settings_);
    const sim::EngineTraits& traits = engine->traits();
    if (traits.recorded) require_recorded(*traits.recorded, query, options.samples);
    const std::uint64_t each = options.samples.value_or(traits.recorded ? traits.recorded->samples : 1);
    const sim::Samples samples{options.samples || traits.recorded ? sim::Purpose::check : sim::Purpose::nominal, 0,
                               each * std::max<std::size_t>(options.rows.size(), 1), rows, rows.empty() ? 0 : each};
    query.drawn = rows.empty() ? traits.varied : traits.may_vary;
    smc::Evaluations& all = results.emplace_back(condition, query.drawn).evaluations;
    const auto receive = [&](const smc::Evaluations& next) {
      all.append(next);
      listener_.progress({"evaluating", all.counts.samples, samples.count});
      return true;
    };
    smc::Evaluator(*engine, query).evaluate(samples, {receive});
  }
  return results;
}

}  // namespace propsynth::study
