#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "propsynth/logic/formula.hpp"

namespace propsynth::logic {

/// Decides a formula as observations arrive from time 0, by rewriting it into what the rest of the run still has to do.
/// Obligations that differ only in their deadlines are merged, so for most formulas memory does not grow with the run.
class StreamMonitor {
 public:
  /// A window's ends may be off by `slip`. Once obligations are nested beyond `most_depth`, the rest of the run is kept
  /// and decided at its end, which takes linear time.
  StreamMonitor(const Formula& formula, std::span<const std::string> columns, double slip, std::size_t most_depth = 16);
  StreamMonitor(StreamMonitor&&) noexcept;
  ~StreamMonitor();

  void restart();
  /// Gives the verdict once it is known, which it is at the latest at an infinite time.
  std::optional<bool> see(double time, std::span<const double> values);
  /// How many obligations are open.
  [[nodiscard]] std::size_t size() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace propsynth::logic
