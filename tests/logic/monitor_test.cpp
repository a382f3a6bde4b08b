#include "propsynth/logic/monitor.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "propsynth/error.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/logic/signal.hpp"
#include "random_formula.hpp"

namespace propsynth::logic {
namespace {

using testing::ElementsAre;

/// The definition of the semantics, one observation at a time. Observation k is at time k.
struct NaiveMonitor {
  std::map<std::string, std::vector<double>> curves;
  std::map<std::pair<const Formula*, int>, bool> known;

  double value(const Term& term, int k) {
    if (term.kind == Term::Kind::number) return term.number;
    if (term.kind == Term::Kind::quantity) return curves.at(term.column).at(k);
    double x = value(term.operands[0], k);
    for (std::size_t i = 0; i < term.operators.size(); ++i) {
      const double y = value(term.operands[i + 1], k);
      const char op = term.operators[i];
      x = op == '+' ? x + y : op == '-' ? x - y : op == '*' ? x * y : op == '/' ? x / y : std::pow(x, y);
    }
    return term.kind == Term::Kind::negation ? -x : x;
  }

  bool compares(const Formula& formula, int k) {
    for (std::size_t i = 0; i < formula.relations.size(); ++i) {
      const double x = value(formula.terms[i], k);
      const double y = value(formula.terms[i + 1], k);
      const bool by_relation[] = {(x < y), (x <= y), (x > y), (x >= y)};
      if (!by_relation[static_cast<int>(formula.relations[i])]) return false;
    }
    return true;
  }

  bool reaches(const Formula* hold, const Formula& goal, bool wanted, Window window, int k) {
    for (int j = k; j - k <= window.to; ++j) {
      if (j - k >= window.from && holds(goal, j) == wanted) return true;
      if (hold != nullptr && !holds(*hold, j)) return false;
    }
    return false;
  }

  bool decide(const Formula& formula, int k) {
    const auto& parts = formula.operands;
    const auto now = [&](const Formula& part) { return holds(part, k); };
    switch (formula.kind) {
      case Formula::Kind::comparison: return compares(formula, k);
      case Formula::Kind::negation: return !now(parts[0]);
      case Formula::Kind::conjunction: return std::ranges::all_of(parts, now);
      case Formula::Kind::disjunction: return std::ranges::any_of(parts, now);
      case Formula::Kind::implication: return !now(parts[0]) || now(parts[1]);
      case Formula::Kind::eventually: return reaches(nullptr, parts[0], true, formula.window, k);
      case Formula::Kind::always: return !reaches(nullptr, parts[0], false, formula.window, k);
      case Formula::Kind::until: return reaches(parts.data(), parts[1], true, formula.window, k);
      default: return formula.kind == Formula::Kind::truth;
    }
  }

  bool holds(const Formula& formula, int k) {
    const auto found = known.find({&formula, k});
    if (found != known.end()) return found->second;
    return known.emplace(std::pair(&formula, k), decide(formula, k)).first->second;
  }
};

model::Trajectories one_curve(const std::vector<double>& values, const std::string& failure = "") {
  return {.samples = 1, .columns = 1, .points = values.size(), .values = values, .failures = {failure}};
}

bool holds(std::string_view text, const model::Trajectories& batch, double spacing = 1, std::size_t observations = 0) {
  return Monitor(parse(text), spacing, std::vector<std::string>{"x"}, observations > 0 ? observations : batch.points)
             .outcomes(batch)[0] == 1;
}

TEST(Monitor, AgreesWithTheNaiveMonitorOnRandomFormulas) {
  RandomFormulas random(2);
  int satisfied = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const Formula formula = random.formula(3);
    const std::size_t count = observations_needed(formula, 1);
    model::Trajectories batch{.samples = 2, .columns = 3, .points = count, .failures = {"", ""}};
    std::vector<NaiveMonitor> naive(2);
    for (NaiveMonitor& sample : naive) {
      for (const std::string& column : RandomFormulas::columns) {
        const int persistence = 1 + random.below(60);
        double x = random.below(4);
        for (std::size_t k = 0; k < count; ++k) {
          if (random.below(persistence) == 0) x = random.below(30) == 0 ? std::nan("") : random.below(6) - 1;
          sample.curves[column].push_back(x);
          batch.values.push_back(x);
        }
      }
    }
    const auto outcomes = Monitor(formula, 1, RandomFormulas::columns, count).outcomes(batch);
    ASSERT_THAT(outcomes, ElementsAre(naive[0].holds(formula, 0), naive[1].holds(formula, 0))) << print(formula);
    const std::vector<double> times = model::Grid{200, 201}.times(count);
    const Signal signal{times,
                        [&](const std::string& column) { return std::span<const double>(naive[0].curves.at(column)); }};
    ASSERT_EQ(robustness(formula, signal, {})[0] > 0, outcomes[0] == 1) << print(formula);
    satisfied += outcomes[0];
  }
  EXPECT_THAT(satisfied, testing::AllOf(testing::Gt(600), testing::Lt(2400)));
}

TEST(Monitor, WindowsEndExactlyAcrossWordBoundaries) {
  for (int step = 1; step < 200; ++step) {
    std::vector<double> values(step, 0);
    values.resize(402, 1);
    const auto batch = one_curve(values);
    for (const int bound : {step - 1, step, step + 1}) {
      const std::string window = "<=" + std::to_string(bound);
      ASSERT_EQ(holds("F" + window + " x > 0.5", batch), bound >= step);
      ASSERT_EQ(holds("G" + window + " x < 0.5", batch), bound < step);
      ASSERT_EQ(holds("x < 0.5 U" + window + " x >= 0.5", batch), bound >= step);
      ASSERT_EQ(holds("x < 0.5 U[" + std::to_string(bound) + ",300] x >= 0.5", batch), bound <= step);
    }
  }
}

TEST(Monitor, ForgivesRoundingErrorInWindows) {
  EXPECT_TRUE(holds("F[0.3,0.3] x > 0", one_curve({0, 0, 0, 1}), 0.1));
  EXPECT_FALSE(holds("F<=0.299 x > 0", one_curve({0, 0, 0, 1}), 0.1));
}

TEST(Monitor, AFailedSampleSatisfiesNothingUnlessItFailsAfterTheHorizon) {
  const auto batch = one_curve({1, 1, std::nan("")}, "it blew up");
  EXPECT_FALSE(holds("true", batch));
  EXPECT_FALSE(holds("!(x > 5)", batch, 1, 3));
  EXPECT_TRUE(holds("!(x > 5)", batch, 1, 2));
}

TEST(Monitor, RefusesAWindowOfTooManyObservations) {
  EXPECT_EQ(observations_needed(parse("F<=1 G<=0.55 x > 0"), 0.1), 16U);
  EXPECT_THROW(observations_needed(parse("F<=1e300 x > 0"), 1e-100), InputError);
}

}  // namespace
}  // namespace propsynth::logic
