#include "proposal.hpp"

#include "propsynth/logic/implies.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::synth {

Proposal make_proposal(const Template& from, std::vector<std::string> species, logic::Formula formula,
                       const model::Grid& grid, std::string description) {
  properties::Property property{.id = properties::generated_id(from.id, species),
                                .species = std::move(species),
                                .kind = from.kind,
                                .template_id = from.id,
                                .formula = logic::print(formula),
                                .description = std::move(description)};
  property.hash = properties::fingerprint(property.formula);
  return {std::move(property), std::move(formula), grid};
}

Proposal counted_from(double start, Proposal proposal, const model::Grid& grid, std::string_view time_unit) {
  properties::Property& property = proposal.property;
  proposal.grid = grid;
  proposal.formula = logic::always({start, start}, std::move(proposal.formula));
  property.formula = logic::print(proposal.formula);
  property.hash = properties::fingerprint(property.formula);
  property.description += ", counting from " + model::duration(start, time_unit);
  return proposal;
}

void drop_implied(std::vector<Proposal>& proposals, std::size_t kept) {
  for (std::size_t i = proposals.size(); i-- > kept;) {
    std::vector<logic::Formula> others;
    for (const Proposal& other : proposals) {
      if (&other != &proposals[i] && other.grid == proposals[i].grid) others.push_back(other.formula);
    }
    if (logic::implies(logic::conjunction(std::move(others)), proposals[i].formula))
      proposals.erase(proposals.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace propsynth::synth
