#include "spline_watcher.hpp"

#include <algorithm>

namespace propsynth::sim {
namespace {

using expr::Op;
using model::Argument;

constexpr std::size_t control_count = 5;

bool is_linear(const Column& column, expr::PartFinder& moves) {
  const auto keeps_degree = [&](const Expr& part) {
    switch (moves(part) ? part.op() : Op::variable) {
      case Op::variable:
      case Op::negate:
      case Op::add:
      case Op::subtract: return true;
      case Op::multiply: return !moves(part.operand(0)) || !moves(part.operand(1));
      case Op::divide: return !moves(part.operand(1));
      case Op::select: return !moves(part.operand(0));
      default: return false;
    }
  };
  return !moves(column.size) && std::ranges::all_of(expr::parts_of({&column.value, 1}), keeps_degree);
}

/// A reader for each Bernstein control of the step's dense output, cut off at `slot::query`.
std::vector<expr::Rewriter> control_readers(Recording& recording, const System& system) {
  const Expr from = recording.at(slot::time);
  const Expr to = recording.at(slot::query);
  const Expr share = (to - from) / recording.at(slot::step);
  // The very values that events are triggered on.
  const std::vector<Expr> ends = recording.state_at(to);
  std::array<std::vector<Expr>, control_count> controls;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const State& state = system.states[i];
    const auto bend = [&](std::size_t n) { return recording.at(state.bend(n)); };
    const Expr start = recording.at(state.value);
    const Expr first = (recording.at(state.end()) - start + bend(0)) * (share * 0.25);
    const Expr second = (bend(1) - bend(0)) * (share * share * (1.0 / 6));
    const Expr third = (bend(2) - bend(1)) * (share * share * share * 0.25);
    const std::array values{start, start + first, start + (2 * first + second), start + (3 * (first + second) + third),
                            ends[i]};
    // Inside a step, the error is relative to the larger of its ends.
    const Expr room = recording.at(slot::rtol) * max(start, ends[i]);
    for (std::size_t k = 0; k < control_count; ++k)
      controls[k].push_back(without_undershoot(recording, state, values[k], k % 4 == 0 ? 0 : room));
  }
  std::vector<expr::Rewriter> readers;
  for (std::size_t k = 0; k < control_count; ++k)
    readers.push_back(recording.reader(k == 4 ? to : from + static_cast<double>(k) / 4 * (to - from), controls[k]));
  return readers;
}

/// The part of an operation that decides how sharp it is.
std::optional<std::pair<Argument, Expr>> argument_of(const Expr& part, expr::Rewriter& read, expr::PartFinder& moves) {
  const auto operand = [&](std::size_t i) { return read(part.operand(i)); };
  switch (part.op()) {
    case Op::less:
    case Op::less_equal:
    case Op::equal: return {{Argument::compared, operand(0) - operand(1)}};
    case Op::min:
    case Op::max: return {{Argument::kink, operand(0) - operand(1)}};
    case Op::abs: return {{Argument::kink, operand(0)}};
    case Op::floor: return {{Argument::rounded, operand(0)}};
    case Op::sin:
    case Op::cos:
    case Op::tan: return {{Argument::angle, operand(0)}};
    case Op::exp:
    case Op::cosh:
    case Op::tanh:
    case Op::atan: return {{Argument::exponent, operand(0)}};
    case Op::divide:
      return moves(part.operand(1)) ? std::optional(std::pair(Argument::divisor, operand(1))) : std::nullopt;
    case Op::pow:
      if (moves(part.operand(1))) return {{Argument::exponent, operand(1) * apply(Op::log, operand(0))}};
      return {{Argument::divisor, select(less(operand(1), 0), operand(0), 1)}};
    default: return std::nullopt;
  }
}

SplineKernels::Nonlinear compile_nonlinear(const CompiledModel& compiled, const Column& column, std::size_t number,
                                           expr::PartFinder& moves) {
  Recording recording(compiled.system, compiled.backend);
  expr::Rewriter read = shown_at(recording, compiled.system, slot::query);
  const Slot first = compiled.system.invariant.size();
  recording.store(first, column.read_by(read));
  std::vector<Argument> arguments;
  for (const Expr& part : expr::parts_of(std::array{column.value, column.size})) {
    const auto argument = moves(part) ? argument_of(part, read, moves) : std::nullopt;
    if (!argument || argument->second.is_number()) continue;
    arguments.push_back(argument->first);
    recording.store(first + arguments.size(), argument->second);
  }
  return {number, std::move(arguments), recording.fast_kernel()};
}

}  // namespace

