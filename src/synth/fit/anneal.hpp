#pragma once

#include <cmath>
#include <cstddef>
#include <random>

#include "propsynth/model/uniform.hpp"

// Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) over the feasible states of a problem.
namespace propsynth::synth {

using Random = std::mt19937_64;

inline double uniform(Random& random) { return model::to_uniform(random()); }

/// The temperature falls geometrically.
struct Schedule {
  std::size_t moves = 0;
  double hottest = 0;
  double coldest = 0;
};

/// The best state seen from a feasible start. `problem` has `neighbour(state, random)`, `loss(state)` and
/// `feasible(state)`. The last is the costly one, so it is asked only about a move that would be taken.
template <typename Problem, typename State>
State anneal(Problem& problem, State current, const Schedule& schedule, Random& random) {
  double loss = problem.loss(current);
  State best = current;
  double best_loss = loss;
  const double cooling = std::pow(schedule.coldest / schedule.hottest, 1 / static_cast<double>(schedule.moves));
  double temperature = schedule.hottest;
  for (std::size_t move = 0; move < schedule.moves; ++move, temperature *= cooling) {
    State next = problem.neighbour(current, random);
    const double next_loss = problem.loss(next);
    if (next_loss == loss || uniform(random) >= std::exp((loss - next_loss) / temperature)) continue;
    if (!problem.feasible(next)) continue;
    current = std::move(next);
    loss = next_loss;
    if (loss < best_loss) {
      best = current;
      best_loss = loss;
    }
  }
  return best;
}

}  // namespace propsynth::synth
