#pragma once

#include "counting.hpp"

namespace propsynth::sim {

/// A model's reactions as the channels of a Markov jump process. Read-only once built.
struct JumpModel {
  using Piece = Scalars::Piece;
  using Register = Scalars::Register;

  /// Throws AnalysisError for what a jump process cannot follow exactly.
  JumpModel(const CompiledModel& source, double molecules_per_unit);

  /// The propensity is `coefficient * first * (second - offset)`, which covers mass action. For any other law `first`
  /// has code to run.
  struct Channel {
    Register coefficient;
    Piece first;
    Register second;
    double offset = 0;
    std::vector<std::pair<Slot, Register>> changes;
    std::vector<std::uint32_t> dependents;  ///< The channels whose propensities it changes.
    bool is_watched = false;                ///< It can change a trigger, or when a switch in time comes.
  };

  struct Species {
    Slot slot;
    Register per_slot;
    bool is_count;
  };

  /// A comparison or rounding of something that is linear in time.
  struct Alarm {
    Piece value;
    Piece moving;  ///< Zero where a comparison flips, and whole where a rounding does.
    Piece slope;
    bool is_rounding;
  };

  const CompiledModel& compiled;
  double molecules;
  Counting counting;
  Scalars scalars;
  std::vector<Channel> channels;  ///< By reaction.
  std::vector<Species> species;
  std::vector<Piece> triggers;
  std::vector<Alarm> alarms;
};

}  // namespace propsynth::sim
