#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "other_arms.hpp"
#include "propsynth/logic/stream.hpp"

namespace propsynth::smc {

/// Reads the whole curves of a jump process. A sample runs only until its verdicts are known, and is kept in memory
/// only if more than verdicts is wanted of it.
class JumpReader {
 public:
  /// For those of the query's claims and measurements that are listed.
  JumpReader(const sim::Engine& engine, const Query& query, std::vector<std::size_t> claims,
             std::vector<std::size_t> measurements);

  /// Fills in their results, and the counts.
  void read(const sim::Samples& samples, const OtherValues& others, const Receiver& receiver, Evaluations& out);

  /// Runs again what the witness has to see: the first samples from `start`, and the first that fails each claim.
  void show(const sim::Samples& samples, std::uint64_t start, const Evaluations& found, const OtherValues& others,
            const Receiver& receiver, std::vector<bool>& was_shown_failing);

 private:
  using Indices = std::vector<std::size_t>;

  /// What one thread needs.
  struct Worker {
    std::unique_ptr<sim::Tracker> tracker;
    std::map<std::size_t, logic::StreamMonitor> monitors;  ///< By claim.
    std::vector<model::Spline> curves;                     ///< By column.
  };

  Worker& worker();
  [[nodiscard]] Indices open_claims(const Receiver& receiver) const;
  [[nodiscard]] logic::Signal signal_of(const Worker& worker) const;
  sim::Tracker::End decide(const sim::Samples& sample, const Indices& open, std::span<std::uint8_t> satisfied);
  std::pair<sim::Tracker::End, bool> record(const sim::Samples& sample);
  sim::Tracker::End read_one(const sim::Samples& sample, const Indices& open, const OtherValues& others,
                             Evaluations& out, std::size_t nth);

  const sim::Engine& engine_;
  const Query& query_;
  Indices claims_;
  Indices measurements_;
  sim::Tracking tracking_;
  bool needs_curves_;
  tbb::enumerable_thread_specific<Worker> workers_;
};

}  // namespace propsynth::smc
