#include "propsynth/model/network.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/synth/synthesize.hpp"

namespace propsynth::synth {

std::vector<Pair> related_pairs(const model::Model& model, std::span<const std::string> species, bool named) {
  constexpr std::size_t most_named = 16;  // Pairs grow as the square, so of more species only neighbours are paired.
  std::vector<Pair> pairs;
  const auto add = [&](std::size_t first, std::size_t second) {
    const model::Observable x = model::observable(model, species[first]);
    const model::Observable y = model::observable(model, species[second]);
    const model::Quantity& a = model.quantities[x.quantity];
    const model::Quantity& b = model.quantities[y.quantity];
    pairs.push_back(
        {first, second, x.form == y.form && a.kind == b.kind && a.is_amount == b.is_amount && a.unit == b.unit});
  };
  if (!named || species.size() > most_named) {
    for (const auto& [first, second] : model::neighbours(model, species)) add(first, second);
    return pairs;
  }
  for (std::size_t second = 0; second < species.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) add(first, second);
  }
  return pairs;
}

}  // namespace propsynth::synth
