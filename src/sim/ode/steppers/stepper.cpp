#include "stepper.hpp"

#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include "propsynth/expr/sparse_lu.hpp"
#include "rodas5p.hpp"
#include "step_control.hpp"

// The steppers run once, on expressions. What they record is compiled, and is then run for every step of every sample.
namespace propsynth::sim {
namespace {

using Vector = std::vector<Expr>;

class CompiledStep final : public Step {
 public:
  CompiledStep(const expr::Kernel& kernel, expr::Memory& memory) : frame_(kernel, memory) {}
  void prepare() override { frame_.prepare(); }
  void operator()(Lanes /*active*/) override { frame_(); }

 private:
  expr::Frame frame_;
};

Stepper compiled(const KernelBuilder& builder) {
  const expr::Kernel kernel = builder.fast_kernel();
  return {[kernel](expr::Memory& memory) { return std::make_unique<CompiledStep>(kernel, memory); }, kernel.size()};
}

auto rates_in(KernelBuilder& builder, const System& system) {
  return [&](const Vector& y, Vector& rates, const Expr& time) {
    expr::Rewriter read = builder.fast_reader(time, y);
    for (std::size_t i = 0; i < y.size(); ++i) rates[i] = read(system.states[i].rate);
  };
}

void store_result(KernelBuilder& builder, const State& state, const Expr& end, const DenseOutput<Expr>& dense) {
  builder.store(state.end(), end);
  for (std::size_t n = 0; n < dense.size(); ++n) builder.store(state.dense(n), dense[n]);
}

struct Linearisation {
  Vector dfdt;
  std::vector<int> mass;
  expr::SparseLu factors;

  void solve(Vector& x) const { factors.solve(x); }
};

/// Where fast reactions compete for a species that has run out, their fluxes do not decide how far each has run, and
/// the matrix is singular. One faint damping for all makes it regular, and shares out a supply as their rates do.
void damp_extents(const System& system, expr::SparseMatrix& matrix) {
  constexpr double damping = 1e-12;
  constexpr double least_rate = 1e-100;  // The matrix stays regular even if no fast reaction runs.
  Expr fastest = least_rate;
  for (std::size_t i = 0; i < system.states.size(); ++i) {
    if (system.states[i].is_extent) fastest = max(abs(matrix[i][i]), fastest);
  }
  for (std::size_t i = 0; i < system.states.size(); ++i) {
    if (system.states[i].is_extent) matrix[i][i] += damping * fastest;
  }
}

Linearisation linearise(const System& system, expr::Rewriter read, const Expr& shift) {
  const std::size_t size = system.states.size();
  const auto numbers = system.state_numbers();
  Vector dfdt(size);
  std::vector<int> mass(size);
  expr::SparseMatrix matrix(size);
  for (std::size_t i = 0; i < size; ++i) {
    mass[i] = system.states[i].algebraic ? 0 : 1;
    matrix[i][i] = mass[i] * shift;
    for (const auto& [slot, partial] : system.jacobian[i]) {
      if (const auto& column = numbers[slot]) {
        matrix[i][*column] -= read(partial);
      } else {
        dfdt[i] = read(partial);
      }
    }
  }
  damp_extents(system, matrix);
  return {std::move(dfdt), std::move(mass), expr::SparseLu(matrix)};
}

}  // namespace

Stepper explicit_stepper(const System& system, expr::Backend backend) {
  KernelBuilder builder(system, backend);
  const Expr time = builder.at(slot::time);
  const Expr step = builder.at(slot::step);
  const auto rates = rates_in(builder, system);
  const Vector start = builder.current_state();
  Vector first_rates = start;
  Vector last_rates = start;
  Vector middle = start;
  Vector end = start;
  Vector error = start;

  boost::numeric::odeint::runge_kutta_dopri5<Vector, Expr, Vector, Expr> stepper;
  rates(start, first_rates, time);
  stepper.do_step(rates, start, first_rates, time, end, last_rates, step, error);
  stepper.calc_state(0.5 * step, middle, start, first_rates, 0, end, last_rates, step);
  for (std::size_t i = 0; i < start.size(); ++i) {
    store_result(builder, system.states[i], end[i],
                 fit_dense_output(start[i], middle[i], end[i], step * first_rates[i], step * last_rates[i]));
  }
  record_control(builder, system, end, error);
  return compiled(builder);
}

Stepper stiff_stepper(const System& system, expr::Backend backend) {
  KernelBuilder builder(system, backend);
  const auto linearised = [&](const Vector& y, const Expr& time, const Expr& shift) {
    return linearise(system, builder.fast_reader(time, y), shift);
  };
  Vector end;
  Vector error;
  Rodas5P<Expr> stepper;
  stepper.do_step(std::pair(rates_in(builder, system), linearised), builder.current_state(), builder.at(slot::time),
                  end, builder.at(slot::step), error);
  for (std::size_t i = 0; i < end.size(); ++i) {
    const DenseOutput<Expr> dense = stepper.dense(i);
    store_result(builder, system.states[i], end[i], dense);
    error[i] = with_interpolation_error(error[i], dense.back());
  }
  record_control(builder, system, end, error);
  return compiled(builder);
}

}  // namespace propsynth::sim
