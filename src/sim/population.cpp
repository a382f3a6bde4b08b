#include "population.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cmath>
#include <limits>

#include "adjustable.hpp"
#include "history.hpp"
#include "propsynth/error.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::sim {
namespace {

using model::Kind;
using model::Quantity;
using model::Role;

constexpr double not_given = std::numeric_limits<double>::quiet_NaN();
constexpr std::uint64_t most_attempts = 1'000;

std::uint64_t hash(const std::string& id) {
  boost::crc_optimal<64, 0x42f0e1eba9ea3693U> crc;
  crc.process_bytes(id.data(), id.size());
  return crc.checksum();
}

}  // namespace

Population::Population(const CompiledModel& compiled, const Setup& setup, std::shared_ptr<const Prelude> prelude)
    : compiled_(&compiled), seed_(setup.seed), prelude_(std::move(prelude)) {
  set_inputs(setup);
  choose_draws(setup);
  for (const std::string& id : setup.unknowns)
    unknowns_.push_back(compiled.system.storage[adjustable(compiled.model, id)].value().given);
  // Far below one molecule in a cell, whatever unit the typical species is counted in.
  std::vector<double> starts;
  for (const State& state : compiled.system.states) {
    const double start = std::abs(nominal_start(state.value));
    if (state.is_species && std::isnormal(start)) starts.push_back(start);
  }
  std::ranges::sort(starts);
  negligible_ = starts.empty() ? 1e-100 : 1e-20 * std::min(starts[starts.size() / 2], 1e5);
}

void Population::start_nominal() {
  nominal_ = compiled_->make_memory();
  const History no_past(compiled_->system, nominal_);
  nominal_.past = &no_past;
  fill(nominal_);
  expr::Frame(compiled_->start, nominal_)();
  nominal_.past = nullptr;
}

double Population::in_own_terms(const std::string& column, double value) const {
  const model::Observable given = model::observable(compiled_->model, column);
  const int power = given.size_power(compiled_->model);
  if (power == 0) return value;
  const double size = nominal_start(compiled_->start_values + compiled_->model.quantities[given.quantity].compartment);
  return power > 0 ? value / size : value * size;
}

void Population::set_inputs(const Setup& setup) {
  const model::Model& model = compiled_->model;
  const System& system = compiled_->system;
  std::vector<std::size_t> input_of(model.quantities.size());
  for (std::size_t q = 0; q < model.quantities.size(); ++q) {
    const auto& storage = system.storage[q];
    if (!storage) continue;
    const Quantity& quantity = model.quantities[q];
    // An algebraic variable needs only a first guess. What else has no value is found out below.
    const Expr initial = quantity.initial.value_or(quantity.kind == Kind::compartment      ? 1
                                                   : system.roles.of[q] == Role::algebraic ? 0
                                                                                           : not_given);
    input_of[q] = inputs_.size();
    inputs_.push_back({storage->given, initial.is_number() ? initial.number() : not_given});
    inputs_.push_back({storage->factor, 1});
  }
  // Amounts are converted with the compartment's size, which may itself be set.
  for (const bool converted : {false, true}) {
    for (const auto& [column, value] : setup.set) {
      const std::size_t q = adjustable(model, column);
      if (system.roles.of[q] == Role::algebraic) {
        throw InputError(fmt::format("{}: '{}' cannot be given a value, because an algebraic rule determines it",
                                     model.file, column));
      }
      inputs_[input_of[q]].value = converted ? in_own_terms(column, value) : value;
      replaced_.insert(q);
    }
    if (!converted || !setup.set.empty()) start_nominal();
  }

  require_values();
}

/// What a quantity's value at time 0 is computed from.
std::vector<std::size_t> Population::inputs_of(std::size_t q) const {
  const Quantity& quantity = compiled_->model.quantities[q];
  return expr::variables_in(quantity.rule.value_or(replaced_.contains(q) ? 0 : quantity.initial.value_or(0)));
}

