#pragma once

#include <string>
#include <vector>

#include "domains.hpp"
#include "links.hpp"
#include "propsynth/sim/engine.hpp"
#include "propsynth/sim/setup.hpp"
#include "sim/batches.hpp"
#include "sim/compile/compiled_model.hpp"
#include "sim/random.hpp"

namespace propsynth::sim {

/// A phase before time 0, whose end is where some quantities start.
class PreEquilibration {
 public:
  virtual ~PreEquilibration() = default;
  [[nodiscard]] virtual const std::vector<std::size_t>& quantities() const = 0;
  /// One point, with a column for each of `quantities`. Safe on several threads at once.
  [[nodiscard]] virtual model::Trajectories run(const Samples& samples) const = 0;
};

/// Decides where each sample starts.
class Population {
 public:
  /// Takes only the values that `setup` sets and varies; see `CompiledExperiment::restated`.
  Population(const CompiledModel& compiled, const Protocol& setup,
             std::shared_ptr<const PreEquilibration> pre_equilibration = nullptr);

  struct Drawn {
    Lanes redrawn = 0;  ///< Drawn more than once, because the model does not allow the first draw.
    std::array<std::string, most_lanes> failures;  ///< Why a sample cannot start.
  };

  /// Writes the inputs that are the same for every sample.
  void fill(expr::Memory& memory) const;
  /// Starts one sample in each of the first lanes, by running `start` on their draws.
  Drawn draw(const Samples& samples, expr::Memory& memory, expr::Frame& start) const;

  [[nodiscard]] Key key(Purpose purpose, std::uint64_t sample) const;
  [[nodiscard]] double nominal_start(Slot slot) const { return nominal_[slot][0]; }
  /// See `EngineTraits::negligible`.
  [[nodiscard]] double negligible() const { return negligible_; }
  [[nodiscard]] std::vector<std::string> varied(bool only_constants) const;
  /// See `EngineTraits::may_vary`.
  [[nodiscard]] std::vector<std::string> may_vary() const { return {std::from_range, may_vary_}; }
  /// See `Engine::draws`.
  [[nodiscard]] std::vector<double> drawn_values(const Samples& samples, std::span<const std::string> ids) const;

 private:
  struct Input {
    Slot slot;
    double value;
  };
  struct Draw {
    std::size_t quantity;
    std::uint64_t name;  ///< A hash of its id.
    Input nominal;
    Spread spread;
  };
  /// A species that is computed from draws, and must not start below zero.
  struct Floor {
    Slot value;
    double least;
    std::vector<std::size_t> draws;
  };
  /// A domain that the default spread could leave.
  struct Limit {
    Domain domain;
    std::vector<std::size_t> draws;
  };

  Drawn draw_fresh(const Samples& samples, expr::Memory& memory, expr::Frame& start) const;
  bool redraw_outside_domains(const Samples& samples, std::size_t lane, std::uint64_t attempt,
                              expr::Memory& memory) const;
  void set_inputs(const Protocol& setup);
  void start_nominal();
  [[nodiscard]] std::vector<std::size_t> inputs_of(std::size_t q) const;
  [[nodiscard]] std::vector<std::size_t> with_inputs(std::vector<std::size_t> quantities) const;
  void require_sources() const;
  void require_values() const;
  [[nodiscard]] std::vector<std::size_t> starting_order() const;
  double in_own_terms(const std::string& column, double value) const;
  void choose_draws(const Protocol& setup);
  void add_draw(std::size_t quantity, const Spread& spread);
  void find_floors(const std::vector<std::vector<std::size_t>>& sources);
  void find_limits(const std::vector<std::vector<std::size_t>>& sources, const std::map<std::size_t, Spread>& asked);
  void write(const Draw& draw, const Samples& samples, std::size_t lane, std::uint64_t attempt,
             expr::Memory& memory) const;

  const CompiledModel* compiled_;
  std::uint64_t seed_;
  double negligible_ = 0;
  std::shared_ptr<const PreEquilibration> pre_equilibration_;
  std::vector<Input> inputs_;
  std::vector<Link> links_;
  std::vector<Slot> unknowns_;
  std::set<std::size_t> replaced_;
  expr::Memory nominal_;
  std::vector<Draw> draws_;
  std::set<std::string> may_vary_;
  std::vector<Floor> floors_;
  std::vector<Limit> limits_;
};

}  // namespace propsynth::sim
