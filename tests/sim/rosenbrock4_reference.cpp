#include "rosenbrock4_reference.hpp"

#include <boost/numeric/odeint/stepper/rosenbrock4.hpp>
#include <cmath>

namespace propsynth::sim {
namespace {

/// Odeint has the wrong sign on d4, which makes the method first order when the equations depend on time.
struct CorrectedCoefficients : boost::numeric::odeint::default_rosenbrock_coefficients<double> {
  const double d4 = -0.0362;
};

}  // namespace

double rosenbrock4_reference() {
  using Stepper = boost::numeric::odeint::rosenbrock4<double, CorrectedCoefficients>;
  using Vector = Stepper::state_type;
  const auto rates = [](const Vector& x, Vector& rate, double t) { rate[0] = 500 * (2 + std::sin(t) - x[0] * x[0]); };
  const auto jacobian = [](const Vector& x, Stepper::matrix_type& dfdx, double t, Vector& dfdt) {
    dfdx(0, 0) = -1000 * x[0];
    dfdt[0] = 500 * std::cos(t);
  };
  Stepper stepper;
  Vector x(1, 1.4);
  for (int k = 0; k < 4000; ++k) stepper.do_step(std::pair(rates, jacobian), x, k * 5e-4, 5e-4);
  return x[0];
}

}  // namespace propsynth::sim
