#include "propsynth/analysis/calibrate.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <mutex>
#include <ranges>

#include "propsynth/error.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/sim/cancellable.hpp"
#include "propsynth/sim/experiment.hpp"
#include "search.hpp"

namespace propsynth::analysis {
namespace {

// Starts run side by side, in waves of a fixed size so that the result does not depend on the number of threads.
constexpr std::size_t wave_size = 8;
constexpr std::size_t finalists = 2;
constexpr std::size_t most_waves = 12;
// Later waves evolve for longer, and on a noisy engine look further around their finalists.
constexpr std::uint64_t first_generations = 10;
constexpr std::uint64_t more_generations = 5;
constexpr double first_noisy_step = 0.03;

/// At the very centre of a range around zero, an initial value would be left unvaried.
constexpr double near_centre = 0.5001;
constexpr int written_digits = 7;

/// The step between whole amounts of a species that has no unit, or else 0. Nothing else would tell a later run of the
/// written model how to count it.
double value_of_one_molecule(const model::Model& model, const std::string& id, double molecules) {
  const model::Quantity& quantity = model.quantities[observable(model, id).quantity];
  if (quantity.kind != model::Kind::species || (molecules != 1 && quantity.molecules.value_or(1) != 1)) return 0;
  if (quantity.is_amount) return 1;
  const expr::Expr size = model.quantities[quantity.compartment].initial.value_or(1);
  return size.is_number() ? 1 / size.number() : 0;
}

class Calibrator {
 public:
  Calibrator(const model::Model& model, const properties::Document& document, const CalibrationOptions& options)
      : document_(document), options_(options), dimensions_(static_cast<Eigen::Index>(options.unknowns.size())) {
    sim::Protocol setup = document.setup.population;
    const std::vector<sim::Condition>& conditions = document.setup.conditions;
    for (const model::Unknown& unknown : options.unknowns) setup.unknowns.push_back(unknown.id);
    require_free(model, setup.unknowns, document.setup);
    const std::vector<double> centre = row_at(Eigen::VectorXd::Constant(dimensions_, near_centre));
    if (setup.stochastic && !setup.molecules) {
      setup.molecules = document_.setup.population.molecules =
          molecules_in(model, setup.unknowns, centre, document.setup);
      for (const std::string& id : setup.unknowns)
        quanta_.push_back(value_of_one_molecule(model, id, setup.molecules.value()));
    }
    const model::Model compiled = with_values(model, setup.unknowns, centre);
    const auto set_up = [&] { return sim::cancellable(sim::set_up(compiled, setup, conditions), options.cancel); };
    arms_ = set_up();
    const Check plan = plan_check(arms_, document_, options.check);
    document_.setup = plan.setup;
    if (setup.stochastic) {
      // Even one evaluation can take long, so the budget cuts it short.
      noisy_arms_ = sim::cancellable(arms_, options.must_stop);
      noisy_ = std::make_unique<RobustnessObjective>(noisy_arms_, plan.results, options.unknowns);
    }
    smooth_arms_ = std::exchange(setup.stochastic, false) ? set_up() : arms_;
    smooth_ = std::make_unique<RobustnessObjective>(smooth_arms_, plan.results, options.unknowns);
  }

  Calibration run() {
    for (std::size_t wave = 0; wave < most_waves && !verdict_ && (wave == 0 || !is_over()); ++wave) {
      const std::vector<Attempt> attempts = run_wave(wave);
      report();
      judge(attempts);
      report();
    }
    const Eigen::VectorXd winner = verdict_ ? accepted_.front() : best_.point;
    if (verdict_) within_budget([&] { probe_around(winner); });
    report();
    return {findings(winner), options_.fixed, effort_, verdict_ ? std::move(*verdict_) : certify(winner)};
  }

 private:
  [[nodiscard]] double probability() const { return document_.setup.probability; }

  [[nodiscard]] std::uint64_t evaluations_left() const {
    const std::uint64_t most = options_.most_evaluations.value_or(UINT64_MAX);
    return most - std::min(most, effort_.evaluations);
  }
  [[nodiscard]] bool is_over() const { return evaluations_left() == 0 || options_.must_stop(); }

  /// Rounded, since they are what is certified and written.
  [[nodiscard]] std::vector<double> row_at(const Eigen::VectorXd& point) const {
    std::vector<double> row;
    for (Eigen::Index i = 0; i < dimensions_; ++i) {
      const model::Unknown& unknown = options_.unknowns[i];
      row.push_back(std::clamp(model::to_digits(unknown.at(point[i]), written_digits), unknown.low, unknown.high));
      const double quantum = quanta_.empty() ? 0 : quanta_[i];
      if (quantum == 0) continue;
      const double least = std::ceil(unknown.low / quantum);
      const double most = std::floor(unknown.high / quantum);
      if (least <= most) row.back() = quantum * std::clamp(std::round(row.back() / quantum), least, most);
    }
    return row;
  }

