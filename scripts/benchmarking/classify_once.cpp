// Starts LibTorch and classifies one curve: the floor under the time of any synthesis.
#include <cstdlib>
#include <numeric>
#include <vector>

#include "propsynth/classify/classifier.hpp"

int main() {
  std::vector<double> ramp(201);
  std::iota(ramp.begin(), ramp.end(), 0);
  const std::vector<std::span<const double>> curves{ramp};
  const propsynth::classify::Classifier classifier(propsynth::classify::default_network());
  std::_Exit(classifier.rank(curves).empty() ? EXIT_FAILURE : EXIT_SUCCESS);
}