/// A missing value is not a number, which a comparison would silently take as false.
void Population::require_values() const {
  const model::Model& model = compiled_->model;
  const System& system = compiled_->system;
  std::vector<Expr> used = system.dynamics();
  for (const State& state : system.states) used.push_back(system.at(state.value));
  for (const model::Event& event : system.events) used.insert(used.end(), {event.trigger, event.priority.value_or(0)});
  for (const Expr& part : expr::parts_of(system.values)) {
    if (part.op() == expr::Op::select) used.push_back(part.operand(0));
  }
  const std::vector<Slot> read = expr::variables_in(used);
  std::vector<std::size_t> needed;
  for (std::size_t q = 0; q < model.quantities.size(); ++q) {
    if (const auto& storage = system.storage[q]; storage && std::ranges::binary_search(read, storage->value))
      needed.push_back(q);
  }
  std::set<std::size_t> seen(needed.begin(), needed.end());
  for (std::size_t next = 0; next < needed.size(); ++next) {
    const std::size_t q = needed[next];
    if (const auto& storage = system.storage[q];
        storage && !model.quantities[q].initial && std::isnan(nominal_start(storage->value))) {
      throw AnalysisError(fmt::format("{0}: the model gives '{1}' no value; give it one with --set {1}=VALUE",
                                      model.file, model.quantities[q].id));
    }
    std::ranges::copy_if(inputs_of(q), std::back_inserter(needed),
                         [&](std::size_t input) { return seen.insert(input).second; });
  }
}

/// Each after its inputs. Chains can be long, so the walk keeps its own stack.
std::vector<std::size_t> Population::starting_order() const {
  const std::vector<Quantity>& quantities = compiled_->model.quantities;
  std::vector<std::size_t> order;
  std::vector<bool> opened(quantities.size());
  std::vector<std::pair<std::size_t, bool>> pending;
  for (std::size_t q = 0; q < quantities.size(); ++q) {
    if (compiled_->system.storage[q] || quantities[q].kind == Kind::species) pending.emplace_back(q, false);
  }
  while (!pending.empty()) {
    const auto [q, is_ready] = pending.back();
    pending.pop_back();
    if (is_ready) order.push_back(q);
    if (opened[q]) continue;
    opened[q] = true;
    pending.emplace_back(q, true);
    for (const std::size_t input : inputs_of(q)) pending.emplace_back(input, false);
  }
  return order;
}

void Population::add_draw(std::size_t quantity, const Spread& spread) {
  const Storage& storage = compiled_->system.storage[quantity].value();
  const double* fraction = std::get_if<double>(&spread);
  const Slot slot = fraction != nullptr ? storage.factor : storage.given;
  draws_.push_back({.quantity = quantity,
                    .name = hash(compiled_->model.quantities[quantity].id),
                    .nominal = {slot, nominal_start(slot)},
                    .range = fraction != nullptr ? Range{1 - *fraction, 1 + *fraction} : std::get<Range>(spread)});
}

void Population::choose_draws(const Setup& setup) {
  const model::Model& model = compiled_->model;
  const System& system = compiled_->system;
  std::map<std::size_t, Spread> asked;
  for (const auto& [column, spread] : setup.spreads) {
    const std::size_t q = adjustable(model, column);
    const Range* range = std::get_if<Range>(&spread);
    asked[q] = range != nullptr ? Range{in_own_terms(column, range->low), in_own_terms(column, range->high)} : spread;
    if (range != nullptr) replaced_.insert(q);
    if (range == nullptr && std::get<double>(spread) > 0 && nominal_start(compiled_->start_values + q) == 0) {
      throw InputError(
          fmt::format("{0}: '{1}' starts at 0, so a percentage cannot vary it; give a range, as in --vary {1}=0:1",
                      model.file, column));
    }
  }
  const std::set<std::size_t> constants =
      setup.vary_parameters > 0 ? rate_constants(model, system) : std::set<std::size_t>();

  // For each quantity, the draws that its initial value depends on.
  std::vector<std::vector<std::size_t>> sources(model.quantities.size());
  for (const std::size_t q : starting_order()) {
    const Quantity& quantity = model.quantities[q];
    std::set<std::size_t> inherited;
    for (const std::size_t input : inputs_of(q)) inherited.insert(sources[input].begin(), sources[input].end());
    sources[q].assign(inherited.begin(), inherited.end());
    if (!system.storage[q] || system.roles.of[q] == Role::algebraic) continue;

    const double start = nominal_start(compiled_->start_values + q);
    const bool follows = quantity.initial_is_assigned && !inherited.empty();
    const double by_default = quantity.kind == Kind::species || quantity.rate ? setup.vary
                              : constants.contains(q)                         ? setup.vary_parameters
                                                                              : 0;
    const Spread spread =
        asked.contains(q) ? asked[q] : Spread(follows || start == 0 || !std::isfinite(start) ? 0 : by_default);
    if (spread == Spread(0.0)) continue;
    sources[q].push_back(draws_.size());
    add_draw(q, spread);
  }
  find_floors(sources);
}

