#include "propsynth/analysis/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "outgrown.hpp"
#include "propsynth/error_context.hpp"
#include "propsynth/features/horizon.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/resolve.hpp"
#include "propsynth/model/time_unit.hpp"
#include "shares.hpp"
#include "verdicts.hpp"

namespace propsynth::analysis {
namespace {

/// Whether a formula's meaning depends on the horizon.
bool needs_time(const smc::Claim& claim) { return logic::needs_horizon(claim.formula); }

/// A formula about the whole curve needs only its own windows, and a measurement needs time for its curves to settle.
/// One about observations depends on their spacing, so dynamics that are over sooner get a shorter horizon.
double choose_time(const sim::Arms& arms, std::span<const smc::Claim> claims, std::optional<std::size_t> points) {
  const bool measures = std::ranges::any_of(claims, needs_time);
  std::set<std::string> read;
  double furthest = 0;
  for (const smc::Claim& claim : claims) {
    if (!measures || needs_time(claim)) read.insert_range(logic::columns(claim.formula));
    furthest = std::max(furthest, logic::extent(claim.formula));
  }
  const std::vector<std::string> columns(std::from_range, read);
  if (columns.empty() || (!measures && (!points || furthest == 0))) return furthest > 0 ? furthest : 1;
  if (!measures) return std::min(furthest, features::choose_grid(arms, columns, {.points = points}).time);
  const std::vector<features::HorizonChoice> choices = features::choose_horizons(arms, columns).columns;
  return std::ranges::max(choices, {}, &features::HorizonChoice::longest).longest();
}

std::string absence_in(const logic::Formula& formula, const CheckOptions& options) {
  for (const std::string& column : options.absence ? logic::columns(formula) : std::vector<std::string>()) {
    if (std::string why = options.absence(column); !why.empty()) return why;
  }
  return "";
}

/// Whether a formula reads a curve, other than by a measurement, before a time.
bool looks_before(const logic::Formula& formula, double time) {
  time -= formula.window.from;
  return time > 0 &&
         (!std::ranges::all_of(formula.terms, logic::is_constant) ||
          std::ranges::any_of(formula.operands, [&](const auto& part) { return looks_before(part, time); }));
}

/// Whether a formula compares a measured moment with a number that is before a time.
bool names_earlier(const logic::Formula& formula, double time) {
  using logic::Term;
  const auto is_moment = [](const Term& term) {
    return term.kind == Term::Kind::measurement && logic::is_moment(term.measure);
  };
  const auto is_earlier = [&](const Term& term) {
    return term.kind == Term::Kind::number && 0 < term.number && term.number < time;
  };
  return (std::ranges::any_of(formula.terms, is_moment) && std::ranges::any_of(formula.terms, is_earlier)) ||
         std::ranges::any_of(formula.operands, [&](const auto& part) { return names_earlier(part, time); });
}

/// Gives the setup a time, and then each claim its horizon.
void settle_horizons(const sim::Arms& arms, const CheckOptions& options, std::span<smc::Claim> claims,
                     std::span<Result* const> results, Check& check) {
  properties::Setup& setup = check.setup;
  if (options.time) setup.time = options.time;
  if (options.points) setup.points = options.points;
  check.horizon_chosen = !setup.time && (setup.points || std::ranges::any_of(claims, needs_time));
  if (!setup.time) setup.time = choose_time(arms, claims, setup.points);
  for (Result& result : check.results) {
    const properties::Property& property = result.property;
    result.horizon = {options.time.value_or(property.time.value_or(*setup.time)),
                      property.points && !options.points ? property.points : setup.points};
  }
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const std::string& id = results[i]->id;
    const model::Horizon& horizon = claims[i].horizon = results[i]->horizon;
    logic::Window span{setup.start, horizon.time};
    if (const auto& stored = options.synthesized_span; stored && claims[i].is_fitted)
      span = {stored->from, results[i]->property.time.value_or(stored->to)};
    if (span.to <= span.from) throw InputError(id + ": its horizon ends before the start");
    resolve(claims[i].formula, span, results[i]->property.condition);
    results[i]->formula = claims[i].formula;
    if (!claims[i].is_fitted &&
        (looks_before(claims[i].formula, setup.start) || names_earlier(claims[i].formula, setup.start)))
      check.warnings.push_back(fmt::format(
          "{}: it looks at times before {:g}, since windows and measured times count from time 0", id, setup.start));
    if (!std::isfinite(logic::extent(claims[i].formula)))
      throw InputError(id + ": its windows add up to an infinite time");
    if (!horizon.points || arms.front().engine->traits().recorded) continue;
    in_context(id, [&] { observation_times(claims[i].formula, horizon.grid()); });
    const double spacing = horizon.grid().spacing();
    if (falls_between_observations(claims[i].formula, spacing)) {
      check.warnings.push_back(fmt::format(
          "{}: a window falls between observations, which are {:g} apart; use more points or a shorter horizon", id,
          spacing));
    }
  }
}

/// The same sample under another condition is the trace with the same place among that condition's.
void require_paired(const sim::EngineTraits::Recorded& own, const sim::Arms& arms, const logic::Term& measurement) {
  for (const auto& [condition, engine] : arms) {
    const sim::EngineTraits::Recorded& other = engine->traits().recorded.value();
    if (condition != measurement.condition) continue;
    if (other.samples != own.samples)
      throw InputError(fmt::format("traces are compared across conditions in order, but {} has {} and another has {}",
                                   condition, other.samples, own.samples));
    if (!other.reaches(measurement.window.to))
      throw InputError(fmt::format("a trace of {} ends at {:g}, before a measurement does", condition, other.duration));
  }
}

/// Recorded samples are all used, and weighed once.
void fit_to_records(const sim::Engine& engine, const sim::Arms& arms, std::span<smc::Claim> claims,
                    std::span<Result* const> results, Check& check) {
  if (!engine.traits().recorded) return;
  const sim::EngineTraits::Recorded recorded = engine.traits().recorded.value();
  if (check.test.fixed_samples > recorded.samples)
    throw InputError(fmt::format("there are only {} traces", recorded.samples), {at_fault(Setting::samples)});
  check.test.least_samples = 1;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const double reach = logic::extent(claims[i].formula);
    for (const logic::Term& term : measurements_elsewhere(claims[i].formula)) require_paired(recorded, arms, term);
    if (!recorded.reaches(reach))
      throw InputError(fmt::format("{}: the formula looks ahead to time {:g}, but the shortest trace ends at {:g}",
                                   results[i]->id, reach, recorded.duration));
    claims[i].test = check.test;
    claims[i].test.fixed_samples = check.test.fixed_samples.value_or(recorded.samples);
  }
  const std::uint64_t needed = smc::samples_needed(check.test);
  if (check.test.method == smc::Method::bayes && needed > recorded.samples && recorded.samples > 1) {
    check.warnings.push_back(fmt::format(
        "{} traces cannot show a probability of {}, which takes {}; if all satisfy a formula, they support {}",
        recorded.samples, check.test.probability, needed, smc::probability_supported(check.test, recorded.samples)));
  }
}

