#pragma once

#include <vector>

#include "linear_algebra.hpp"
#include "sim/compile/system.hpp"

namespace propsynth::sim {

/// A system's right-hand side and Jacobian as plain numbers, for the rare work that is done one sample at a time.
class Equations {
 public:
  Equations(const System& system, expr::Backend backend);

  /// Evaluates the equations of one lane, on a copy of its memory.
  class Lane {
   public:
    Lane(const Equations& equations, const expr::Memory& memory);
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;

    /// Takes the constants and modes of a lane, and returns its state.
    std::vector<double> load(std::size_t lane);
    void rates(const std::vector<double>& y, std::vector<double>& result, double time);
    /// The entries of df/dy; df/dt is the column after the last state.
    std::vector<MatrixEntry> jacobian(const std::vector<double>& y, double time);
    /// How much there is of each species that fast reactions move.
    std::vector<double> pools(const std::vector<double>& y, double time);

   private:
    void place(const std::vector<double>& y, double time);

    const Equations* equations_;
    const expr::Memory* original_;
    expr::Memory memory_;
    expr::Frame rates_;
    expr::Frame jacobian_;
    expr::Frame pools_;
    std::size_t lane_ = 0;
  };

  [[nodiscard]] const System& system() const { return *system_; }

 private:
  const System* system_;
  Slot first_result_;
  std::vector<MatrixEntry> pattern_;
  expr::Kernel rates_;
  expr::Kernel jacobian_;
  expr::Kernel pools_;
  std::size_t pool_count_ = 0;
};

}  // namespace propsynth::sim
