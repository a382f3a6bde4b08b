#pragma once

#include "sim/ssa/propensities/counting.hpp"

namespace propsynth::sim {

/// A model's reactions as the channels of a Markov jump process. Read-only once built.
struct JumpModel {
  using Piece = Scalars::Piece;
  using Register = Scalars::Register;

  /// Throws AnalysisError for what a jump process cannot follow exactly.
  JumpModel(const CompiledModel& source, const Population& population, double molecules_per_unit);

  /// One direction of a reaction. The propensity is `coefficient * first * (second - offset)`, which covers mass
  /// action. For any other law `first` has code to run.
  struct Channel {
    Piece coefficient;  ///< It has code to run only if the channel is timed.
    Piece first;
    Register second;
    double offset = 0;
    std::size_t reaction = 0;  ///< Its quantity.
    bool is_timed = false;     ///< Its coefficient changes continuously with time.
    std::vector<std::pair<Slot, Register>> changes;
    std::vector<std::uint32_t> dependents;  ///< The channels whose propensities it changes.
    bool is_watched = false;                ///< It can change a trigger, a ceiling, or when a switch in time comes.
    bool lifts_ceilings = false;            ///< It can change the coefficient of a timed channel.
  };

  struct Species {
    Slot slot;
    Register per_slot;
    bool is_count;
  };

  /// A comparison or rounding of something that changes with time.
  struct TimeSwitch {
    Piece value;
    Piece moving;  ///< Zero where a comparison flips, and whole where a rounding does.
    Piece slope;
    bool is_rounding;
    bool is_linear;
    bool reads_counts;
  };

  const CompiledModel& compiled;
  double molecules;
  Counting counting;
  Scalars scalars;
  std::vector<Channel> channels;
  std::vector<std::size_t> timed;  ///< The channels that are.
  std::vector<Species> species;
  std::vector<Piece> triggers;
  std::vector<TimeSwitch> time_switches;
};

}  // namespace propsynth::sim
