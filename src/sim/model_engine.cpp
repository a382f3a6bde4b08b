#include "model_engine.hpp"

#include "sim/ode/equilibration.hpp"
#include "sim/ode/exploring.hpp"
#include "sim/ode/ode_engine.hpp"
#include "sim/ssa/ssa_engine.hpp"

namespace propsynth::sim {

ModelEngine::ModelEngine(std::shared_ptr<const CompiledExperiment> experiment, const Protocol& setup)
    : experiment_(std::move(experiment)),
      setup_(setup),
      compiled_(*experiment_->running_model()),
      population_(compiled_, experiment_->restated(setup),
                  setup.equilibrate ? std::make_shared<Equilibration>(*experiment_, setup) : nullptr),
      planner_(compiled_, population_, setup) {
  traits_ = {.is_timed = is_timed(compiled_.system),
             .has_own_time = compiled_.model.find("time").has_value(),
             .varied = population_.varied(false),
             .varied_parameters = population_.varied(true),
             .may_vary = population_.may_vary(),
             .is_model = true,
             .unknowns = setup.unknowns.size()};
}

Path ModelEngine::explore(const Exploration& exploration) const {
  return sim::explore(compiled_, population_, planner_, exploration);
}

std::vector<double> ModelEngine::draws(const Samples& samples, std::span<const std::string> ids) const {
  return population_.drawn_values(samples, ids);
}

std::shared_ptr<const Engine> ModelEngine::with_row(std::span<const double> row) const {
  Protocol setup = setup_;
  setup.row.assign_range(row);
  return engine_for(setup, experiment_->suits_row(setup));
}

std::shared_ptr<const Engine> ModelEngine::with_varied_constants(double spread) const {
  Protocol setup = setup_;
  setup.vary_parameters = std::max(setup.vary_parameters, spread);
  return engine_for(setup, true);
}

std::shared_ptr<const Engine> ModelEngine::under(const Values& values) const {
  return engine_for(setup_.under({.set = values}), experiment_->can_set(values));
}

std::shared_ptr<const Engine> ModelEngine::engine_for(Protocol setup, bool is_compiled) const {
  setup.molecules = traits_.molecules;
  if (is_compiled) return make_engine(experiment_, setup);
  return make_engine(
      std::make_shared<const CompiledExperiment>(experiment_->model_of(setup), std::span(&setup, 1), compiled_.backend),
      setup);
}

std::shared_ptr<const Engine> make_engine(std::shared_ptr<const CompiledExperiment> experiment, const Protocol& setup) {
  if (setup.stochastic) return make_ssa_engine(std::move(experiment), setup);
  return std::make_shared<OdeEngine>(std::move(experiment), setup);
}

}  // namespace propsynth::sim
