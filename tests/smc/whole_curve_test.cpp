// Verdicts on integrated models, against closed forms.
#include <gmock/gmock.h>

#include <random>

#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/sim/experiment.hpp"
#include "propsynth/smc/ensemble.hpp"
#include "support/sbml_text.hpp"

namespace propsynth::smc {
namespace {

using logic::Formula;
using support::Sbml;
using Kind = Formula::Kind;

std::vector<bool> verdicts(const Sbml& sbml, const std::vector<Formula>& formulas, model::Horizon horizon = {}) {
  std::vector<Claim> claims;
  for (const Formula& formula : formulas) claims.push_back({formula, horizon, {.fixed_samples = 1}});
  const sim::Arms arms = sim::set_up(sbml.read(), {.vary = 0}, {});
  std::vector<bool> found;
  for (const Evidence& evidence : test_claims(*arms[0].engine, sim::Purpose::check, 0, claims).evidence)
    found.push_back(evidence.satisfied == 1);
  return found;
}

void expect(const Sbml& sbml, const std::vector<std::pair<const char*, bool>>& cases, model::Horizon horizon = {}) {
  for (const auto& [text, holds] : cases) EXPECT_EQ(verdicts(sbml, {logic::parse(text)}, horizon)[0], holds) << text;
}

/// A decay, an oscillator, a curve that jumps at times 2 and 5, and a rule that moves on its own.
const std::map<std::string, double (*)(double)> closed_forms{
    {"d", [](double t) { return std::exp(-t / 2); }},
    {"s", [](double t) { return std::sin(2 * t); }},
    {"j", [](double t) { return t < 2   ? t / 4
                                : t < 5 ? (t - 2) / 4 - 1
                                        : 1 + (t - 5) / 4; }},
    {"u", [](double t) { return std::cos(3 * t) * std::exp(-t / 2); }}};

Sbml closed_form_model() {
  return std::move(Sbml()
                       .variable("d", 1, "-d / 2")
                       .variable("s", 0, "2 * c")
                       .variable("c", 1, "-2 * s")
                       .variable("j", 0, "0.25")
                       .event("time >= 2", {{"j", "-1"}})
                       .event("time >= 5", {{"j", "1"}})
                       .parameter("u", 0)
                       .rule("u", "cos(3 * time) * d"));
}

/// The definition on a fine grid, with `room` asked of each comparison. Where a little room either way gives the same
/// verdict, that is the verdict of the whole curve.
struct Reference {
  static constexpr int per_unit = 128;

  static double value(const logic::Term& term, double time) {
    if (term.kind == logic::Term::Kind::number) return term.number;
    if (term.kind == logic::Term::Kind::quantity) return closed_forms.at(term.column)(time);
    return value(term.operands[0], time) * value(term.operands[1], time);
  }

