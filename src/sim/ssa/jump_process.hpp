#pragma once

#include "jump_model.hpp"
#include "thinning.hpp"
#include "time_switches.hpp"

namespace propsynth::sim {

/// Runs samples by Gillespie's direct method, thinned where rates vary in time, on one thread.
class JumpProcess {
 public:
  JumpProcess(const JumpModel& jumps, const Population& population, std::size_t registers, Accuracy accuracy);
  JumpProcess(const JumpProcess&) = delete;
  JumpProcess& operator=(const JumpProcess&) = delete;

  /// What is fixed between events is prepared in these too.
  void also_prepare(const Scalars& scalars) { others_.push_back(&scalars); }
  [[nodiscard]] double* registers() { return registers_.data(); }

  /// The first of the samples.
  Tracker::End start(const Samples& samples);

  enum class Stop : std::uint8_t { arrived, jumped, failed };
  /// Goes on to just after `until`, or if `singly` only to the next change. How it is stopped never alters the run.
  /// Throws AnalysisError for a negative propensity or count, and after too many jumps.
  Stop advance(double until, bool singly);
  [[nodiscard]] double time() const { return registers_[slot::time]; }
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  /// The hot part of a channel.
  struct Law {
    double coefficient;
    double offset;
    Scalars::Piece first;
    Scalars::Register second;
  };

  /// For Boost.Random.
  struct Bits {
    using result_type = std::uint64_t;
    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return ~result_type{0}; }
    result_type operator()() { return (key / drawn++).bits(); }

    Key key;
    std::uint64_t drawn = 0;
  };

  template <bool thins>
  Stop run(double until, bool singly);
  void load();
  bool settle();
  void review(bool anew);
  void open_window();
  [[nodiscard]] bool keeps(std::size_t channel);
  [[nodiscard]] double uniform() { return model::to_uniform(random_()); }
  [[nodiscard]] double propensity(std::size_t channel);
  void add_up();
  void schedule();
  [[nodiscard]] std::size_t choose();
  void fire(std::size_t channel);
  [[noreturn]] void refuse(std::size_t channel, std::string_view fault) const;

  const JumpModel& jumps_;
  const Population& population_;
  std::uint64_t most_jumps_;
  expr::Memory memory_;
  expr::Frame start_;
  Events events_;
  TimeSwitches time_switches_;
  Thinning thinning_;
  std::vector<const Scalars*> others_;
  std::vector<double> registers_;
  std::vector<Law> laws_;
  std::vector<bool> triggered_;
  // A channel is found by way of its block, which takes about the square root of their number.
  std::size_t block_shift_;
  std::vector<double> propensities_;
  std::vector<double> block_sums_;
  double total_ = 0;
  double trusted_total_ = 0;  ///< Below this, the running sums may be mostly rounding error.
  double next_jump_ = 0;
  double next_change_ = 0;  ///< When an event is due or a switch flips.
  double window_end_ = 0;   ///< When the ceilings run out.
  double next_stop_ = 0;    ///< The earlier of those two.
  int discarded_ = 0;       ///< Proposals, in this window.
  std::uint64_t count_ = 0;
  Bits random_;
  std::string failure_;
};

}  // namespace propsynth::sim