/// A property that is tested under several conditions has a result under each.
std::string unique_id(const properties::Property& property, std::set<std::string>& taken) {
  const std::string suffix = property.condition.empty() ? "" : '@' + property.condition;
  const std::string plain = property.id + (property.id.ends_with(suffix) ? "" : suffix);
  std::string id = plain;
  for (std::size_t n = 2; !taken.insert(id).second; ++n) id = fmt::format("{}#{}", plain, n);
  return id;
}

/// A formula that names the condition of all it reads is the same under each, so it is tested under the first it names.
const sim::Arm* only_arm_for(const logic::Formula& formula, const sim::Arms& arms) {
  if (!names_all_conditions(formula)) return nullptr;
  const auto named = std::ranges::find(arms, measurements_elsewhere(formula)[0].condition, &sim::Arm::condition);
  return named == arms.end() ? arms.data() : &*named;
}

logic::Formula formula_of(const properties::Property& property, const properties::Setup& setup,
                          const sim::Engine& engine) {
  logic::Formula formula = logic::parse(property.formula);
  in_context(property.id,
             [&] { resolve_names(formula, model::seconds_of(setup.time_unit), engine.traits().has_own_time); });
  return formula;
}

struct CheckPlan {
  Check check;
  std::vector<smc::Claim> claims;
  std::vector<Result*> tested;  ///< By claim.
};

CheckPlan make_plan(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options) {
  CheckPlan plan{{.model = document.model, .setup = document.setup}};
  auto& [check, claims, tested] = plan;
  smc::Settings& test = check.test = options.test;
  test.probability = check.setup.probability;
  test.threshold = check.setup.threshold;
  std::set<std::string> ids;
  for (const sim::Arm& arm : arms) {
    for (const properties::Property& property : document.properties) {
      const bool is_meant = applies(property.condition, arm.condition, check.setup);
      if (!is_meant && (!property.condition.empty() || !property.formula.contains('@'))) continue;
      Result result{.property = property, .evidence = {.verdict = properties::Verdict::violated}};
      result.formula = formula_of(property, check.setup, *arm.engine);
      const sim::Arm* only = property.condition.empty() ? only_arm_for(result.formula, arms) : nullptr;
      if (only != nullptr ? only != &arm : !is_meant) continue;
      if (only == nullptr) result.property.condition = arm.condition;
      result.id = unique_id(result.property, ids);
      result.property.condition = arm.condition;
      check.results.push_back(std::move(result));
    }
  }
  if (check.results.empty()) throw InputError("there are no properties to check");

  for (Result& result : check.results) {
    result.message = absence_in(result.formula, options);
    if (!result.message.empty()) continue;
    claims.push_back({.formula = result.formula, .test = test, .is_fitted = is_generated(result.property)});
    tested.push_back(&result);
  }
  settle_horizons(arms, options, claims, tested, check);
  return plan;
}

}  // namespace

std::size_t Check::count(properties::Verdict verdict) const {
  return static_cast<std::size_t>(
      std::ranges::count(results, verdict, [](const Result& result) { return result.evidence.verdict; }));
}

Check plan_check(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options) {
  return make_plan(arms, document, options).check;
}

Check check(const sim::Arms& arms, const properties::Document& document, const CheckOptions& options) {
  auto [check, claims, tested] = make_plan(arms, document, options);
  std::size_t first = 0;
  for (const sim::Arm& arm : arms) {
    std::size_t count = 0;
    while (first + count < tested.size() && tested[first + count]->property.condition == arm.condition) ++count;
    const std::span own_claims = std::span(claims).subspan(first, count);
    const std::span results = std::span(tested).subspan(first, count);
    fit_to_records(*arm.engine, arms, own_claims, results, check);
    check.counts.merge(
        reach_verdicts(*arm.engine, arms, own_claims, results, options.first_sample, check.setup.time_unit));
    check_shares(*arm.engine, arms, own_claims, results, options.first_sample);
    first += count;
  }
  for (const sim::Arm& arm : arms) {
    if (!options.time) notice_outgrown_horizons(arm, document, options.vocabulary, check);
  }
  return std::move(check);
}

}  // namespace propsynth::analysis