  static std::vector<bool> truths(const Formula& formula, int count, double room) {
    std::vector<bool> result(count, true);
    const int first = static_cast<int>(formula.window.from * per_unit);
    const int last = static_cast<int>(formula.window.to * per_unit);
    std::vector<std::vector<bool>> parts;
    for (const Formula& operand : formula.operands)
      parts.push_back(truths(operand, count + last, formula.kind == Kind::negation ? -room : room));
    for (int k = 0; k < count; ++k) {
      const double time = static_cast<double>(k) / per_unit;
      for (std::size_t i = 0; i < formula.relations.size(); ++i)
        result[k] = result[k] && value(formula.terms[i], time) + room < value(formula.terms[i + 1], time);
      if (formula.kind == Kind::negation) result[k] = !parts[0][k];
      if (formula.kind == Kind::conjunction) result[k] = parts[0][k] && parts[1][k];
      if (formula.kind == Kind::disjunction) result[k] = parts[0][k] || parts[1][k];
      if (formula.kind < Kind::eventually) continue;
      const bool wanted = formula.kind != Kind::always;
      int j = k;
      while (j <= k + last && (j < k + first || parts.back()[j] != wanted) && (parts.size() == 1 || parts[0][j])) ++j;
      result[k] = (j >= k + first && j <= k + last && parts.back()[j] == wanted) == wanted;
    }
    return result;
  }
};

Formula random_formula(std::mt19937& random, int depth) {
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  const auto column = [&] { return logic::quantity(std::next(closed_forms.begin(), below(4))->first); };
  const auto part = [&] { return random_formula(random, depth - 1); };
  const double from = below(2) * below(8) / 4.0;
  const logic::Window window{from, from + below(8) / 4.0};
  switch (depth == 0 ? 6 + below(3) : below(7)) {
    case 0: return logic::eventually(window, part());
    case 1: return logic::always(window, part());
    case 2: return {.kind = Kind::until, .window = window, .operands = {part(), part()}};
    case 3: return logic::negation(part());
    case 4: return {.kind = Kind::conjunction, .operands = {part(), part()}};
    case 5: return {.kind = Kind::disjunction, .operands = {part(), part()}};
    case 6: {
      const logic::Term product{.kind = logic::Term::Kind::chain, .operators = "*", .operands = {column(), column()}};
      return {.kind = Kind::comparison, .terms = {product, column()}, .relations = {logic::Relation::less}};
    }
    default: {
      const double low = below(200) / 100.0 - 1.2;
      return logic::band(low, column().column, low + 0.2 + below(150) / 100.0);
    }
  }
}

TEST(WholeCurve, AgreesWithClosedFormsOnRandomFormulas) {
  std::mt19937 random(11);
  std::vector<Formula> formulas;
  while (formulas.size() < 1000) formulas.push_back(random_formula(random, 4));
  const std::vector<bool> found = verdicts(closed_form_model(), formulas);
  std::array<int, 2> decided{};
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    const bool at_worst = Reference::truths(formulas[i], 1, 0.06)[0];
    if (at_worst != Reference::truths(formulas[i], 1, -0.06)[0]) continue;
    ASSERT_EQ(found[i], at_worst) << print(formulas[i]);
    ++decided.at(at_worst ? 1 : 0);
  }
  EXPECT_THAT(decided, testing::Each(testing::Gt(200)));
}

TEST(WholeCurve, SeesASpikeWhateverTheHorizonAndTheOtherFormulas) {
  // x is 2 (exp(-500 t) - exp(-1000 t)), which peaks at 0.5.
  const Sbml sbml = std::move(Sbml().variable("a", 1, "-1000 * a").variable("x", 0, "1000 * a - 500 * x"));
  const std::vector formulas{logic::parse("G<=1e6 (x < 0.499)"), logic::parse("G<=1e6 (x < 0.501)"),
                             logic::parse("F<=0.00139 (x > 0.499)"), logic::parse("G<=1e9 (a < 2)")};
  for (const double horizon : {1e-6, 1.0, 1e9})
    EXPECT_THAT(verdicts(sbml, formulas, {horizon}), testing::ElementsAre(false, true, true, true));
}

TEST(WholeCurve, ACrossingTakesEveryValueOnTheWay) {
  expect(closed_form_model(), {{"F<=9 (0.3 <= d <= 0.3)", true},
                               {"(d > 0.5) U[1.386,1.387] (d <= 0.5)", true},
                               {"(d >= 0.5) U[1.386,1.387] (d < 0.5)", true},
                               {"(d > 0.5) U[1.387,9] (d <= 0.5)", false},
                               {"G<=9 (d <= 0.5 | d >= 0.5)", true},
                               {"F<=4.9 (-0.9 < j & j < -0.8) & !F[4,9] (0 <= j <= 0.9)", true}});
}

TEST(WholeCurve, SeesBothSidesOfAJump) {
  const Sbml sawtooth = std::move(Sbml().variable("x", 0, "exp(time / 7)").event("x >= 1", {{"x", "-3"}}));
  expect(sawtooth, {{"F<=2 (x >= 1)", true}, {"G<=2 (x <= 1)", true}, {"F<=2 (x <= -3)", true}});
  expect(closed_form_model(), {{"G[2,2] (j < 0)", true}, {"G<=2 (j > -0.5)", false}, {"G[5,6] (j >= 1)", true}});
}

TEST(WholeCurve, FollowsRulesWhileTheStatesRest) {
  const Sbml resting = std::move(Sbml()
                                     .variable("x", 1, "0")
                                     .parameter("pulse", 0)
                                     .rule("pulse", "piecewise(5, time >= 700 && time < 700.001, 0)")
                                     .parameter("wave", 0)
                                     .rule("wave", "x * sin(40 * time)"));
  expect(resting, {{"G<=1e5 (pulse < 1)", false},
                   {"G[700,700.0009] (pulse > 4) & !F<=1e5 (1 < pulse < 4)", true},
                   {"G<=100 (wave <= 1 & F<=0.16 (wave > 0.999))", true},
                   {"G<=100 F<=0.14 (wave > 0.999)", false}});
}

TEST(WholeCurve, ASpeciesThatRunsOutIsNeverNegative) {
  const Sbml chain = std::move(Sbml()
                                   .species("A", 1)
                                   .species("B", 0)
                                   .species("C", 0)
                                   .reaction({{"A", 1}}, {{"B", 1}}, "900 * A")
                                   .reaction({{"B", 2}}, {{"C", 1}}, "B^4"));
  expect(chain, {{"G<=1e4 (A >= 0 & B >= 0 & C >= 0)", true}, {"G[0.03,1] (A < 1e-11) & G<=0.02 (A > 1e-9)", true}});
}

TEST(WholeCurve, SmallValuesKeepTheirDigitsWhereverTheyDecide) {
  const Sbml decays =
      std::move(Sbml().variable("a", 1, "-a").variable("b", 1, "-1.1 * b").parameter("q", 1).rule("q", "a / b"));
  expect(decays, {{"F[10,100] (b >= a)", false},
                  {"G[10,100] (a > 2*b)", true},
                  {"F<=40 (a*a < 1e-40)", false},
                  {"G<=100 (a > 0)", true},
                  {"G[60,60] (403 < q < 404)", true}});
  const Sbml waiting = std::move(Sbml().variable("n", 1, "-n").parameter("x", 0).event("n < 1e-20", {{"x", "time"}}));
  expect(waiting, {{"G[50,50] (46.04 < x < 46.06)", true}});
  const Sbml magnified = std::move(Sbml().variable("n", 1, "-n").event("time >= 70", {{"n", "n * exp(70)"}}));
  expect(magnified, {{"G[70,70] (0.99 < n < 1.01)", true}});
  // With u = ln n, u' = -u / 10 - k, so u falls to -100 (1 - 1/e) by time 10 and then relaxes to 0.
  const Sbml gompertz = std::move(
      Sbml().parameter("k", 10).variable("n", 1, "-n * ln(n) / 10 - k * n").event("time >= 10", {{"k", "0"}}));
  expect(gompertz, {{"G[60,60] (0.652 < n < 0.654)", true}});
}

TEST(WholeCurve, SeesAPulseInARateLawThatIsNoExponentialOfTime) {
  expect(Sbml().variable("x", 1, "1 + 100 / (1 + ((time - 500) / 10)^20) - x"), {{"G<=1000 (x < 100)", false}});
  expect(Sbml().variable("s", 1000, "-s / (0.001 + s)").variable("x", 1, "1 + 100 * exp(-((s - 500) / 3)^2) - x"),
         {{"G<=900 (x < 50)", false}});
}

TEST(WholeCurve, NestedWindowsAddUpAsDecimals) {
  const Sbml step = std::move(Sbml().variable("x", 0, "0").event("time >= 3", {{"x", "1"}}));
  expect(step, {{"G[0.1,5] F<=2.9 (x > 0.5)", true},
                {"G[0.7,5] F<=2.3 (x > 0.5)", true},
                {"F[0.2,1] G<=2.8 (x < 0.5)", false},
                {"G[0.1,5] F<=2.8999 (x > 0.5)", false}});
}

TEST(WholeCurve, FollowsARuleIntoASingularPoint) {
  const Sbml sbml = std::move(Sbml().variable("x", 1, "0").parameter("r", 0).rule("r", "ln(1e-12 + (time - 500.1)^2)"));
  expect(sbml, {{"F<=1000 (r < -27.6)", true}, {"F<=1000 (r < -27.7)", false}});
}

TEST(WholeCurve, AJumpProcessFollowsARuleBetweenItsJumps) {
  const Sbml sbml = std::move(Sbml()
                                  .species("A", 5, {.amount = true})
                                  .reaction({{"A", 1}}, {}, "A")
                                  .parameter("p", 0)
                                  .rule("p", "piecewise(1, time > 500.03 && time < 500.04, 0)"));
  const std::vector<Claim> claims{{logic::parse("G<=1000 (p < 0.5)"), {}, {.fixed_samples = 1}},
                                  {logic::parse("G[500.031,500.039] (p > 0.5)"), {}, {.fixed_samples = 1}}};
  const sim::Arms arms = sim::set_up(sbml.read(), {.vary = 0, .stochastic = true}, {});
  const TestResults findings = test_claims(*arms[0].engine, sim::Purpose::check, 0, claims);
  EXPECT_EQ(findings.evidence[0].satisfied, 0U);
  EXPECT_EQ(findings.evidence[1].satisfied, 1U);
}

TEST(Observations, AreTheEvenlySpacedOnesAndTheEndsOfTheOutermostWindows) {
  expect(closed_form_model(),
         {{"F<=8 (0.3 <= d <= 0.31)", false},
          {"F[2.4,2.4] (0.3 <= d <= 0.31)", true},
          {"G[0.1,0.2] (d > 2)", false},
          {"G<=4 G[0.1,0.2] (d > 0)", false},
          {"!F<=4 F[0.1,0.2] (d > 2)", false}},
         {8, 9});
}

}  // namespace
}  // namespace propsynth::smc
