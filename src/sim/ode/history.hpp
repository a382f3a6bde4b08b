#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "sim/compile/dense_output.hpp"
#include "sim/compile/system.hpp"

namespace propsynth::sim {

/// The past of the slots that `delay` reads, as the polynomials of the steps taken.
class History final : public expr::Past {
 public:
  History(const System& system, const expr::Memory& memory);

  /// Forgets a lane's past, and holds its present values until the first step.
  void restart(std::size_t lane);
  /// Adds the step that a lane has just tried.
  void record(std::size_t lane);
  /// Notes that something may have jumped at a lane's present time.
  void mark_break(std::size_t lane);

  /// How far a step that starts reading the past at `time` may read on, without passing a jump or missing detail.
  [[nodiscard]] double readable_until(std::size_t lane, double time) const;

  [[nodiscard]] double value(std::size_t lane, std::size_t signal, double time) const override;
  [[nodiscard]] double rate(std::size_t lane, std::size_t signal, double time) const override;

 private:
  struct Piece {
    double start;
    double end;
    DenseOutput<double> dense;
  };
  struct Track {
    std::vector<double> times;
    std::vector<double> lengths;
    std::vector<double> breaks;
    std::vector<Piece> pieces;  ///< By step, then signal.
  };

  void add(std::size_t lane, bool stepped);
  /// `function(piece, fraction, length)` for the step that holds `time`; the last step also serves later times.
  template <class Function>
  double at(std::size_t lane, Slot signal, double time, Function function) const;

  const expr::Memory* memory_;
  std::vector<std::pair<Slot, const State*>> signals_;
  std::unordered_map<Slot, std::size_t> position_;
  std::array<Track, most_lanes> tracks_;
};

}  // namespace propsynth::sim
