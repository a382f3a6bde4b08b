#include "rosenbrock4_reference.hpp"

#include "runs.hpp"
#include "sim/compile/compiled_model.hpp"
#include "sim/compile/dense_output.hpp"
#include "sim/ode/steppers/rodas5p.hpp"
#include "sim/population/population.hpp"

#include <boost/numeric/odeint/integrate/integrate_n_steps.hpp>

namespace propsynth::sim {
namespace {

/// Nonlinear and dependent on time, with the solution x = 2 + sin t, y = cos t.
Sbml forced() {
  return Sbml().variable("x", 2, "y + (2 + sin(time))^2 - x^2").variable("y", 1, "2 - x + x * (cos(time) - y)");
}

struct Errors {
  double at_end = 0;
  double between = 0;
};

Errors errors_of(const CompiledModel& compiled, const Stepper& stepper, int steps) {
  expr::Memory memory = compiled.make_memory();
  Population(compiled, {}).fill(memory);
  expr::Frame(compiled.start, memory)();
  const auto step = stepper.bind(memory);
  step->prepare();
  const double length = 1.0 / steps;
  memory.fill(slot::step, length);
  const State& x = compiled.system.states[0];
  Errors errors;
  for (int k = 0; k < steps; ++k) {
    memory.fill(slot::time, k * length);
    (*step)(1);
    const DenseOutput<double> dense{memory[x.dense(0)][0], memory[x.dense(1)][0], memory[x.dense(2)][0]};
    const double inside = interpolate(memory[x.value][0], memory[x.end()][0], dense, 0.3);
    errors.between = std::max(errors.between, std::abs(inside - 2 - std::sin((k + 0.3) * length)));
    for (const State& state : compiled.system.states) memory.store(state.value, memory.load(state.end()));
  }
  errors.at_end = std::abs(memory[x.value][0] - 2 - std::sin(1));
  return errors;
}

TEST(Order, EveryStepperAndItsDenseOutputConvergeWithOrderFive) {
  const CompiledModel compiled(forced().read(), {}, expr::Backend{});
  for (const Stepper* stepper : {&*compiled.nonstiff, &*compiled.stiff, &*compiled.pivoted}) {
    const Errors coarse = errors_of(compiled, *stepper, 32);
    const Errors fine = errors_of(compiled, *stepper, 64);
    EXPECT_NEAR(std::log2(coarse.at_end / fine.at_end), 5, 0.4);
    EXPECT_NEAR(std::log2(coarse.between / fine.between), 5, 0.4);
  }
}

TEST(Order, TheJacobianMatchesFiniteDifferences) {
  const CompiledModel compiled(forced().read(), {}, expr::Backend{});
  const expr::Memory memory = compiled.make_memory();
  Equations::Lane equations(*compiled.equations, memory);
  const std::vector<double> y(equations.load(0).size(), 0.7);
  const std::vector<MatrixEntry> entries = equations.jacobian(y, 0.4);
  EXPECT_GE(entries.size(), 6);
  for (const MatrixEntry& entry : entries) {
    const auto rate = [&](double shift) {
      std::vector<double> moved = y;
      std::vector<double> rates;
      if (entry.column < y.size()) moved[entry.column] += shift;
      equations.rates(moved, rates, entry.column < y.size() ? 0.4 : 0.4 + shift);
      return rates[entry.row];
    };
    EXPECT_NEAR(entry.value, (rate(1e-6) - rate(-1e-6)) / 2e-6, 1e-8);
  }
}

TEST(Order, AStiffForcedProblemAgreesWithOdeintsRosenbrock) {
  EXPECT_NEAR(at(Sbml().variable("x", 1.4, "500 * (2 + sin(time) - x^2)"), "x", 2), rosenbrock4_reference(), 1e-7);
}

TEST(Order, Rodas5PIsAnOdeintStepper) {
  using Vector = std::vector<double>;
  struct Linearised {
    double diagonal;
    Vector dfdt{0};
    std::vector<int> mass{1};
    void solve(Vector& x) const { x[0] /= diagonal; }
  };
  const auto rates = [](const Vector& y, Vector& f, double) { f[0] = -y[0] * y[0]; };
  const auto linearise = [](const Vector& y, double, double shift) { return Linearised{shift + 2 * y[0]}; };
  Vector y{1};
  boost::numeric::odeint::integrate_n_steps(Rodas5P<double>(), std::pair(rates, linearise), y, 0.0, 0.05, 20);
  EXPECT_NEAR(y[0], 0.5, 1e-8);
}

}  // namespace
}  // namespace propsynth::sim
