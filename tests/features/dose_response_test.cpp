#include "propsynth/features/dose_response.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace propsynth::features {
namespace {

properties::DoseResponse fitted(const std::function<double(double)>& response) {
  properties::DoseResponse result{.doses = {0}};
  for (int i = 0; i <= 24; ++i) result.doses.push_back(std::pow(10, i / 6.0 - 2));
  for (const double dose : result.doses) result.values.push_back(response(dose));
  fit_hill(result);
  return result;
}

TEST(DoseResponse, RecoversAnyHillCurve) {
  std::mt19937 random(9);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  for (int trial = 0; trial < 30; ++trial) {
    const double ec50 = std::exp(between(-2, 2));
    const double n = between(0.8, 6);
    const double top = trial % 2 == 0 ? 9 : 0.5;
    const auto hill = fitted([&](double dose) {
                        return 2 + (top - 2) * std::pow(dose, n) / (std::pow(ec50, n) + std::pow(dose, n));
                      }).hill;
    ASSERT_TRUE(hill && hill->is_resolved) << trial;
    EXPECT_NEAR(hill->ec50, ec50, 1e-3 * ec50);
    EXPECT_NEAR(hill->coefficient, n, 1e-3 * n);
  }
}

TEST(DoseResponse, TakesADoseOfZeroAsTheLowerPlateau) {
  properties::DoseResponse response{.doses = {0, 2, 5, 10, 100, 1000}};
  for (const double dose : response.doses) response.values.push_back(dose / (1 + dose));
  fit_hill(response);
  ASSERT_TRUE(response.hill);
  EXPECT_NEAR(response.hill->ec50, 1, 1e-3);
}

TEST(DoseResponse, GivesOnlyABoundForAStepAndNothingWhereNoCurveApplies) {
  const auto step = fitted([](double dose) { return dose > 1.2 ? 1 : 0; }).hill;
  ASSERT_TRUE(step);
  EXPECT_FALSE(step->is_resolved);
  EXPECT_NEAR(step->ec50, 1.2, 0.25);
  EXPECT_THAT(fitted([](double dose) { return dose; }).why_no_fit, testing::HasSubstr("level off"));
  EXPECT_THAT(fitted([](double dose) { return dose * std::exp(-dose); }).why_no_fit, testing::HasSubstr("monotone"));
  EXPECT_THAT(fitted([](double) { return 3; }).why_no_fit, testing::HasSubstr("barely"));
}

}  // namespace
}  // namespace propsynth::features
