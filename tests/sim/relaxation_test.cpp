#include "runs.hpp"

namespace propsynth::sim {
namespace {

Sbml& fast(Sbml& sbml, const Sbml::Counts& reactants, const Sbml::Counts& products, const std::string& law) {
  return sbml.reaction(reactants, products, law, {}, true);
}

TEST(FastReactions, ReachAnEquilibriumManyTimeScalesAway) {
  // Binding is a billion times as fast as the loss that uses up the ligand.
  Sbml sbml = Sbml(1, 1).species("L", 80).species("R", 100).species("C", 0).species("D", 0).species("waste", 0);
  fast(sbml, {{"L", 1}, {"R", 1}}, {{"C", 1}}, "1e4 * (L * R - C)");
  fast(sbml, {{"C", 1}}, {{"D", 1}}, "1e4 * C / (0.1 + C) - 1e3 * D");
  fast(sbml, {{"D", 1}}, {{"waste", 1}}, "1e-5 * D");
  EXPECT_NEAR(at(sbml, "waste", 1), 80, 1e-6);
  EXPECT_NEAR(at(sbml, "R", 1), 20, 1e-6);
}

TEST(FastReactions, ASaturatingLawStopsAtItsPositiveRoot) {
  Sbml sbml = Sbml(1, 1).species("A", 0).species("B", 1000);
  fast(sbml, {{"B", 1}}, {{"A", 1}}, "2 * B / (1e-3 + B) - A / 1000");
  const double sum = 1000 + 1e-3;
  EXPECT_NEAR(at(sbml, "B", 0), (std::sqrt(sum * sum + 4) - sum) / 2, 1e-9);
}

TEST(FastReactions, ATraceSetsOffAnAutocatalysis) {
  Sbml sbml = Sbml(1, 1).species("A", 10).species("B", 1e-18);
  fast(sbml, {{"A", 1}}, {{"B", 1}}, "A * B - B");
  EXPECT_NEAR(at(sbml, "B", 0), 9, 1e-6);
}

TEST(FastReactions, ThatCompeteShareASupplyByTheirRates) {
  Sbml sbml = Sbml(1, 1).species("A", 4).species("B", 0).species("C", 0).reaction({}, {{"A", 1}}, "2");
  fast(sbml, {{"A", 1}}, {{"B", 1}}, "3 * A");
  fast(sbml, {{"A", 1}}, {{"C", 1}}, "A");
  EXPECT_NEAR(at(sbml, "B", 0), 3, 1e-6);
  EXPECT_NEAR(at(sbml, "B", 2), 6, 2e-4);
}

TEST(FastReactions, ABistableSystemStaysInItsBasin) {
  for (const auto& [start, end] : {std::pair(1.9, 1.0), {2.1, 30.0}, {0.0, 1.0}, {90.0, 30.0}}) {
    Sbml sbml = Sbml(1, 1).species("A", 100).species("B", start);
    fast(sbml, {{"A", 1}}, {{"B", 1}}, "(1 - B) * (2 - B) * (30 - B)");
    EXPECT_NEAR(at(sbml, "B", 0), end, 1e-6);
  }
}

}  // namespace
}  // namespace propsynth::sim
