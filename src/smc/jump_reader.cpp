#include "jump_reader.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <ranges>

#include "propsynth/error.hpp"
#include "reading.hpp"

namespace propsynth::smc {
namespace {

/// About 100 MB for each thread.
constexpr std::size_t most_kept_arcs = 2'000'000;

void extend(sim::Tracking& tracking, const logic::Formula& formula) {
  if (has_term(formula, logic::Term::Kind::rate))
    throw InputError(
        "a jump process has no rate between its jumps; observe it at points to get the slopes between those",
        {{Setting::points, "N"}});
  tracking.until = std::max(tracking.until, extent(formula));
  for (const std::string& column : columns(formula)) {
    if (!std::ranges::contains(tracking.columns, column)) tracking.columns.push_back(column);
  }
}

}  // namespace

JumpReader::JumpReader(const sim::Engine& engine, const Query& query, std::vector<std::size_t> claims,
                       std::vector<std::size_t> measurements)
    : engine_(engine),
      query_(query),
      claims_(std::move(claims)),
      measurements_(std::move(measurements)),
      tracking_{.accuracy = query.accuracy},
      needs_curves_(!measurements_.empty()) {
  for (const std::size_t i : claims_) {
    const Claim& claim = query.claims[i];
    extend(tracking_, claim.formula);
    needs_curves_ |= claim.detail != Detail::verdict || !logic::StreamMonitor::can_decide(claim.formula);
  }
  for (const std::size_t i : measurements_) extend(tracking_, query.measurements[i].as_claim().formula);
}

JumpReader::Worker& JumpReader::worker() {
  Worker& own = workers_.local();
  if (own.tracker) return own;
  own.tracker = engine_.tracker(tracking_);
  for (const std::size_t i : claims_) {
    const logic::Formula& formula = query_.claims[i].formula;
    if (logic::StreamMonitor::can_decide(formula)) own.monitors.try_emplace(i, formula, tracking_.columns);
  }
  own.curves.resize(tracking_.columns.size());
  return own;
}

JumpReader::Indices JumpReader::open_claims(const Receiver& receiver) const {
  return receiver.is_open ? Indices(std::from_range, std::views::filter(claims_, receiver.is_open)) : claims_;
}

logic::Signal JumpReader::signal_of(const Worker& worker) const {
  return {.curve = [&](const std::string& column) -> const model::Spline& {
    return worker.curves[std::ranges::find(tracking_.columns, column) - tracking_.columns.begin()];
  }};
}

sim::Tracker::End JumpReader::decide(const sim::Samples& sample, const Indices& open,
                                     std::span<std::uint8_t> satisfied) {
  Worker& own = worker();
  std::vector<std::pair<std::size_t, logic::StreamMonitor*>> waiting;
  for (const std::size_t claim : open) {
    if (own.monitors.contains(claim)) waiting.emplace_back(claim, &own.monitors.at(claim)).second->restart();
  }
  const auto see = [&](const sim::Observation& next) {
    std::erase_if(waiting, [&](const auto& entry) {
      const std::optional<bool> verdict = entry.second->see(next.time, next.values);
      if (verdict) satisfied[entry.first] = *verdict ? 1 : 0;
      return verdict.has_value();
    });
    return !waiting.empty();
  };
  sim::Tracker::End end = own.tracker->follow(sample, std::ref(see));
  if (end.failure.empty()) see({HUGE_VAL});
  return end;
}

/// Also tells whether the worker now has the sample's curves in full.
std::pair<sim::Tracker::End, bool> JumpReader::record(const sim::Samples& sample) {
  Worker& own = worker();
  std::ranges::for_each(own.curves, &model::Spline::clear);
  std::size_t arcs = 0;
  const sim::Tracker::End end = own.tracker->follow(sample, [&](const sim::Observation& next) {
    arcs = 0;
    for (std::size_t i = 0; i < own.curves.size(); ++i) {
      own.curves[i].hold(next.time, next.time, next.values[i]);
      arcs += own.curves[i].size();
    }
    return arcs <= most_kept_arcs;
  });
  for (model::Spline& curve : own.curves) {
    if (curve.size() > 0 && curve.end() < tracking_.until)
      curve.hold(curve.end(), tracking_.until, curve.at(curve.end()));
  }
  return {end, end.failure.empty() && arcs <= most_kept_arcs};
}

sim::Tracker::End JumpReader::read_one(const sim::Samples& sample, const Indices& open, const OtherValues& others,
                                       Evaluations& out, std::size_t nth) {
  auto [end, is_kept] = needs_curves_ ? record(sample) : std::pair<sim::Tracker::End, bool>();
  if (!is_kept) {
    const auto needs_whole = [&](std::size_t i) {
      return !worker().monitors.contains(i) && !query_.claims[i].is_fitted;
    };
    if (end.failure.empty() && query_.accuracy != sim::Accuracy::search &&
        (std::ranges::any_of(open, needs_whole) || !measurements_.empty()))
      throw AnalysisError("a sample has too many jumps for its whole curve to be measured; observe it at points",
                          {{Setting::points, "N"}});
    const sim::Tracker::End decided = decide(sample, open, out.satisfied[nth]);
    if (end.failure.empty()) end = decided;
    for (const std::size_t i : open)
      out.robustness[nth][i] =
          unread_claim(query_.claims[i], out.satisfied[nth][i] != 0, !end.failure.empty()).robustness;
    return end;
  }
  logic::Signal signal = signal_of(worker());
  for (const std::size_t i : open) {
    const Claim& claim = query_.claims[i];
    const Reading reading = others.failure(i, nth).empty() ? read_claim(claim, others.link(i, nth, signal))
                                                           : unread_claim(claim, false, true);
    out.satisfied[nth][i] = reading.satisfied ? 1 : 0;
    out.robustness[nth][i] = reading.robustness;
  }
  for (const std::size_t i : measurements_)
    out.measurements[nth][i] = value(query_.measurements[i].term, others.link(query_.claims.size() + i, nth, signal));
  return end;
}

void JumpReader::read(const sim::Samples& samples, const OtherValues& others, const Receiver& receiver,
                      Evaluations& out) {
  const Indices open = open_claims(receiver);
  std::vector<sim::Tracker::End> ends(samples.count);
  tbb::parallel_for(std::size_t{0}, ends.size(), [&](std::size_t i) {
    ends[i] = read_one(samples.part(samples.first + i, 1), open, others, out, i);
  });
  for (std::size_t i = 0; i < ends.size(); ++i) {
    std::string& failure = out.failures[i];
    if (!ends[i].failure.empty()) failure = ends[i].failure;
    out.counts.merge({1, failure.empty() ? 0U : 1U, ends[i].redrawn ? 1U : 0U, samples.first + i, failure});
  }
}

void JumpReader::show(const sim::Samples& samples, std::uint64_t start, const Evaluations& found,
                      const OtherValues& others, const Receiver& receiver, std::vector<bool>& was_shown_failing) {
  std::vector<Indices> shown(samples.count);
  for (const std::size_t claim : open_claims(receiver)) {
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const bool is_first_failure = found.satisfied[i][claim] == 0 && !was_shown_failing[claim];
      if (is_first_failure) was_shown_failing[claim] = true;
      if (is_first_failure || samples.first + i < start + first_witnessed) shown[i].push_back(claim);
    }
  }
  tbb::parallel_for(std::size_t{0}, shown.size(), [&](std::size_t i) {
    if (shown[i].empty()) return;
    const bool is_kept = record(samples.part(samples.first + i, 1)).second;
    logic::Signal signal = signal_of(worker());
    for (const std::size_t claim : shown[i]) {
      const bool satisfied = found.satisfied[i][claim] != 0;
      receiver.witness(claim, samples.first + i, satisfied, is_kept ? &others.link(claim, i, signal) : nullptr,
                       satisfied                   ? std::string_view()
                       : found.failures[i].empty() ? others.failure(claim, i)
                                                   : found.failures[i]);
    }
  });
}

}  // namespace propsynth::smc
