#include "propsynth/smc/evaluate.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cmath>
#include <deque>

#include "jump_reader.hpp"
#include "other_arms.hpp"
#include "propsynth/error.hpp"
#include "reading.hpp"

namespace propsynth::smc {
namespace {

Evaluations unevaluated(const Query& query, std::size_t count) {
  return {.failures = std::vector<std::string>(count),
          .satisfied = {count, query.claims.size(), 0},
          .robustness = {count, query.claims.size(), NAN},
          .measurements = {count, query.measurements.size(), NAN},
          .draws = {count, query.drawn.size(), NAN}};
}

Evaluations all_failed(const Query& query, const sim::Samples& samples, const std::string& why) {
  Evaluations result = unevaluated(query, samples.count);
  result.counts = {samples.count, samples.count, 0, samples.first, why};
  for (std::size_t sample = 0; sample < samples.count; ++sample) {
    result.failures[sample] = why;
    for (std::size_t i = 0; i < query.claims.size(); ++i)
      result.robustness[sample][i] = unread_claim(query.claims[i], false, true).robustness;
  }
  return result;
}

}  // namespace

void SampleCounts::add(const model::Trajectories& batch) {
  samples += batch.samples;
  redrawn += batch.redrawn;
  for (std::size_t sample = 0; sample < batch.samples; ++sample) {
    if (!batch.failed(sample) || ++failed > 1) continue;
    first_failed = batch.first + sample;
    first_failure = batch.failures[sample];
  }
}

void SampleCounts::merge(const SampleCounts& later) {
  if (failed == 0) {
    first_failed = later.first_failed;
    first_failure = later.first_failure;
  }
  samples += later.samples;
  failed += later.failed;
  redrawn += later.redrawn;
}

void Evaluations::append(const Evaluations& later) {
  counts.merge(later.counts);
  failures.append_range(later.failures);
  satisfied.append(later.satisfied);
  robustness.append(later.robustness);
  measurements.append(later.measurements);
  draws.append(later.draws);
}

Evaluator::Evaluator(const sim::Engine& engine, Query query)
    : engine_(engine), query_(std::move(query)), others_(OtherArms::of(query_)) {
  // A jump process's whole curves can be too long to keep, so they are read as the jumps come.
  const auto is_tracked = [&](const model::Horizon& horizon) {
    return engine.traits().kind == sim::EngineTraits::Kind::ssa && !horizon.points;
  };
  const auto add_view = [&](const Claim& claim) {
    return engine.traits().recorded ? views_.add(Claim{claim.formula, {claim.horizon.time}}) : views_.add(claim);
  };
  std::vector<std::size_t> claims;
  for (std::size_t i = 0; i < query_.claims.size(); ++i) {
    if (is_tracked(query_.claims[i].horizon)) {
      claims.push_back(i);
    } else {
      claim_views_.emplace_back(i, add_view(query_.claims[i]));
    }
  }
  std::vector<std::size_t> measurements;
  for (std::size_t i = 0; i < query_.measurements.size(); ++i) {
    if (Claim claim = query_.measurements[i].as_claim(); is_tracked(claim.horizon)) {
      measurements.push_back(i);
    } else {
      measurement_views_.push_back({i, add_view(claim), std::move(claim.formula)});
    }
  }
  if (!claims.empty() || !measurements.empty())
    jumps_ = std::make_unique<JumpReader>(engine, query_, std::move(claims), std::move(measurements));
}

Evaluator::~Evaluator() = default;

const sim::Sampler& Evaluator::sampler() const {
  const std::lock_guard lock(sampler_mutex_);
  if (!sampler_) sampler_ = engine_.sampler(views_.all(), query_.accuracy);
  return *sampler_;
}

Evaluations Evaluator::blank(const sim::Samples& samples) const {
  Evaluations result = unevaluated(query_, samples.count);
  if (!query_.drawn.empty()) result.draws = {query_.drawn.size(), engine_.draws(samples, query_.drawn)};
  return result;
}

/// The batch's first sample goes to `offset`.
void Evaluator::read(const sim::Batch& batch, const OtherValues& others, const Receiver& receiver, Evaluations& out,
                     std::size_t offset) const {
  const model::Trajectories& run = batch.front();
  std::deque<Sample> in_view;
  for (std::size_t number = 0; number < run.samples; ++number, ++offset) {
    in_view.clear();
    for (std::size_t view = 0; view < batch.size(); ++view) in_view.emplace_back(views_, view, batch, number);
    out.failures[offset] = run.failures[number];
    for (const auto& [i, view] : claim_views_) {
      if (receiver.is_open && !receiver.is_open(i)) continue;
      const Claim& claim = query_.claims[i];
      Sample& sample = in_view[view];
      const logic::Signal& signal = others.link(i, offset, sample.signal());
      std::string_view failure = sample.failure(claim.formula);
      if (failure.empty()) failure = others.failure(i, offset);
      const Reading reading = failure.empty() ? read_claim(claim, signal) : unread_claim(claim, false, true);
      out.satisfied[offset][i] = reading.satisfied ? 1 : 0;
      out.robustness[offset][i] = reading.robustness;
      if (receiver.witness) receiver.witness(i, run.first + number, reading.satisfied, &signal, failure);
    }
    for (const auto& [i, view, formula] : measurement_views_) {
      if (!in_view[view].failure(formula).empty()) continue;
      out.measurements[offset][i] =
          value(query_.measurements[i].term, others.link(query_.claims.size() + i, offset, in_view[view].signal()));
    }
  }
}

void Evaluator::evaluate(const sim::Samples& samples, const Receiver& receiver) const {
  if (samples.per_row > 0 && !packs_rows(query_.accuracy)) return evaluate_by_row(samples, receiver);
  if (jumps_ || others_) return evaluate_in_rounds(samples, receiver);
  sampler().run(samples, [&](const sim::Batch& batch) -> sim::InOrder {
    Evaluations next = blank(samples.part(batch.front().first, batch.front().samples));
    next.counts.add(batch.front());
    read(batch, {}, receiver, next, 0);
    return [&receiver, next = std::move(next)] { return receiver.receive(next); };
  });
}

Evaluations Evaluator::evaluate(const sim::Samples& samples) const {
  Evaluations all;
  evaluate(samples, {[&](const Evaluations& next) {
             all.append(next);
             return true;
           }});
  return all;
}

void Evaluator::evaluate_in_rounds(const sim::Samples& samples, const Receiver& receiver) const {
  // Enough to keep the threads busy, and no more than a test needs for a verdict.
  constexpr std::uint64_t round_size = 64;
  std::vector<bool> was_shown_failing(query_.claims.size());
  for (std::uint64_t done = 0; done < samples.count; done += round_size) {
    const sim::Samples round = samples.part(samples.first + done, std::min(round_size, samples.count - done));
    Evaluations next = blank(round);
    const OtherValues others = others_ ? others_->evaluate(round) : OtherValues();
    if (!views_.all().empty()) {
      sampler().run(round, [&](const sim::Batch& batch) -> sim::InOrder {
        read(batch, others, receiver, next, batch.front().first - round.first);
        return [&] {
          if (!jumps_) next.counts.add(batch.front());
          return true;
        };
      });
    }
    if (jumps_) jumps_->read(round, others, receiver, next);
    if (jumps_ && receiver.witness) jumps_->show(round, samples.first, next, others, receiver, was_shown_failing);
    if (!receiver.receive(next)) return;
  }
}

void Evaluator::evaluate_by_row(const sim::Samples& samples, const Receiver& receiver) const {
  struct Row {
    std::shared_ptr<const sim::Engine> engine;
    sim::Samples samples;
    std::uint64_t first_run = 0;  ///< That of its sample 0.
    std::string refusal;          ///< Why it has no engine.
    sim::Arms others;
  };
  const std::size_t width = engine_.traits().unknowns;
  const std::uint64_t end = samples.first + samples.count;
  std::uint64_t next = samples.first;
  std::atomic<bool> stopped = false;

  // Engines are made one at a time, since that may add to the model's expression graph.
  const auto issue = [&](tbb::flow_control& flow) {
    if (stopped || next >= end) {
      flow.stop();
      return Row{};
    }
    const std::uint64_t row = next / samples.per_row;
    const std::uint64_t first = next % samples.per_row;
    const std::uint64_t count = std::min(samples.per_row - first, end - next);
    next += count;
    Row issued{.samples = {samples.purpose, first, count}, .first_run = row * samples.per_row};
    try {
      const std::span values = samples.rows.subspan(row * width, width);
      if (others_) issued.others = query_.arms;
      for (sim::Arm& arm : issued.others) arm.engine = arm.engine->with_row(values);
      issued.engine = engine_.with_row(values);
    } catch (const Error& error) {
      issued.refusal = error.what();
    }
    return issued;
  };
  // A row that cannot be analysed, as one without a steady state, costs only itself.
  const auto run = [&](const Row& row) {
    Evaluations found;
    Query query = query_;
    query.arms = row.others;
    try {
      found = row.engine ? Evaluator(*row.engine, std::move(query)).evaluate(row.samples)
                         : all_failed(query_, row.samples, row.refusal);
    } catch (const AnalysisError& error) {
      found = all_failed(query_, row.samples, error.what());
    }
    found.counts.first_failed += row.first_run;
    return found;
  };
  const auto deliver = [&](const Evaluations& found) {
    if (!stopped && !receiver.receive(found)) stopped = true;
  };
  // As in a sampler, an exception elsewhere must not cut the run short.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  using enum tbb::filter_mode;
  tbb::parallel_pipeline(2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()),
                         tbb::make_filter<void, Row>(serial_in_order, issue) &
                             tbb::make_filter<Row, Evaluations>(parallel, run) &
                             tbb::make_filter<Evaluations, void>(serial_in_order, deliver),
                         context);
}

}  // namespace propsynth::smc
