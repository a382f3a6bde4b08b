#include "propsynth/features/dose_response.hpp"

#include <boost/math/tools/minima.hpp>
#include <ranges>

#include "propsynth/features/curve.hpp"
#include "propsynth/features/summary.hpp"

namespace propsynth::features {
namespace {

using logic::Measure;
using properties::DoseResponse;
using Hill = DoseResponse::Hill;

/// The curve has four parameters, and one more dose tests it.
constexpr std::size_t least_doses = 5;
/// A response has to change by this share of its size, and may go back or miss the curve by this share of its range.
constexpr double least_change = 0.05;
constexpr double most_misfit = 0.1;
/// Half of the way means little unless the doses cover this share of the way between the two plateaus.
constexpr double least_covered = 0.7;
/// A dose tells of the steepness only if its response is this share of the way from both plateaus.
constexpr double on_the_rise = 0.02;
constexpr Interval coefficients{0.2, 200};

double share_at(const Hill& hill, double dose) { return 1 / (1 + std::pow(hill.ec50 / dose, hill.coefficient)); }

/// The plateaus enter linearly, so they follow from the other two parameters. Returns the sum of squared errors.
double fit_plateaus(const DoseResponse& response, Hill& hill) {
  const auto count = static_cast<double>(response.doses.size());
  std::vector<double> shares;
  for (const double dose : response.doses) shares.push_back(share_at(hill, dose));
  const double mean_share = std::ranges::fold_left(shares, 0.0, std::plus()) / count;
  const double mean = std::ranges::fold_left(response.values, 0.0, std::plus()) / count;
  double squares = std::numeric_limits<double>::min();
  double products = 0;
  for (const auto [share, value] : std::views::zip(shares, response.values)) {
    squares += (share - mean_share) * (share - mean_share);
    products += (share - mean_share) * (value - mean);
  }
  hill.bottom = mean - products / squares * mean_share;
  hill.top = hill.bottom + products / squares;
  double error = 0;
  for (const auto [share, value] : std::views::zip(shares, response.values))
    error += std::pow(std::lerp(hill.bottom, hill.top, share) - value, 2);
  return error;
}

/// Of a function of a positive number. A grid on a log scale finds the right valley, and Brent's method its bottom.
template <class Function>
double minimum_of(const Function& function, Interval range) {
  constexpr int steps = 24;
  constexpr int bits = 20;
  const auto value_at = [&](double step) { return range.low * std::pow(range.high / range.low, step / steps); };
  const auto of_step = [&](double step) { return function(value_at(step)); };
  const int best = std::ranges::min(std::views::iota(0, steps + 1), {}, of_step);
  return value_at(
      boost::math::tools::brent_find_minima(of_step, std::max(best - 1.0, 0.0), std::min<double>(best + 1, steps), bits)
          .first);
}

Hill least_squares(const DoseResponse& response, Interval doses) {
  constexpr double beyond = 10;
  Hill hill;
  const auto error_at = [&](double ec50) {
    hill.ec50 = ec50;
    return fit_plateaus(response, hill);
  };
  const auto least_error_with = [&](double coefficient) {
    hill.coefficient = coefficient;
    return error_at(minimum_of(error_at, {doses.low / beyond, doses.high * beyond}));
  };
  least_error_with(minimum_of(least_error_with, coefficients));
  return hill;
}

/// Where no two doses lie on the rise, all that is known is how steep it has to be to fit between its neighbours.
/// Returns false if not even that is.
bool bound_steepness(const DoseResponse& response, Hill& hill) {
  const auto covered = [&](std::size_t i) { return (response.values[i] - hill.bottom) / (hill.top - hill.bottom); };
  std::size_t first = 0;
  while (first + 2 < response.doses.size() && covered(first + 1) < on_the_rise) ++first;
  std::size_t last = first + 1;
  while (last + 1 < response.doses.size() && covered(last) <= 1 - on_the_rise) ++last;
  hill.is_resolved = last - first > 2;
  if (hill.is_resolved || response.doses[first] == 0) return hill.is_resolved;
  const auto log_odds = [&](std::size_t i) {
    const double share = std::clamp(covered(i), on_the_rise, 1 - on_the_rise);
    return std::log(share / (1 - share));
  };
  hill.coefficient = (log_odds(last) - log_odds(first)) / std::log(response.doses[last] / response.doses[first]);
  if (last == first + 1) hill.ec50 = std::sqrt(response.doses[first] * response.doses[last]);
  return true;
}

/// The quantity that every condition sets, if they do nothing else.
std::optional<std::string> scanned(std::span<const sim::Condition> conditions) {
  if (conditions.size() < 2 || conditions[0].set.size() != 1) return std::nullopt;
  const std::string& id = conditions[0].set.begin()->first;
  const auto only_sets_it = [&](const sim::Condition& condition) {
    return condition.set.size() == 1 && condition.set.contains(id) &&
           condition == sim::Condition{condition.name, condition.set};
  };
  return std::ranges::all_of(conditions, only_sets_it) ? std::optional(id) : std::nullopt;
}

/// Where a curve ends says little if it oscillates, and less than its peak if it mostly falls far from that.
std::vector<Measure> telling_measures(const std::map<double, const logic::Figures*>& by_dose) {
  const auto count = [&](const auto& holds) {
    return std::ranges::count_if(by_dose, [&](const auto& entry) { return holds(*entry.second); });
  };
  const auto falls_far = [](const logic::Figures& of) { return has_peak(of) && of[Measure::half_life]; };
  if (count([](const logic::Figures& of) { return of[Measure::period].has_value(); }) > 0)
    return {Measure::mean, Measure::amplitude};
  if (3 * count(falls_far) > std::ssize(by_dose)) return {Measure::max, Measure::final};
  return count(has_peak) > 0 ? std::vector{Measure::final, Measure::max} : std::vector{Measure::final};
}

}  // namespace

double response_at(const Hill& hill, double dose) { return std::lerp(hill.bottom, hill.top, share_at(hill, dose)); }

void fit_hill(DoseResponse& response) {
  const auto refuse = [&](const char* why) { response.why_no_fit = why; };
  if (response.measure == Measure::amplitude) return refuse("it is an oscillation");
  const Interval levels = hull(response.values);
  if (levels.width() <= least_change * levels.magnitude()) return refuse("it barely depends on the dose");
  if (!find_turns(response.values, most_misfit * levels.width(), 1).at.empty()) return refuse("it is not monotone");
  if (response.doses.size() < least_doses) return refuse("a fit takes five doses or more");
  if (response.doses[0] < 0) return refuse("some doses are negative");
  const Interval doses{response.doses[response.doses[0] == 0 ? 1 : 0], response.doses.back()};
  Hill hill = least_squares(response, doses);
  // A dose of 0 shows the lower plateau, however little of the rise lies above the next one.
  if (hill.ec50 < (response.doses[0] == 0 ? doses.low / 5 : doses.low) || hill.ec50 > doses.high ||
      levels.width() < least_covered * std::abs(hill.top - hill.bottom))
    return refuse("it does not level off at both ends of these doses");
  for (const auto [dose, value] : std::views::zip(response.doses, response.values)) {
    if (std::abs(response_at(hill, dose) - value) > most_misfit * levels.width())
      return refuse("no Hill curve fits it");
  }
  if (!bound_steepness(response, hill)) return refuse("too few doses lie on its rise");
  response.hill = hill;
}

std::vector<DoseResponse> dose_responses(std::span<const properties::Measurements> measurements,
                                         std::span<const sim::Condition> conditions) {
  const std::optional<std::string> parameter = scanned(conditions);
  if (!parameter) return {};
  std::map<std::string_view, double> doses;
  for (const sim::Condition& condition : conditions) doses[condition.name] = condition.set.at(*parameter);
  std::vector<std::string> order;
  std::map<std::string, std::map<double, const logic::Figures*>> by_species;
  for (const properties::Measurements& row : measurements) {
    if (row.figures.empty() || !doses.contains(row.condition)) continue;
    if (!by_species.contains(row.species)) order.push_back(row.species);
    by_species[row.species][doses[row.condition]] = &row.figures;
  }
  std::vector<DoseResponse> all;
  for (const std::string& species : order) {
    for (const Measure measure : telling_measures(by_species[species])) {
      DoseResponse& response = all.emplace_back(species, *parameter, measure);
      for (const auto& [dose, figures] : by_species[species]) {
        response.doses.push_back(dose);
        response.values.push_back(figures->level(measure));
      }
      fit_hill(response);
    }
  }
  return all;
}

}  // namespace propsynth::features
