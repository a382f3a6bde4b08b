#include <propsynth/analysis/check.hpp>
#include <propsynth/io/read_model.hpp>
#include <propsynth/properties/file.hpp>
#include <propsynth/sim/experiment.hpp>

int main(int /*argc*/, char** argv) {
  const auto stored = propsynth::properties::read(argv[2]);
  const auto arms = set_up(propsynth::io::read_model(argv[1]), stored.setup.population, stored.setup.conditions);
  return propsynth::analysis::check(arms, stored).all_hold() ? 0 : 1;
}
