#include "links.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "propsynth/error.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::sim {

std::vector<Link> links_of(const CompiledModel& compiled, const Protocol& setup) {
  const model::Model& model = compiled.model;
  std::vector<Link> links;
  for (const auto& link : setup.follow) {
    const auto refusal = [&](std::string_view why) {
      return InputError(
          fmt::format("{}: a condition gives '{}' the value of '{}', {}", model.file, link.first, link.second, why));
    };
    const std::optional<std::size_t> source = model.find(link.second);
    if (!source) throw refusal("which the model does not have" + model::near_misses(model, link.second));
    if (model.quantities[*source].kind == model::Kind::reaction) throw refusal("which is a reaction");
    for (const std::size_t input : model::with_rule_inputs(model, {*source})) {
      if (compiled.system.roles.of[input] == model::Role::algebraic)
        throw refusal("which an algebraic rule determines");
    }
    std::string next = link.second;
    for (std::size_t n = 0; n < setup.follow.size() && next != link.first && setup.follow.contains(next); ++n)
      next = setup.follow.at(next);
    if (next == link.first && link.second != link.first)
      throw refusal(fmt::format("which in turn takes that of '{}'; give one of this cycle a number", link.first));
    const model::Observable target = model::observable(model, link.first);
    if (std::ranges::contains(setup.unknowns, model.quantities[target.quantity].id))
      throw refusal("so it cannot be an unknown");
    links.push_back({target.quantity, *source, target.size_power(model)});
  }
  return links;
}

void start_linked(const CompiledModel& compiled, std::span<const Link> links, expr::Memory& memory,
                  expr::Frame& start) {
  start();
  // A source may depend on another target, so each round settles one more link of a chain.
  for (std::size_t round = 0; round < links.size(); ++round) {
    bool moved = false;
    for (const Link& link : links) {
      const double* source = memory[compiled.start_values + link.source];
      const double* size = memory[compiled.start_values + compiled.model.quantities[link.target].compartment];
      double* given = memory[compiled.system.storage[link.target].value().given];
      for (std::size_t lane = 0; lane < memory.lanes(); ++lane) {
        const double value = link.size_power > 0   ? source[lane] / size[lane]
                             : link.size_power < 0 ? source[lane] * size[lane]
                                                   : source[lane];
        moved |= std::exchange(given[lane], value) != value;
      }
    }
    if (!moved) return;
    start();
  }
}

}  // namespace propsynth::sim
