// What happens briefly, after a quiet stretch in which steps have grown long.
#include <numbers>

#include "runs.hpp"

namespace propsynth::sim {
namespace {

constexpr double bell_area = 1 / std::numbers::inv_sqrtpi;

/// Of x, in a single run and in an ensemble.
void expect_final(const Sbml& sbml, double expected) {
  EXPECT_NEAR(at(sbml, "x", 100), expected, 1e-5);
  EXPECT_NEAR(samples(sbml, 1, {"x"}, {100}, {.vary = 0}).values[0], expected, 2e-4);
}

TEST(Pulses, AreSeenHoweverTheyAreWritten) {
  expect_final(Sbml().variable("x", 0, "2.718281828459^(-((time - 50)^2))"), bell_area);
  expect_final(Sbml().variable("x", 0, "1 / cosh(4 * (time - 50))^2"), 0.5);
  expect_final(Sbml().variable("T", 0, "1").variable("x", 0, "exp(-((T - 50)^2))"), bell_area);
  expect_final(Sbml().variable("T", 0, "1").variable("x", 0, "(1 - abs(T - 50) + abs(1 - abs(T - 50))) / 2"), 1);
}

TEST(Pulses, AreSeenThroughADelay) {
  expect_final(Sbml()
                   .variable("u", 0, "0")
                   .variable("x", 0, "delay(u, 20)")
                   .event("time >= 30", {{"u", "1"}})
                   .event("time >= 31", {{"u", "0"}}),
               1);
  // u is a bell curve.
  expect_final(Sbml().variable("u", 0, "-8 * (time - 30) * exp(-4 * (time - 30)^2)").variable("x", 0, "delay(u, 40)"),
               bell_area / 2);
}

}  // namespace
}  // namespace propsynth::sim