  /// The differential equations stand in for a jump process that has too many jumps for a search.
  [[nodiscard]] const RobustnessObjective& objective_at(const Eigen::VectorXd& point) const {
    return noisy_ && noisy_->can_sample(point) ? *noisy_ : *smooth_;
  }

  /// Leaves the work undone, or half done, once the search must stop.
  void within_budget(const std::function<void()>& work) const {
    try {
      if (!options_.must_stop()) work();
    } catch (const Cancelled&) {
      if (options_.cancel.stop_requested()) throw;
    }
  }

  void report() {
    effort_.was_stopped = options_.must_stop();
    effort_.accepted = accepted_.size();
    if (options_.progress) options_.progress(effort_);
  }

  /// Best first.
  std::vector<Attempt> run_wave(std::size_t wave) {
    std::vector<Attempt> attempts(wave_size);
    const Allowance allowance{std::max<std::uint64_t>(evaluations_left() / wave_size, 1), options_.must_stop};
    const auto seed_of = [&](std::size_t i) {
      return (document_.setup.population.seed * most_waves + wave) * wave_size + i;
    };
    // The unperturbed model says little of the noise around it.
    const auto merit = [&](const Attempt& attempt) { return std::pair(noisy_ ? -attempt.share : 0, attempt.loss); };
    std::mutex reporting;
    tbb::parallel_for(
        std::size_t{0}, wave_size,
        [&](std::size_t i) {
          attempts[i] = search(*smooth_, options_.unknowns.size(), seed_of(i),
                               first_generations + more_generations * wave, allowance);
          within_budget([&] {
            attempts[i].share = objective_at(attempts[i].point).least_share(attempts[i].point, judging_samples);
          });
          const std::lock_guard lock(reporting);
          effort_.evaluations += attempts[i].evaluations;
          ++effort_.starts;
          report();
        },
        tbb::simple_partitioner());
    std::ranges::stable_sort(attempts, {}, merit);
    const Allowance rest{evaluations_left() / finalists, options_.must_stop};
    tbb::parallel_for(std::size_t{0}, finalists, [&](std::size_t i) {
      attempts[i].evaluations = 0;
      within_budget([&] {
        const RobustnessObjective& objective = objective_at(attempts[i].point);
        const double step = std::ldexp(first_noisy_step, static_cast<int>(wave));
        attempts[i] = &objective == smooth_.get()
                          ? fine_tune(objective, attempts[i], probability(), rest)
                          : fine_tune_noisy(objective, attempts[i], probability(), step, seed_of(i), rest);
      });
    });
    for (std::size_t i = 0; i < finalists; ++i) effort_.evaluations += attempts[i].evaluations;
    std::ranges::stable_sort(attempts, {}, merit);
    return attempts;
  }

  void judge(const std::vector<Attempt>& attempts) {
    bool has_new_best = false;
    for (const Attempt& attempt : attempts) {
      if (best_.point.size() == 0 || std::pair(attempt.share, -attempt.loss) > std::pair(best_.share, -best_.loss)) {
        best_ = attempt;
        has_new_best = true;
      }
      if (attempt.share >= wanted_share(probability())) consider(attempt.point);
    }
    // The least of many shares runs low, so a new best gets a check even if it falls somewhat short.
    const bool is_near = best_.share >= 2 * probability() - 1 && best_.share < wanted_share(probability());
    if (!verdict_ && has_new_best && is_near) consider(best_.point);
  }

  /// Tells whether it is accepted.
  bool consider(const Eigen::VectorXd& point) {
    Check result;
    try {
      result = certify(point);
    } catch (const AnalysisError&) {
      return false;  // These values cannot be analysed, which says nothing of others.
    }
    if (!result.all_hold()) return false;
    accepted_.push_back(point);
    if (!verdict_) verdict_ = std::move(result);
    return true;
  }

  [[nodiscard]] std::vector<Finding> findings(const Eigen::VectorXd& winner) const {
    std::vector<Finding> result;
    for (const auto& [unknown, value] : std::views::zip(options_.unknowns, row_at(winner)))
      result.push_back({unknown, value});
    for (const Eigen::VectorXd& point : accepted_) {
      for (const auto& [finding, value] : std::views::zip(result, row_at(point))) {
        const sim::Range so_far = finding.range.value_or(sim::Range{value, value});
        finding.range = {std::min(so_far.low, value), std::max(so_far.high, value)};
      }
    }
    return result;
  }

