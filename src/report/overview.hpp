// What a model does as a whole, for the terminal and the page.
#pragma once

#include "propsynth/synth/synthesize.hpp"

namespace propsynth::report {

using Summaries = std::span<const features::EnsembleSummary>;

/// The summaries of each condition in turn.
std::vector<Summaries> by_condition(const synth::Synthesis& synthesis);

/// Species that behave alike, earliest first.
struct Alike {
  synth::Behaviour behaviour;  ///< Its id is empty for those of which nothing qualitative could be said.
  std::vector<const features::EnsembleSummary*> members;
};

/// By rank, with those that never move last.
std::vector<Alike> groups_of(Summaries summaries, std::span<const synth::Behaviour> behaviours);

/// Keeps so many of the members, in their order: those that move furthest.
std::vector<const features::EnsembleSummary*> largest(std::vector<const features::EnsembleSummary*> members,
                                                      std::size_t count);

/// A few sentences: what the species do, in which order, and which never move.
std::vector<std::string> headlines(std::span<const Alike> groups, std::string_view time_unit);

/// The figures that suit a curve, as in "peak 5 at 3 min, half-life 2 min, ends at 2".
std::string figures(const features::EnsembleSummary& summary, std::string_view time_unit);

/// A curve as a few characters.
std::string sparkline(std::span<const double> curve, bool is_flat);
std::string sparkline(const features::EnsembleSummary& summary);

}  // namespace propsynth::report
