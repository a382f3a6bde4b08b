// An absolute tolerance lets a small state be wrong by more than its own size. That does no harm unless the state is
// amplified later, as a tumour is that regrows from a trace. So samples are watched for small states that grow, and
// those that have some are run again with lower tolerances for them.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/compile/compiled_model.hpp"

namespace propsynth::sim {

/// Leaves room above the numbers that have fewer digits, and are slow.
constexpr double lowest_atol = 1e-295;

/// Absolute tolerances, by state.
using Lowered = std::map<std::size_t, double>;

/// Keeps the absolute tolerances of each lane. What it does for one lane never depends on another.
class SmallValues {
 public:
  SmallValues(const CompiledModel& compiled, expr::Memory& memory, std::span<const double> atol, double rtol,
              std::size_t cost_of_step);

  /// New samples begin with the settings' tolerances.
  void reset();
  /// The same samples start, for the first time or again.
  void restart();

  /// A lane has moved to `slot::query`, after so many steps. `is_break` is for a discontinuity or the end.
  void stepped(std::size_t lane, std::size_t steps, bool is_break, bool is_long) {
    if (is_break || steps >= lanes_[lane].next_scan || (is_long && steps > scan_interval))
      scan(lane, steps, is_break, is_long);
  }
  /// Tests the lanes that `stepped` found to need it.
  void test() {
    if (due_ != 0) test_due_lanes();
  }

  /// Judges a lane's run, which ended at `slot::time`, and tells whether it has new tolerances to be run with.
  bool revise(std::size_t lane, bool is_out_of_steps);
  [[nodiscard]] const Lowered& lowered(std::size_t lane) const { return lanes_[lane].lowered; }

 private:
  static constexpr std::size_t scan_interval = 8;

  /// A run whose small values grew.
  struct Earlier {
    Lowered lowered;
    double end = 0;
    double grew_at = 0;
    std::map<std::size_t, double> peaks;  ///< Of the states that were lowered after it.
  };

  struct Lane {
    std::size_t next_scan = 0;
    std::size_t next_test = 0;
    std::size_t affordable_from = 0;
    std::size_t steps = 0;
    std::vector<std::size_t> small;     ///< At the last scan.
    std::vector<std::size_t> suspects;  ///< At either of the last two.
    std::set<std::size_t> growing;
    double grew_at = 0;

    Lowered lowered;
    std::optional<Earlier> earlier;
    int reruns = 0;
  };

  void scan(std::size_t lane, std::size_t steps, bool is_break, bool is_long);
  void test_due_lanes();
  [[nodiscard]] bool is_setback(std::size_t lane, const Earlier& earlier, bool is_out_of_steps) const;
  void set_tolerances(std::size_t lane, Lowered lowered);

  const CompiledModel& compiled_;
  expr::Memory& memory_;
  std::span<const double> atol_;
  double small_below_;  ///< As a multiple of the absolute tolerance.
  std::size_t cost_of_step_;
  bool rounds_to_zero_;
  std::vector<std::pair<std::size_t, const State*>> watched_;
  std::array<Lane, most_lanes> lanes_;
  Lanes due_ = 0;
  std::vector<std::size_t> before_;
  std::optional<expr::Frame> couplings_;
  std::optional<Amplification> amplification_;
  bool is_prepared_ = false;
};

}  // namespace propsynth::sim
