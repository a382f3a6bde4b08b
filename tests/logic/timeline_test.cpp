#include "propsynth/logic/timeline.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "observed.hpp"
#include "propsynth/error.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "random_formula.hpp"

namespace propsynth::logic {
namespace {

/// The definition of the semantics, one observation at a time. A window without one counts against the whole.
struct NaiveMonitor {
  std::vector<double> times;
  Observed::Curves curves;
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

  bool reaches(const Formula* hold, const Formula& goal, bool wanted, Window window, int k, bool is_negated) {
    for (int j = k; times.at(j) - times[k] <= window.to; ++j) {
      if (times[j] - times[k] >= window.from && holds(goal, j, is_negated) == wanted) return true;
      if (hold != nullptr && !holds(*hold, j, is_negated)) return false;
    }
    return false;
  }

  bool decide(const Formula& formula, int k, bool is_negated) {
    const auto& parts = formula.operands;
    const Window window = formula.window;
    if (*std::ranges::lower_bound(times, times[k] + window.from) > times[k] + window.to) return is_negated;
    const auto now = [&](const Formula& part) { return holds(part, k, is_negated); };
    switch (formula.kind) {
      case Formula::Kind::comparison: return compares(formula, k);
      case Formula::Kind::negation: return !holds(parts[0], k, !is_negated);
      case Formula::Kind::conjunction: return std::ranges::all_of(parts, now);
      case Formula::Kind::disjunction: return std::ranges::any_of(parts, now);
      case Formula::Kind::implication: return !holds(parts[0], k, !is_negated) || now(parts[1]);
      case Formula::Kind::eventually: return reaches(nullptr, parts[0], true, window, k, is_negated);
      case Formula::Kind::always: return !reaches(nullptr, parts[0], false, window, k, is_negated);
      case Formula::Kind::until: return reaches(parts.data(), parts[1], true, window, k, is_negated);
      default: return formula.kind == Formula::Kind::truth;
    }
  }

  bool holds(const Formula& formula, int k, bool is_negated) {
    const auto found = known.find({&formula, k});
    if (found != known.end()) return found->second;
    return known.emplace(std::pair(&formula, k), decide(formula, k, is_negated)).first->second;
  }
};

TEST(Timeline, AgreesWithTheDefinitionOnEvenAndUnevenObservations) {
  RandomFormulas random(2);
  int satisfied = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    const Formula formula = random.formula(3);
    NaiveMonitor naive{.times = {0}};
    while (naive.times.back() <= reach(formula))
      naive.times.push_back(naive.times.back() + (trial % 2 == 0 ? 0.5 : (1 + random.below(6)) / 4.0));
    for (const std::string& column : RandomFormulas::columns) {
      const int persistence = 1 + random.below(60);
      for (double x = random.below(4); naive.curves[column].size() < naive.times.size();
           naive.curves[column].push_back(x)) {
        if (random.below(persistence) == 0) x = random.below(30) == 0 ? std::nan("") : random.below(6) - 1;
      }
    }
    const Observed observed(naive.times, naive.curves);
    const bool expected = naive.holds(formula, 0, false);
    ASSERT_EQ(holds(formula, observed.sampled()), expected) << print(formula);
    ASSERT_EQ(robustness(formula, observed.sampled()) > 0, expected) << print(formula);
    satisfied += expected ? 1 : 0;
  }
  EXPECT_THAT(satisfied, testing::AllOf(testing::Gt(1000), testing::Lt(4000)));
}

TEST(Clock, ForgivesRoundingErrorInWindows) {
  const Observed observed(model::Grid{1, 11}.times(4), {{"x", {0, 0, 0, 1}}});
  EXPECT_TRUE(holds(parse("F[0.1,0.1] F[0.2,0.2] x > 0"), observed.sampled()));
  EXPECT_FALSE(holds(parse("F<=0.299 x > 0"), observed.sampled()));
}

TEST(Clock, ObservesAsFarAsAFormulaLooksAndAtTheEndsOfItsOutermostWindows) {
  EXPECT_THAT(observation_times(parse("F[0.5,2] G<=1.25 x > 0 & G<=0.5 x > 0"), {1, 2}),
              testing::ElementsAre(0, 0.5, 1, 2, 3));
  EXPECT_THROW(observation_times(parse("F<=1e300 x > 0"), {1e-100, 2}), InputError);
}

}  // namespace
}  // namespace propsynth::logic