void Population::find_floors(const std::vector<std::vector<std::size_t>>& sources) {
  for (std::size_t q = 0; q < sources.size(); ++q) {
    const Quantity& quantity = compiled_->model.quantities[q];
    if (quantity.kind != Kind::species || sources[q].empty() || !(quantity.rule || quantity.initial_is_assigned))
      continue;
    // A species that the model itself starts below zero is a signed variable, unless that is only rounding.
    const double nominal = nominal_start(compiled_->start_values + q);
    double size = 0;
    for (const std::size_t draw : sources[q])
      size = std::max(size, std::abs(nominal_start(compiled_->start_values + draws_[draw].quantity)));
    const double least = nominal > 0 ? 0 : -1e-12 * size;
    if (nominal >= least) floors_.push_back({compiled_->start_values + q, least, sources[q]});
  }
}

void Population::fill(expr::Memory& memory) const {
  for (const Input& input : inputs_) memory[input.slot].fill(input.value);
}

Key Population::key(Purpose purpose, std::uint64_t sample) const {
  // The pilots only tune the integrator, which should then be the same for every seed.
  return Key() / (purpose == Purpose::pilot ? 0 : seed_) / static_cast<std::uint64_t>(purpose) / sample;
}

void Population::write(const Draw& draw, const Samples& samples, std::size_t lane, std::uint64_t attempt,
                       expr::Memory& memory) const {
  const double uniform = (key(samples.purpose, samples.number(lane)) / draw.name / attempt).uniform();
  memory[draw.nominal.slot][lane] = samples.purpose == Purpose::nominal
                                        ? draw.nominal.value
                                        : draw.range.low + uniform * (draw.range.high - draw.range.low);
}

Population::Drawn Population::draw(const Samples& samples, expr::Memory& memory, expr::Frame& start) const {
  if (!prelude_) return draw_fresh(samples, memory, start);
  fill(memory);
  Drawn drawn = draw_fresh(samples, memory, start);
  // Pins every value, so that no initial assignment reads the prelude's results as if they were initial values.
  const std::vector<std::optional<Storage>>& storage = compiled_->system.storage;
  for (std::size_t q = 0; q < storage.size(); ++q) {
    if (const std::optional<Storage>& slots = storage[q]) {
      memory[slots->given] = memory[compiled_->start_values + q];
      memory[slots->factor].fill(1);
    }
  }
  const model::Trajectories ends = prelude_->run(samples);
  for (std::size_t lane = 0; lane < samples.count; ++lane) {
    if (ends.failed(lane)) drawn.failures[lane] = ends.failures[lane];
    for (std::size_t i = 0; i < ends.columns; ++i)
      memory[storage[prelude_->quantities()[i]].value().given][lane] = ends.curve(lane, i)[0];
  }
  start();
  return drawn;
}

Population::Drawn Population::draw_fresh(const Samples& samples, expr::Memory& memory, expr::Frame& start) const {
  for (std::size_t lane = 0; lane < samples.count; ++lane) {
    for (const Draw& draw : draws_) write(draw, samples, lane, 0, memory);
    for (std::size_t i = 0; i < unknowns_.size() && samples.each > 0; ++i)
      memory[unknowns_[i]][lane] = samples.candidates[(samples.first + lane) / samples.each * unknowns_.size() + i];
  }
  Drawn drawn;
  for (std::uint64_t attempt = 1;; ++attempt) {
    start();
    Lanes impossible = 0;
    for (std::size_t lane = 0; lane < samples.count; ++lane) {
      for (const Floor& floor : floors_) {
        if (!(memory[floor.value][lane] < floor.least)) continue;
        impossible |= 1U << lane;
        if (attempt == most_attempts) drawn.failures[lane] = "every draw makes a derived species negative";
        for (const std::size_t draw : floor.draws) write(draws_[draw], samples, lane, attempt, memory);
      }
    }
    drawn.redrawn |= impossible;
    if (impossible == 0 || attempt == most_attempts) return drawn;
  }
}

std::vector<std::string> Population::varied(bool only_constants) const {
  std::vector<std::string> ids;
  for (const Draw& draw : draws_) {
    const Quantity& quantity = compiled_->model.quantities[draw.quantity];
    if (!only_constants || (quantity.kind != Kind::species && !quantity.rate)) ids.push_back(quantity.id);
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace propsynth::sim
