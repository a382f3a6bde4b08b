#include "jumps.hpp"

namespace propsynth::sim {
namespace {

constexpr double per_zeptomole = 602.214076;

Sbml with_units() {
  Sbml sbml;
  for (const auto& [id, scale] : {std::pair("zmol", -21), std::pair("ten_zmol", -20)}) {
    sbml.add("UnitDefinitions", fmt::format(R"(<unitDefinition id="{}"><listOfUnits><unit kind="mole" exponent="1" )"
                                            R"(scale="{}" multiplier="1"/></listOfUnits></unitDefinition>)",
                                            id, scale));
  }
  return sbml;
}

void add_species(Sbml& sbml, const std::string& id, double amount, const std::string& unit,
                 const std::string& more = "") {
  sbml.add("Species", fmt::format(R"(<species id="{}" compartment="cell" initialAmount="{}" substanceUnits="{}" {} )"
                                  R"(hasOnlySubstanceUnits="true" boundaryCondition="false" constant="false"/>)",
                                  id, amount, unit, more));
}

/// Of molecules that have decayed at the rate 1 until time 1, in a unit of `size` molecules.
Moments survivors(double count, double size) {
  const Moments counted = binomial(count, std::exp(-1));
  return {counted.mean / size, counted.variance / (size * size)};
}

TEST(Counting, EachSpeciesGoesByItsOwnUnit) {
  Sbml sbml = with_units();
  add_species(sbml, "Idle", 1, "mole");
  for (const auto& [id, amount, unit] :
       {std::tuple("A", 0.1, "zmol"), std::tuple("B", 0.02, "ten_zmol"), std::tuple("C", 9.0, "item")}) {
    add_species(sbml, id, amount, unit);
    sbml.reaction({{id, 1}}, {}, id);
  }
  const model::Model model = sbml.read();
  // The number that a properties file stores must lead to the same counts.
  for (const auto molecules : {std::optional<double>(), jump_engine(model)->traits().molecules}) {
    expect_moments(model, "A", 1, survivors(60, per_zeptomole), {.molecules = molecules});
    expect_moments(model, "B", 1, survivors(120, 10 * per_zeptomole), {.molecules = molecules});
    expect_moments(model, "C", 1, survivors(9, 1), {.molecules = molecules});
  }
  expect_moments(model, "B", 1, survivors(2, 100), {.molecules = 100});
}

TEST(Counting, AWholeAmountInASmallUnitIsManyMolecules) {
  Sbml sbml = with_units();
  add_species(sbml, "A", 1, "zmol");
  expect_moments(sbml.reaction({{"A", 1}}, {}, "A").read(), "A", 1, survivors(602, per_zeptomole));
  Sbml counts;
  add_species(counts, "A", 50, "mole");
  expect_moments(counts.reaction({{"A", 1}}, {}, "A").read(), "A", 1, survivors(50, 1));
}

TEST(Counting, AConversionFactorJoinsTwoUnitsMoleculeForMolecule) {
  Sbml sbml = with_units().parameter("factor", 602.2);
  add_species(sbml, "A", 0.1, "zmol");
  add_species(sbml, "B", 0, "item", R"(conversionFactor="factor")");
  expect_moments(sbml.reaction({{"A", 1}}, {{"B", 1}}, "A").read(), "B", 1, binomial(60, 1 - std::exp(-1)));
}

TEST(Counting, AMoleculeDoesNotReactWithItselfUnderAnyLaw) {
  const auto network = [](int count, const std::string& law) {
    return read_text(
        fmt::format("begin species\n1 A() {}\n2 B() 0\nend species\nbegin reactions\n1 1,1 2 {}\nend reactions\n",
                    count, law),
        "pairs.net");
  };
  // The rate of the one pair that two molecules make.
  const std::pair<const char*, double> cases[] = {{"Sat 2 3", 2 * (2.0 / 5) * 1},
                                                  {"0.5*Sat 9 3 1", 4.5 * (2.0 / 5) * (1.0 / 3)},
                                                  {"Hill 2 3 2", 2 * (4.0 / 13) * 1},
                                                  {"MM 2 1", 2 * std::sqrt(2) / (1 + std::sqrt(2))}};
  for (const auto& [law, rate] : cases) {
    SCOPED_TRACE(law);
    expect_moments(network(2, law), "S2", 1, binomial(1, 1 - std::exp(-rate)));
    expect_moments(network(5, law), "S1", 100, {1, 0});
  }
}

}  // namespace
}  // namespace propsynth::sim
