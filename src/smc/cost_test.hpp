#pragma once

#include "propsynth/smc/test.hpp"

namespace propsynth::smc {

/// Samples while that is expected to save more in wrong verdicts than it costs, and then gives the likelier verdict.
/// A single sample can rarely turn a verdict, and so would never seem to pay. It is valued as the first of a run.
class CostTest final : public Test {
 public:
  using Test::Test;
  [[nodiscard]] Evidence evidence() const override;

 private:
  bool is_enough() override;

  std::uint64_t next_look_ = 0;
};

}  // namespace propsynth::smc
