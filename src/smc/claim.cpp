#include "propsynth/smc/claim.hpp"

#include <algorithm>
#include <cmath>

namespace propsynth::smc {
namespace {

/// A quantity that is compared with zero, or in arithmetic, may decide the verdict however small it is.
void add_levels(const logic::Formula& formula, bool is_in_window, std::map<std::string, double>& finest) {
  for (const logic::Formula& operand : formula.operands)
    add_levels(operand, is_in_window || formula.window.to > 0, finest);
  if (formula.kind != logic::Formula::Kind::comparison || (!is_in_window && extent(formula) == 0)) return;
  double level = 0;
  if (const std::optional<logic::Band> band = as_band(formula)) {
    // What cannot go negative is shown as zero when it is within its error of that.
    level = std::min(band->low == 0 && !band->strict ? HUGE_VAL : std::abs(band->low), std::abs(band->high));
  }
  for (const std::string& column : columns(formula)) {
    double& known = finest.try_emplace(column, level).first->second;
    known = std::min(known, level);
  }
}

}  // namespace

Claim Measurement::as_claim() const {
  return {.formula = {.kind = logic::Formula::Kind::comparison,
                      .terms = {term, logic::number(0)},
                      .relations = {logic::Relation::greater}},
          .horizon = horizon,
          .is_fitted = !reads_small_values};
}

std::size_t Views::add(const Claim& claim) {
  const std::size_t number = add(claim.horizon,
                                 claim.horizon.points ? observation_times(claim.formula, claim.horizon.grid())
                                                      : std::vector{logic::extent(claim.formula)},
                                 logic::columns(claim.formula));
  if (!claim.is_fitted) add_levels(claim.formula, false, views_[number].finest_levels);
  return number;
}

/// For whole curves, the only time is how far they are read.
std::size_t Views::add(const model::Horizon& horizon, std::vector<double> times, std::span<const std::string> columns) {
  const bool is_whole = !horizon.points;
  std::size_t number = 0;
  while (number < views_.size() &&
         (indices_[number].horizon != horizon || (!is_whole && views_[number].times != times)))
    ++number;
  // Tolerances are tuned on a run of some length, even for a formula about the start alone.
  constexpr double least_share = 1e-9;
  const double end = is_whole ? std::max(times[0], least_share * horizon.time) : times.back();
  if (number == views_.size()) {
    views_.push_back({.times = std::move(times), .is_whole = is_whole});
    indices_.push_back({.horizon = horizon, .clock = is_whole ? logic::Clock() : logic::Clock(views_.back().times)});
  }
  sim::View& view = views_[number];
  view.times.back() = std::max(view.times.back(), end);
  for (const std::string& column : columns) {
    if (indices_[number].columns.emplace(column, view.columns.size()).second) view.columns.push_back(column);
  }
  return number;
}

Sample::Sample(const Views& views, std::size_t view, const sim::Batch& batch, std::size_t sample)
    : view_(views.views_[view]),
      index_(views.indices_[view]),
      run_(batch[view]),
      sample_(sample),
      observed_(view_.is_whole ? 0 : view_.columns.size()),
      signal_{run_.recorded_times.empty() ? index_.clock : logic::Clock(run_.recorded_times[sample]),
              [this](const std::string& column) -> const model::Spline& { return curve(column); }} {}

const model::Spline& Sample::curve(const std::string& column) const {
  const std::size_t number = index_.columns.at(column);
  if (view_.is_whole) return run_.spline(sample_, number);
  model::Spline& observed = observed_[number];
  if (observed.size() == 0) observed = model::Spline::holding(view_.times, run_.curve(sample_, number));
  return observed;
}

std::string_view Sample::failure(const logic::Formula& formula) const {
  if (!run_.failed(sample_)) return {};
  const std::vector<std::string> columns = logic::columns(formula);
  const double until = extent(formula);
  const auto is_cut_short = [&](const std::string& column) {
    return view_.is_whole ? curve(column).end() < until : std::isnan(curve(column).at(view_.times.back()));
  };
  return columns.empty() || std::ranges::any_of(columns, is_cut_short) ? std::string_view(run_.failures[sample_]) : "";
}

}  // namespace propsynth::smc
