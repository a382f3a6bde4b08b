#include "spline_watcher.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "propsynth/error.hpp"

namespace propsynth::expr {

/// For `model::room_of`.
inline Expr floor(const Expr& a) { return apply(Op::floor, a); }

}  // namespace propsynth::expr

namespace propsynth::sim {
namespace {

using expr::Op;
using model::Argument;

constexpr std::size_t control_count = 5;
constexpr std::size_t most_arcs = 10'000'000;  // Of one sample, which is half a gigabyte.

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
std::vector<expr::Rewriter> control_readers(KernelBuilder& builder, const System& system) {
  const Expr from = builder.at(slot::time);
  const Expr to = builder.at(slot::query);
  const Expr share = (to - from) / builder.at(slot::step);
  // The very values that events are triggered on.
  const std::vector<Expr> ends = builder.state_at(to);
  std::array<std::vector<Expr>, control_count> controls;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const State& state = system.states[i];
    const auto dense = [&](std::size_t n) { return builder.at(state.dense(n)); };
    const Expr start = builder.at(state.value);
    const Expr first = (builder.at(state.end()) - start + dense(0)) * (share * 0.25);
    const Expr second = (dense(1) - dense(0)) * (share * share * (1.0 / 6));
    const Expr third = (dense(2) - dense(1)) * (share * share * share * 0.25);
    const std::array values{start, start + first, start + (2 * first + second), start + (3 * (first + second) + third),
                            ends[i]};
    // Inside a step, the error is relative to the larger of its ends.
    const Expr room = builder.at(slot::rtol) * max(start, ends[i]);
    for (std::size_t k = 0; k < control_count; ++k)
      controls[k].push_back(without_undershoot(builder, state, values[k], k % 4 == 0 ? 0 : room));
  }
  std::vector<expr::Rewriter> readers;
  for (std::size_t k = 0; k < control_count; ++k)
    readers.push_back(builder.reader(k == 4 ? to : from + static_cast<double>(k) / 4 * (to - from), controls[k]));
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
    case Op::cos: return {{Argument::angle, operand(0)}};
    case Op::sqrt:
    case Op::log:
    case Op::log10: return {{Argument::singular, operand(0)}};
    case Op::tan: return {{Argument::singular, apply(Op::cos, operand(0))}};
    case Op::exp:
    case Op::cosh:
    case Op::tanh:
    case Op::atan: return {{Argument::exponent, operand(0)}};
    case Op::divide:
      return moves(part.operand(1)) ? std::optional(std::pair(Argument::singular, operand(1))) : std::nullopt;
    case Op::pow:
      if (moves(part.operand(1))) return {{Argument::exponent, operand(1) * apply(Op::log, operand(0))}};
      return {{Argument::singular, select(less(operand(1), 1), operand(0), 1)}};
    default: return std::nullopt;
  }
}

expr::PartFinder movement_in(const System& system) {
  return expr::dependence_on(
      [numbers = system.state_numbers()](Slot slot) { return slot == slot::time || numbers[slot].has_value(); });
}

std::vector<std::pair<Argument, Expr>> arguments_of(const Column& column, expr::Rewriter& read,
                                                    expr::PartFinder& moves) {
  std::vector<std::pair<Argument, Expr>> arguments;
  for (const Expr& part : expr::parts_of(std::array{column.value, column.size})) {
    const auto argument = moves(part) ? argument_of(part, read, moves) : std::nullopt;
    if (argument && part.op() == Op::tan) arguments.emplace_back(Argument::angle, read(part.operand(0)));
    if (argument) arguments.push_back(*argument);
  }
  return arguments;
}

expr::Kernel sampling_kernel(const CompiledModel& compiled, const Column& column) {
  KernelBuilder builder(compiled.system, compiled.backend);
  expr::Rewriter read = shown_at(builder, compiled.system, slot::query);
  expr::PartFinder moves = movement_in(compiled.system);
  Slot next = compiled.system.invariant.size();
  builder.store(next++, column.read_by(read));
  for (const auto& [kind, value] : arguments_of(column, read, moves)) builder.store(next++, value);
  return builder.fast_kernel();
}

