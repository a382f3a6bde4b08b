// Keeps whole curves, from the steps' dense output.
#pragma once

#include <vector>

#include "columns.hpp"
#include "propsynth/model/approximate.hpp"

namespace propsynth::sim {

/// The kernels for some columns' arcs from `slot::time` to `slot::query`. They write where `Columns` do.
struct SplineKernels {
  SplineKernels(const CompiledModel& compiled, std::span<const std::string> names);

  /// A column that has to be approximated.
  struct Nonlinear {
    std::size_t column;
    std::vector<model::Argument> arguments;
    std::shared_ptr<Lazy<expr::Kernel>> kernel;  ///< Its value at `slot::query`, and then the arguments.
  };

  /// The columns that are linear in the states and in time, and so are a quartic over each step as those are.
  std::vector<std::size_t> linear;
  expr::Kernel controls;  ///< Five for each of them.
  std::vector<Nonlinear> nonlinear;
  /// The first try for all of those, which mostly does: five controls for each, and the value at the sixth node. That
  /// is not a number if one of its arguments has no room.
  expr::Kernel first_tries;
};

class SplineWatcher final : public ColumnWatcher {
 public:
  SplineWatcher(const Columns& columns, const SplineKernels& kernels, double horizon, expr::Memory& memory);

  /// The first lane goes to this sample, and the others after it.
  void write_to(model::Trajectories& out, std::size_t sample);
  void abandon(std::size_t lane) { splines_of(lane); }

  void prepare() override;
  void instant(std::size_t lane) override;
  void interval(Lanes stepped, const expr::Pack& until) override;

 private:
  /// Empty on the first call for a sample. Lanes that are not used must leave their neighbours' curves alone.
  std::span<model::Spline> splines_of(std::size_t lane);
  void add_linear(std::size_t lane, double from, double to);
  void try_nonlinear(std::size_t lane, double from, double to);
  void refine(std::size_t lane, std::size_t which, double from, double to);

  const SplineKernels& kernels_;
  double horizon_;
  expr::Frame controls_;
  expr::Frame first_tries_;
  std::vector<std::optional<expr::Frame>> nonlinear_;           ///< Made when first needed.
  std::vector<std::pair<std::size_t, std::size_t>> unsettled_;  ///< Lanes and nonlinear columns.
  model::Spline* out_ = nullptr;
  Lanes started_ = 0;
  std::array<std::size_t, most_lanes> steps_{};
};

}  // namespace propsynth::sim
