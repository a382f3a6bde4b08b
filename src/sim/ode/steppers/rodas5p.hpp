#pragma once

#include <array>
#include <boost/numeric/odeint/stepper/stepper_categories.hpp>
#include <vector>

#include "sim/compile/dense_output.hpp"

namespace propsynth::sim {

/// Rodas5P (Steinebach, BIT 63:27, 2023) as an Odeint error stepper: an L-stable Rosenbrock method of order 5 for
/// stiff and index-1 systems M y' = f(t, y), with dense output of order 4.
///
/// As for Odeint's `rosenbrock4`, a system is a pair. `first(y, f, t)` evaluates f. `second(y, t, shift)` linearises:
/// it returns an object with `dfdt[i]`, `mass[i]` (0 or 1), and `solve(x)` for the matrix shift*M - df/dy.
template <class Value>
class Rodas5P {
 public:
  using value_type = Value;
  using time_type = Value;
  using state_type = std::vector<Value>;
  using deriv_type = state_type;
  using order_type = unsigned short;
  using stepper_category = boost::numeric::odeint::error_stepper_tag;

  static constexpr order_type order() { return 5; }
  static constexpr order_type stepper_order() { return 5; }
  static constexpr order_type error_order() { return 4; }

  template <class System>
  void do_step(System system, const state_type& in, Value t, state_type& out, Value dt, state_type& error) {
    const Value inverse_dt = 1 / dt;
    const auto linear = system.second(in, t, inverse_dt * (1 / gamma));
    for (std::size_t stage = 0; stage < stages; ++stage) {
      state_type& k = k_[stage];
      k.resize(in.size());
      system.first(combination(in, a[stage], stage), k, t + node[stage] * dt);
      for (std::size_t i = 0; i < in.size(); ++i) {
        // What is known early comes first, so that only the last additions wait for the stage before.
        Value carried = d[stage] * dt * linear.dfdt[i];
        for (std::size_t j = 0; j < stage && linear.mass[i] != 0; ++j) carried += c[stage][j] * inverse_dt * k_[j][i];
        k[i] = carried + k[i];
      }
      linear.solve(k);
    }
    out = combination(in, a[stages], stages);
    error = k_.back();
  }

  template <class System>
  void do_step(System system, state_type& inout, Value t, Value dt) {
    state_type error;
    do_step(system, state_type(inout), t, inout, dt, error);
  }

  /// The dense output of the last step, for variable i.
  [[nodiscard]] DenseOutput<Value> dense(std::size_t i) const {
    DenseOutput<Value> result{};
    for (std::size_t n = 0; n < result.size(); ++n) {
      for (std::size_t j = 0; j < stages; ++j) result[n] += h[n][j] * k_[j][i];
    }
    return result;
  }

 private:
  static constexpr std::size_t stages = 8;
  using Row = std::array<double, stages>;

  [[nodiscard]] state_type combination(state_type y, const Row& weights, std::size_t count) const {
    for (std::size_t i = 0; i < y.size(); ++i) {
      for (std::size_t j = 0; j < count; ++j) y[i] += weights[j] * k_[j][i];
    }
    return y;
  }

  static constexpr double gamma = 0.21193756319429014;
  static constexpr Row node{0, 0.6358126895828704, 0.4095798393397535, 0.9769306725060716, 0.4288403609558664, 1, 1, 1};
  static constexpr Row d{gamma, -0.42387512638858027, -0.3384627126235924, 1.8046452872882734, 2.325825639765069};
  // The last row gives the solution.
  static constexpr std::array<Row, stages + 1> a{{
      {},
      {3},
      {2.849394379747939, 0.45842242204463923},
      {-6.954028509809101, 2.489845061869568, -10.358996098473584},
      {2.8029986275628964, 0.5072464736228206, -0.3988312541770524, -0.04721187230404641},
      {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946},
      {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946, 1},
      {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946, 1, 1},
      {-7.502846399306121, 2.561846144803919, -11.627539656261098, -0.18268767659942256, 0.030198172008377946, 1, 1, 1},
  }};
  static constexpr std::array<Row, stages> c{{
      {},
      {-14.155112264123755},
      {-17.97296035885952, -2.859693295451294},
      {147.12150275711716, -1.41221402718213, 71.68940251302358},
      {165.43517024871676, -0.4592823456491126, 42.90938336958603, -5.961986721573306},
      {24.854864614690072, -3.0009227002832186, 47.4931110020768, 5.5814197821558125, -0.6610691825249471},
      {30.91273214028599, -3.1208243349937974, 77.79954646070892, 34.28646028294783, -19.097331116725623,
       -28.087943162872662},
      {37.80277123390563, -3.2571969029072276, 112.26918849496327, 66.9347231244047, -40.06618937091002,
       -54.66780262877968, -9.48861652309627},
  }};
  static constexpr std::array<Row, 3> h{{
      {25.948786856663858, -2.5579724845846235, 10.433815404888879, -2.3679251022685204, 0.524948541321073,
       1.1241088310450404, 0.4272876194431874, -0.17202221070155493},
      {-9.91568850695171, -0.9689944594115154, 3.0438037242978453, -24.495224566215796, 20.176138334709044,
       15.98066361424651, -6.789040303419874, -6.710236069923372},
      {11.419903575922262, 2.8879645146136994, 72.92137995996029, 80.12511834622643, -52.072871366152654,
       -59.78993625266729, -0.15582684282751913, 4.883087185713722},
  }};

  std::array<state_type, stages> k_;
};

}  // namespace propsynth::sim