/// A reader for each node of an arc from `slot::time` to `slot::query`.
std::vector<expr::Rewriter> node_readers(KernelBuilder& builder, const System& system) {
  std::vector<expr::Rewriter> readers;
  const Expr from = builder.at(slot::time);
  for (const double fraction : model::node_fractions) {
    const Expr time = fraction == 1 ? builder.at(slot::query) : from + fraction * (builder.at(slot::query) - from);
    std::vector<Expr> state = fraction == 0 ? builder.current_state() : builder.state_at(time);
    for (std::size_t i = 0; i < state.size(); ++i) state[i] = without_undershoot(builder, system.states[i], state[i]);
    readers.push_back(builder.reader(time, std::move(state)));
  }
  return readers;
}

/// Stores a column's first try from `next` on, and gives the kinds of its arguments.
std::vector<Argument> record_first_try(KernelBuilder& builder, Slot& next, const Column& column,
                                       std::span<expr::Rewriter> nodes, expr::PartFinder& moves) {
  std::array<Expr, control_count> values;
  std::array<std::vector<std::pair<Argument, Expr>>, control_count> arguments;
  for (std::size_t k = 0; k < control_count; ++k) {
    values[k] = column.read_by(nodes[k]);
    arguments[k] = arguments_of(column, nodes[k], moves);
  }
  for (const Expr& control : model::controls_through(values)) builder.store(next++, control);

  std::vector<Argument> kinds;
  Expr has_room = 1;
  for (std::size_t i = 0; i < arguments[0].size(); ++i) {
    for (std::size_t k = 0; k < control_count; ++k) values[k] = arguments[k][i].second;
    const auto [a, b, c, d, e] = model::controls_through(values);
    const Expr room = room_of(kinds.emplace_back(arguments[0][i].first), min(min(min(a, b), min(c, d)), e),
                              max(max(max(a, b), max(c, d)), e));
    has_room *= apply(Op::less_equal, 0, room);
  }
  builder.store(next++, select(has_room, column.read_by(nodes.back()), NAN));
  return kinds;
}

inline model::Quartic quartic_in(const expr::Memory& memory, Slot first, std::size_t lane) {
  const auto control = [&](std::size_t k) { return memory[first + k][lane]; };
  const model::Quartic shape{{control(0), control(1), control(2), control(3), control(4)}};
  const auto [a, b, c, d, e] = shape.controls;
  const double sum = (a + b) + (c + d) + e;
  return std::isfinite(sum) ? shape : model::Quartic::constant(sum);
}

}  // namespace

SplineKernels::SplineKernels(const CompiledModel& compiled, std::span<const std::string> names) {
  const System& system = compiled.system;
  expr::PartFinder moves = movement_in(system);
  KernelBuilder exact(system, compiled.backend);
  KernelBuilder tried(system, compiled.backend);
  std::vector<expr::Rewriter> readers = control_readers(exact, system);
  std::vector<expr::Rewriter> nodes;
  Slot next_exact = system.invariant.size();
  Slot next_tried = next_exact;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Column column(compiled, names[i]);
    if (is_linear(column, moves)) {
      linear.push_back(i);
      for (expr::Rewriter& read : readers) exact.store(next_exact++, column.read_by(read));
      continue;
    }
    if (nodes.empty()) nodes = node_readers(tried, system);
    nonlinear.push_back(
        {i, record_first_try(tried, next_tried, column, nodes, moves),
         std::make_shared<Lazy<expr::Kernel>>([&compiled, column] { return sampling_kernel(compiled, column); })});
  }
  controls = exact.exact_kernel();
  if (!nonlinear.empty()) first_tries = tried.fast_kernel();
}