  /// On samples of its own, since trying many candidates on the same ones would fit the candidates to those.
  [[nodiscard]] Check certify(const Eigen::VectorXd& point) {
    sim::Arms arms = arms_;
    const std::vector<double> row = row_at(point);
    for (sim::Arm& arm : arms) arm.engine = arm.engine->with_row(row);
    CheckOptions options = options_.check;
    options.first_sample = first_unseen_;
    Check result = check(arms, document_, options);
    first_unseen_ += result.counts.samples;
    return result;
  }

  /// Moves each unknown alone as far as the properties allow, so that one they leave open shows as open.
  void probe_around(const Eigen::VectorXd& winner) {
    constexpr int tries = 8;
    constexpr int certifications = 3;
    // Under a half, since most of a wide range fails.
    constexpr double advance = 0.3;
    std::vector<Eigen::VectorXd> furthest(2 * options_.unknowns.size(), winner);
    if (evaluations_left() < tries * furthest.size()) return;
    const RobustnessObjective& objective = objective_at(winner);
    // A neighbour need not do better than the winner.
    const double enough = std::min(objective.least_share(winner, judging_samples), wanted_share(probability()));
    tbb::parallel_for(std::size_t{0}, furthest.size(), [&](std::size_t probe) {
      const auto unknown = static_cast<Eigen::Index>(probe / 2);
      double refused = probe % 2 == 0 ? 0 : 1;
      Eigen::VectorXd point = winner;
      for (int n = 0; n < tries && !options_.must_stop() && furthest[probe][unknown] != refused; ++n) {
        point[unknown] = n == 0 ? refused : std::lerp(furthest[probe][unknown], refused, advance);
        if (objective.least_share(point, judging_samples) >= enough) {
          furthest[probe] = point;
        } else {
          refused = point[unknown];
        }
      }
    });
    // That was a guess, on few samples. A range ends only where the real check passes.
    for (Eigen::VectorXd& point : furthest) {
      for (int n = 0; n < certifications && point != winner && !options_.must_stop(); ++n) {
        if (consider(point)) break;
        point = (point + winner) / 2;
      }
    }
  }

  properties::Document document_;
  const CalibrationOptions& options_;
  Eigen::Index dimensions_;
  std::vector<double> quanta_;  ///< By unknown, if molecules are counted; see `value_of_one_molecule`.
  sim::Arms arms_;
  sim::Arms smooth_arms_;
  sim::Arms noisy_arms_;
  std::unique_ptr<RobustnessObjective> smooth_;  ///< On the differential equations.
  std::unique_ptr<RobustnessObjective> noisy_;   ///< On the jump process, if there is one.
  std::uint64_t first_unseen_ = 0;
  Attempt best_;
  std::optional<Check> verdict_;  ///< Of the first that was accepted.
  std::vector<Eigen::VectorXd> accepted_;
  CalibrationProgress effort_;
};

}  // namespace

void require_free(const model::Model& model, std::span<const std::string> unknowns, const properties::Setup& setup) {
  std::set<std::size_t> given;
  const auto add = [&](const sim::Values& values) {
    for (const auto& entry : values) given.insert(observable(model, entry.first).quantity);
  };
  for (const sim::Values& values : {setup.population.set, setup.population.clamp, setup.population.before}) add(values);
  for (const sim::Condition& condition : setup.conditions) {
    add(condition.set);
    add(condition.clamp);
  }
  for (const auto& [id, spread] : setup.population.spreads) {
    if (sim::bounds_of(spread) != nullptr) given.insert(observable(model, id).quantity);
  }
  for (const std::string& id : unknowns) {
    if (given.contains(observable(model, id).quantity))
      throw InputError(fmt::format("{} cannot be an unknown, because the setup or a condition gives it a value", id));
    if (std::ranges::count(unknowns, id) > 1) throw InputError(fmt::format("{} is given twice", id));
  }
}

std::optional<double> molecules_in(const model::Model& model, std::span<const std::string> unknowns,
                                   std::span<const double> row, const properties::Setup& setup) {
  if (setup.population.molecules) return setup.population.molecules;
  sim::Values values;
  for (const auto& [id, value] : std::views::zip(unknowns, row)) {
    const model::Quantity& quantity = model.quantities[observable(model, id).quantity];
    if (!quantity.initial) values[id] = quantity.kind == model::Kind::species ? 0 : value;
  }
  return sim::set_up(with_values(model, values), setup.population, setup.conditions).front().engine->traits().molecules;
}

sim::Values Calibration::values() const {
  sim::Values values = fixed;
  for (const Finding& finding : findings) values[finding.unknown.id] = finding.value;
  return values;
}

Calibration calibrate(const model::Model& model, const properties::Document& document,
                      const CalibrationOptions& options) {
  return Calibrator(with_values(model, options.fixed), document, options).run();
}

}  // namespace propsynth::analysis
