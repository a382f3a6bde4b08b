#pragma once

#include <vector>

#include "propsynth/logic/formula.hpp"
#include "propsynth/model/trajectories.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/synth/template.hpp"

namespace propsynth::synth {

/// A filled template, which has evidence once it is certified.
struct Proposal {
  properties::Property property;
  logic::Formula formula;
  model::Grid grid;
};

Proposal make_proposal(const Template& from, std::vector<std::string> species, logic::Formula formula,
                       const model::Grid& grid, std::string description);

/// Makes a proposal whose times count from `start` into one about the model's own time, on its grid.
Proposal counted_from(double start, Proposal proposal, const model::Grid& grid, std::string_view time_unit);

/// Drops each proposal that the remaining ones imply. The first `kept` always stay.
void drop_implied(std::vector<Proposal>& proposals, std::size_t kept);

}  // namespace propsynth::synth
