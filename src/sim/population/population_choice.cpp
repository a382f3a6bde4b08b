// The part of `Population` that chooses what is varied, and what is drawn again.
#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cmath>

#include "adjustable.hpp"
#include "population.hpp"
#include "propsynth/error.hpp"

namespace propsynth::sim {
namespace {

using model::Kind;
using model::Quantity;
using model::Role;

/// A difference that should be zero may miss it by this share of its terms.
constexpr double rounding_share = 1e-12;

std::uint64_t hash(const std::string& id) {
  boost::crc_optimal<64, 0x42f0e1eba9ea3693U> crc;
  crc.process_bytes(id.data(), id.size());
  return crc.checksum();
}

}  // namespace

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
  const Slot slot = bounds_of(spread) == nullptr ? storage.factor : storage.given;
  draws_.push_back({.quantity = quantity,
                    .name = hash(compiled_->model.quantities[quantity].id),
                    .nominal = {slot, nominal_start(slot)},
                    .spread = spread});
}

void Population::choose_draws(const Protocol& setup) {
  const model::Model& model = compiled_->model;
  const System& system = compiled_->system;
  std::map<std::size_t, Spread> asked;
  for (const auto& [column, spread] : setup.spreads) {
    const std::size_t q = adjustable(model, column);
    Range* range = bounds_of(asked[q] = spread);
    if (range != nullptr) {
      *range = {in_own_terms(column, range->low), in_own_terms(column, range->high)};
      replaced_.insert(q);
      std::erase_if(links_, [q](const Link& link) { return link.target == q; });
    }
    if (range == nullptr && spread != Spread(0.0) && nominal_start(compiled_->start_values + q) == 0) {
      throw InputError(
          fmt::format("{}: '{}' starts at 0, so a spread around that cannot vary it; give a range", model.file, column),
          {{Setting::vary, column + "=0:1"}});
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
    const bool is_assigned = quantity.initial_is_assigned || std::ranges::contains(links_, q, &Link::target);
    const bool follows = is_assigned && !inherited.empty();
    const double by_default = quantity.kind == Kind::species || quantity.rate ? setup.vary
                              : constants.contains(q)                         ? setup.vary_parameters
                                                                              : 0;
    const Spread spread =
        asked.contains(q) ? asked[q] : Spread(follows || start == 0 || !std::isfinite(start) ? 0 : by_default);
    if (by_default > 0 || spread != Spread(0.0)) may_vary_.insert(quantity.id);
    if (spread == Spread(0.0)) continue;
    sources[q].push_back(draws_.size());
    add_draw(q, spread);
  }
  find_floors(sources);
  find_limits(sources, asked);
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
    const double least = nominal > 0 ? 0 : -rounding_share * size;
    if (nominal >= least) floors_.push_back({compiled_->start_values + q, least, sources[q]});
  }
}

void Population::find_limits(const std::vector<std::vector<std::size_t>>& sources,
                             const std::map<std::size_t, Spread>& asked) {
  if (draws_.empty()) return;
  for (const Domain& domain : find_domains(*compiled_)) {
    std::set<std::size_t> draws;
    for (const std::size_t input : domain.inputs()) draws.insert(sources[input].begin(), sources[input].end());
    std::erase_if(draws, [&](std::size_t draw) { return asked.contains(draws_[draw].quantity); });
    if (!draws.empty() && !domain.is_left(nominal_, 0)) limits_.push_back({domain, {draws.begin(), draws.end()}});
  }
}

}  // namespace propsynth::sim
