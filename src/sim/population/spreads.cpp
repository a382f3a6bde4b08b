#include "spreads.hpp"

#include <boost/math/special_functions/erf.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace propsynth::sim {
namespace {

/// The quantile of a standard normal distribution that is cut off at a distance either way.
double normal_quantile(double share, double cut) {
  constexpr double least_share = 0x1p-54;  // A share of 0 would give minus infinity.
  const auto in_doubles = boost::math::policies::make_policy(boost::math::policies::promote_double<false>());
  const double kept = std::erf(cut / std::numbers::sqrt2);
  return std::numbers::sqrt2 * boost::math::erf_inv((2 * std::max(share, least_share) - 1) * kept, in_doubles);
}

}  // namespace

double quantile_of(const Spread& spread, double share) {
  const auto within = [share](double low, double high) { return low + share * (high - low); };
  if (const auto* fraction = std::get_if<double>(&spread)) return within(1 - *fraction, 1 + *fraction);
  if (const auto* range = std::get_if<Range>(&spread)) return within(range->low, range->high);
  if (const auto* normal = std::get_if<Normal>(&spread))
    return std::max(1 + normal->deviation * normal_quantile(share, 1 / normal->deviation), 0.0);
  if (const auto* skewed = std::get_if<LogNormal>(&spread))
    return std::exp(skewed->deviation * normal_quantile(share, HUGE_VAL));
  const auto [low, high] = std::get<LogUniform>(spread).range;
  return std::clamp(std::exp(within(std::log(low), std::log(high))), low, high);
}

}  // namespace propsynth::sim