SplineKernels::SplineKernels(const CompiledModel& compiled, std::span<const std::string> names) {
  const System& system = compiled.system;
  expr::PartFinder moves = expr::dependence_on(
      [numbers = system.state_numbers()](Slot slot) { return slot == slot::time || numbers[slot].has_value(); });
  Recording recording(system, compiled.backend);
  std::vector<expr::Rewriter> readers = control_readers(recording, system);
  Slot next = system.invariant.size();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Column column(compiled, names[i]);
    if (!is_linear(column, moves)) {
      nonlinear.push_back(compile_nonlinear(compiled, column, i, moves));
      continue;
    }
    linear.push_back(i);
    for (expr::Rewriter& read : readers) recording.store(next++, column.read_by(read));
  }
  controls = recording.exact_kernel();
}

SplineWatcher::SplineWatcher(const Columns& columns, const SplineKernels& kernels, double horizon, expr::Memory& memory)
    : ColumnWatcher(columns, memory), kernels_(kernels), horizon_(horizon), controls_(kernels.controls, memory) {
  std::size_t written = control_count * kernels.linear.size();
  for (const SplineKernels::Nonlinear& column : kernels.nonlinear) {
    nonlinear_.emplace_back(column.kernel, memory);
    written = std::max(written, column.arguments.size() + 1);
  }
  memory.slots.resize(std::max(memory.slots.size(), columns.first + written));
}

void SplineWatcher::write_to(model::Trajectories& out, std::size_t sample) {
  out.splines.resize(out.samples * out.columns);
  out_ = out.splines.data() + sample * out.columns;
}

std::span<model::Spline> SplineWatcher::splines_of(std::size_t lane) {
  const std::span splines(out_ + lane * columns_.count, columns_.count);
  if (!has(started_, lane)) std::ranges::for_each(splines, &model::Spline::clear);
  started_ |= 1U << lane;
  return splines;
}

void SplineWatcher::prepare() {
  ColumnWatcher::prepare();
  for (expr::Frame& frame : nonlinear_) frame.prepare();
  started_ = 0;
}

void SplineWatcher::instant(std::size_t lane) {
  const double time = memory_[slot::time][lane];
  if (time > horizon_) return;
  now_();
  const std::span<model::Spline> splines = splines_of(lane);
  for (std::size_t column = 0; column < splines.size(); ++column)
    splines[column].hold(time, time, values()[column][lane] + 0.0);
}

void SplineWatcher::add_linear(std::size_t lane, double from, double to) {
  const std::span<model::Spline> splines = splines_of(lane);
  const expr::Pack* control = &memory_[columns_.first];
  for (const std::size_t column : kernels_.linear) {
    model::Quartic shape;
    double sum = 0;
    for (double& value : shape.controls) sum += value = (*control++)[lane] + 0.0;
    splines[column].add({from, to, std::isfinite(sum) ? shape : model::Quartic::constant(sum)});
  }
}

void SplineWatcher::add_nonlinear(std::size_t lane, double from, double to) {
  for (std::size_t i = 0; i < nonlinear_.size(); ++i) {
    const auto sample = [&](double time, std::span<double> found) {
      memory_[slot::query][lane] = time;
      nonlinear_[i]();
      for (std::size_t k = 0; k < found.size(); ++k) found[k] = memory_[columns_.first + k][lane] + 0.0;
    };
    const SplineKernels::Nonlinear& column = kernels_.nonlinear[i];
    approximate(splines_of(lane)[column.column], from, to, column.arguments, std::cref(sample));
  }
}

void SplineWatcher::interval(Lanes stepped, const expr::Pack& until) {
  const expr::Pack from = memory_[slot::time];
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (from[lane] > horizon_ || from[lane] >= until[lane]) stepped &= ~(1U << lane);
  }
  if (stepped == 0) return;
  memory_[slot::query] = until;
  controls_();
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (has(stepped, lane)) add_linear(lane, from[lane], until[lane]);
  }
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (has(stepped, lane)) add_nonlinear(lane, from[lane], std::min(until[lane], model::next_instant(horizon_)));
  }
}

}  // namespace propsynth::sim
