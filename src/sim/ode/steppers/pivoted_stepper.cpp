#include "pivoted_stepper.hpp"

#include "rodas5p.hpp"
#include "step_control.hpp"

namespace propsynth::sim {
namespace {

using Numbers = std::vector<double>;

struct DenseLinearisation {
  Numbers dfdt;
  std::vector<int> mass;
  PivotedLu factors;

  void solve(Numbers& x) const { factors.solve(x); }
};

DenseLinearisation linearise(const System& system, const std::vector<MatrixEntry>& jacobian, double shift) {
  const std::size_t size = system.states.size();
  Numbers dfdt(size);
  std::vector<int> mass(size);
  std::vector<MatrixEntry> matrix;
  for (std::size_t i = 0; i < size; ++i) {
    mass[i] = system.states[i].algebraic ? 0 : 1;
    matrix.push_back({i, i, mass[i] * shift});
  }
  for (const MatrixEntry& entry : jacobian) {
    if (entry.column == size) {
      dfdt[entry.row] = entry.value;
    } else {
      matrix.push_back({entry.row, entry.column, -entry.value});
    }
  }
  return {std::move(dfdt), std::move(mass), PivotedLu(size, matrix)};
}

class PivotedStep final : public Step {
 public:
  PivotedStep(const Equations& equations, const expr::Kernel& control, expr::Memory& memory)
      : system_(equations.system()), memory_(memory), equations_(equations, memory), control_(control, memory) {}

  void prepare() override {}

  void operator()(Lanes active) override {
    for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
      if (has(active, lane)) step(lane);
    }
    control_();
  }

 private:
  void step(std::size_t lane) {
    const auto rates = [&](const Numbers& y, Numbers& result, double time) { equations_.rates(y, result, time); };
    const auto linearised = [&](const Numbers& y, double time, double shift) {
      return linearise(system_, equations_.jacobian(y, time), shift);
    };
    Numbers end;
    Numbers error;
    stepper_.do_step(std::pair(rates, linearised), equations_.load(lane), memory_[slot::time][lane], end,
                     memory_[slot::step][lane], error);
    for (std::size_t i = 0; i < end.size(); ++i) {
      const State& state = system_.states[i];
      const DenseOutput<double> dense = stepper_.dense(i);
      memory_[state.end()][lane] = end[i];
      memory_[state.error()][lane] = error[i];
      for (std::size_t n = 0; n < dense.size(); ++n) memory_[state.dense(n)][lane] = dense[n];
    }
  }

  const System& system_;
  expr::Memory& memory_;
  Equations::Lane equations_;
  expr::Frame control_;
  Rodas5P<double> stepper_;
};

}  // namespace

Stepper pivoted_stepper(const Equations& equations, expr::Backend backend) {
  const System& system = equations.system();
  KernelBuilder builder(system, backend);
  std::vector<Expr> ends;
  std::vector<Expr> errors;
  for (const State& state : system.states) {
    ends.push_back(builder.at(state.end()));
    errors.push_back(with_interpolation_error(builder.at(state.error()), builder.at(state.dense(2))));
  }
  record_control(builder, system, ends, errors);

  const std::size_t size = system.states.size();
  return {[&equations, control = builder.exact_kernel()](expr::Memory& memory) {
            return std::make_unique<PivotedStep>(equations, control, memory);
          },
          20'000 + 100 * size * size + size * size * size};
}

}  // namespace propsynth::sim
