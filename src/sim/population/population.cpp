#include "population.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "adjustable.hpp"
#include "propsynth/error.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/select.hpp"
#include "sim/ode/history.hpp"
#include "spreads.hpp"

namespace propsynth::sim {
namespace {

using model::Kind;
using model::Quantity;
using model::Role;

/// Of the median initial value. That is far below one molecule in a cell, whatever unit it is counted in.
constexpr double negligible_share = 1e-20;
/// A larger median is a count of molecules, and one of those still matters.
constexpr double largest_typical_start = 1e5;
/// For a model in which every species starts at zero, and so gives no scale.
constexpr double least_negligible = 1e-100;

constexpr double not_given = std::numeric_limits<double>::quiet_NaN();
constexpr std::uint64_t most_attempts = 1'000;
constexpr std::uint64_t most_attempts_at_domain = 100;

}  // namespace

Population::Population(const CompiledModel& compiled, const Protocol& setup,
                       std::shared_ptr<const PreEquilibration> pre_equilibration)
    : compiled_(&compiled), seed_(setup.seed), pre_equilibration_(std::move(pre_equilibration)) {
  set_inputs(setup);
  choose_draws(setup);
  for (const std::string& id : setup.unknowns)
    unknowns_.push_back(compiled.system.storage[adjustable(compiled.model, id)].value().given);
  std::vector<double> starts;
  for (const State& state : compiled.system.states) {
    const double start = std::abs(nominal_start(state.value));
    if (state.is_nonnegative && std::isnormal(start)) starts.push_back(start);
  }
  std::ranges::sort(starts);
  negligible_ =
      starts.empty() ? least_negligible : negligible_share * std::min(starts[starts.size() / 2], largest_typical_start);
  if (!starts.empty() && std::ranges::any_of(compiled.system.states, &State::is_extent))
    negligible_ = std::max(negligible_, extent_rounding * starts.back());
}

void Population::start_nominal() {
  nominal_ = compiled_->make_memory();
  const History no_past(compiled_->system, nominal_);
  nominal_.past = &no_past;
  fill(nominal_);
  expr::Frame start(compiled_->start, nominal_);
  start_linked(*compiled_, links_, nominal_, start);
  nominal_.past = nullptr;
}

double Population::in_own_terms(const std::string& column, double value) const {
  const model::Observable given = model::observable(compiled_->model, column);
  const int power = given.size_power(compiled_->model);
  if (power == 0) return value;
  const double size = nominal_start(compiled_->start_values + compiled_->model.quantities[given.quantity].compartment);
  return power > 0 ? value / size : value * size;
}

void Population::set_inputs(const Protocol& setup) {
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
  const auto replace = [&](const std::string& column) {
    const std::size_t q = adjustable(model, column);
    if (system.roles.of[q] == Role::algebraic) {
      throw InputError(
          fmt::format("{}: '{}' cannot be given a value, because an algebraic rule determines it", model.file, column));
    }
    replaced_.insert(q);
    return q;
  };
  for (const auto& [id, value] : std::views::zip(setup.unknowns, setup.row))
    inputs_[input_of[replace(id)]].value = value;
  for (const auto& link : setup.follow) replace(link.first);
  links_ = links_of(*compiled_, setup);
  // Amounts are converted with the compartment's size, which may itself be set.
  for (const bool converted : {false, true}) {
    for (const auto& [column, value] : setup.set) {
      const std::size_t q = replace(column);
      inputs_[input_of[q]].value = converted ? in_own_terms(column, value) : value;
    }
    if (!converted || !setup.set.empty()) start_nominal();
  }

  require_sources();
  require_values();
}

/// What a quantity's value at time 0 is computed from.
std::vector<std::size_t> Population::inputs_of(std::size_t q) const {
  const Quantity& quantity = compiled_->model.quantities[q];
  if (const auto link = std::ranges::find(links_, q, &Link::target); link != links_.end())
    return link->size_power == 0 ? std::vector{link->source} : std::vector{link->source, quantity.compartment};
  return expr::variables_in(quantity.rule.value_or(replaced_.contains(q) ? 0 : quantity.initial.value_or(0)));
}

std::vector<std::size_t> Population::with_inputs(std::vector<std::size_t> quantities) const {
  std::set<std::size_t> seen(quantities.begin(), quantities.end());
  for (std::size_t next = 0; next < quantities.size(); ++next) {
    std::ranges::copy_if(inputs_of(quantities[next]), std::back_inserter(quantities),
                         [&](std::size_t input) { return seen.insert(input).second; });
  }
  return quantities;
}

void Population::require_sources() const {
  const model::Model& model = compiled_->model;
  for (const Link& link : links_) {
    const bool is_circular = std::ranges::contains(with_inputs(inputs_of(link.target)), link.target);
    if (!is_circular && std::isfinite(nominal_start(compiled_->start_values + link.source))) continue;
    throw InputError(fmt::format("{}: a condition gives '{}' the value of '{}', which {}", model.file,
                                 model.quantities[link.target].id, model.quantities[link.source].id,
                                 is_circular ? "itself depends on it" : "has none; set one"),
                     {{Setting::set, model.quantities[link.source].id + "=VALUE"}});
  }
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
  for (const std::size_t q : with_inputs(std::move(needed))) {
    if (const auto& storage = system.storage[q];
        storage && !model.quantities[q].initial && std::isnan(nominal_start(storage->value))) {
      throw AnalysisError(fmt::format("{}: the model gives '{}' no value; set one", model.file, model.quantities[q].id),
                          {{Setting::set, model.quantities[q].id + "=VALUE"}});
    }
  }
}

void Population::fill(expr::Memory& memory) const {
  for (const Input& input : inputs_) memory.fill(input.slot, input.value);
}

Key Population::key(Purpose purpose, std::uint64_t sample) const {
  // The pilots only tune the integrator, which should then be the same for every seed.
  return Key() / (purpose == Purpose::pilot ? 0 : seed_) / static_cast<std::uint64_t>(purpose) / sample;
}

void Population::write(const Draw& draw, const Samples& samples, std::size_t lane, std::uint64_t attempt,
                       expr::Memory& memory) const {
  const double uniform = (key(samples.purpose, samples.number(lane)) / draw.name / attempt).uniform();
  memory[draw.nominal.slot][lane] =
      samples.purpose == Purpose::nominal ? draw.nominal.value : quantile_of(draw.spread, uniform);
}

Population::Drawn Population::draw(const Samples& samples, expr::Memory& memory, expr::Frame& start) const {
  if (!pre_equilibration_) return draw_fresh(samples, memory, start);
  fill(memory);
  Drawn drawn = draw_fresh(samples, memory, start);
  // Pins every value, so that no initial assignment reads the steady state's values as if they were initial values.
  const std::vector<std::optional<Storage>>& storage = compiled_->system.storage;
  for (std::size_t q = 0; q < storage.size(); ++q) {
    if (const std::optional<Storage>& slots = storage[q]) {
      memory.store(slots->given, memory.load(compiled_->start_values + q));
      memory.fill(slots->factor, 1);
    }
  }
  const model::Trajectories ends = pre_equilibration_->run(samples);
  for (std::size_t lane = 0; lane < samples.count; ++lane) {
    if (ends.failed(lane)) drawn.failures[lane] = ends.failures[lane];
    for (std::size_t i = 0; i < ends.columns; ++i)
      memory[storage[pre_equilibration_->quantities()[i]].value().given][lane] = ends.curve(lane, i)[0];
  }
  start();
  return drawn;
}

Population::Drawn Population::draw_fresh(const Samples& samples, expr::Memory& memory, expr::Frame& start) const {
  for (std::size_t lane = 0; lane < samples.count; ++lane) {
    for (const Draw& draw : draws_) write(draw, samples, lane, 0, memory);
    for (std::size_t i = 0; i < unknowns_.size() && samples.per_row > 0; ++i)
      memory[unknowns_[i]][lane] = samples.rows[(samples.first + lane) / samples.per_row * unknowns_.size() + i];
  }
  Drawn drawn;
  for (std::uint64_t attempt = 1;; ++attempt) {
    start_linked(*compiled_, links_, memory, start);
    Lanes impossible = 0;
    for (std::size_t lane = 0; lane < samples.count; ++lane) {
      for (const Floor& floor : floors_) {
        if (!(memory[floor.value][lane] < floor.least)) continue;
        impossible |= 1U << lane;
        if (attempt == most_attempts) drawn.failures[lane] = "every draw makes a derived species negative";
        for (const std::size_t draw : floor.draws) write(draws_[draw], samples, lane, attempt, memory);
      }
      if ((impossible >> lane & 1U) == 0 && redraw_outside_domains(samples, lane, attempt, memory))
        impossible |= 1U << lane;
    }
    drawn.redrawn |= impossible;
    if (impossible == 0 || attempt == most_attempts) return drawn;
  }
}

/// Tells whether any value was outside.
bool Population::redraw_outside_domains(const Samples& samples, std::size_t lane, std::uint64_t attempt,
                                        expr::Memory& memory) const {
  if (attempt > most_attempts_at_domain) return false;
  bool any = false;
  for (const Limit& limit : limits_) {
    if (!limit.domain.is_left(memory, lane)) continue;
    any = true;
    for (const std::size_t index : limit.draws) {
      const Draw& draw = draws_[index];
      write(draw, samples, lane, attempt, memory);
      // The domain may hold nothing but the nominal value.
      if (attempt == most_attempts_at_domain) memory[draw.nominal.slot][lane] = draw.nominal.value;
    }
  }
  return any;
}

std::vector<double> Population::drawn_values(const Samples& samples, std::span<const std::string> ids) const {
  std::vector<Slot> slots;
  for (const std::string& id : ids) slots.push_back(compiled_->start_values + compiled_->model.find(id).value());
  expr::Memory memory = compiled_->make_memory();
  const History no_past(compiled_->system, memory);
  memory.past = &no_past;
  fill(memory);
  expr::Frame start(compiled_->start, memory);
  std::vector<double> values;
  for (std::uint64_t done = 0; done < samples.count; ++done) {
    draw_fresh(samples.part(samples.first + done, 1), memory, start);
    for (const Slot slot : slots) values.push_back(memory[slot][0]);
  }
  return values;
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