SplineWatcher::SplineWatcher(const Columns& columns, const SplineKernels& kernels, double horizon, expr::Memory& memory)
    : ColumnWatcher(columns, memory),
      kernels_(kernels),
      horizon_(horizon),
      controls_(kernels.controls, memory),
      first_tries_(kernels.first_tries, memory),
      nonlinear_(kernels.nonlinear.size()) {
  std::size_t written = model::node_fractions.size() * columns.count;
  for (const SplineKernels::Nonlinear& column : kernels.nonlinear)
    written = std::max(written, column.arguments.size() + 1);
  memory.grow_to(columns.first + written);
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
  first_tries_.prepare();
  for (std::optional<expr::Frame>& frame : nonlinear_) {
    if (frame) frame->prepare();
  }
  started_ = 0;
  steps_ = {};
}

void SplineWatcher::instant(std::size_t lane) {
  const double time = memory_[slot::time][lane];
  if (time > horizon_) return;
  now_();
  const std::span<model::Spline> splines = splines_of(lane);
  for (std::size_t column = 0; column < splines.size(); ++column)
    splines[column].hold(time, time, value(column, lane) + 0.0);
}

void SplineWatcher::add_linear(std::size_t lane, double from, double to) {
  const std::span<model::Spline> splines = splines_of(lane);
  if (++steps_[lane] * splines.size() > most_arcs) {
    throw AnalysisError(
        fmt::format("by time {:.3g}, the curves of {} quantities are too long to be kept whole; look at "
                    "fewer, at a shorter time, or at evenly spaced points",
                    from, splines.size()));
  }
  Slot control = columns_.first;
  for (const std::size_t column : kernels_.linear) {
    splines[column].add({from, to, quartic_in(memory_, control, lane)});
    control += control_count;
  }
}

void SplineWatcher::try_nonlinear(std::size_t lane, double from, double to) {
  const std::span<model::Spline> splines = splines_of(lane);
  Slot tried = columns_.first;
  for (std::size_t i = 0; i < nonlinear_.size(); ++i, tried += model::node_fractions.size()) {
    if (!add_if_plain(splines[kernels_.nonlinear[i].column], {from, to, quartic_in(memory_, tried, lane)},
                      memory_[tried + control_count][lane]))
      unsettled_.emplace_back(lane, i);
  }
}

void SplineWatcher::refine(std::size_t lane, std::size_t which, double from, double to) {
  const SplineKernels::Nonlinear& column = kernels_.nonlinear[which];
  std::optional<expr::Frame>& known = nonlinear_[which];
  if (!known) known.emplace(**column.kernel, memory_).prepare();
  expr::Frame& frame = known.value();
  const auto sample = [&](double time, std::span<double> found) {
    memory_[slot::query][lane] = time;
    frame();
    for (std::size_t k = 0; k < found.size(); ++k) found[k] = memory_[columns_.first + k][lane];
  };
  approximate(splines_of(lane)[column.column], from, std::min(to, model::next_instant(horizon_)), column.arguments,
              std::cref(sample));
}

void SplineWatcher::interval(Lanes stepped, const expr::Pack& until) {
  const expr::Pack from = memory_.load(slot::time);
  for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
    if (from[lane] > horizon_ || from[lane] >= until[lane]) stepped &= ~(1U << lane);
  }
  if (stepped == 0) return;
  memory_.store(slot::query, until);
  controls_();
  for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
    if (has(stepped, lane)) add_linear(lane, from[lane], until[lane]);
  }
  if (nonlinear_.empty()) return;
  first_tries_();
  unsettled_.clear();
  for (std::size_t lane = 0; lane < memory_.lanes(); ++lane) {
    if (has(stepped, lane)) try_nonlinear(lane, from[lane], until[lane]);
  }
  for (const auto& [lane, which] : unsettled_) refine(lane, which, from[lane], until[lane]);
}

}  // namespace propsynth::sim
