#include "propsynth/logic/stream.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "normal_form.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/signal.hpp"

namespace propsynth::logic {
namespace {

using Verdict = std::optional<bool>;

/// A temporal operator whose window has been fixed in time, or else any or all of some obligations.
struct Obligation {
  const Normal* node = nullptr;
  bool is_any = false;
  double from = 0;
  double to = 0;
  std::vector<Obligation> parts;
  std::vector<Obligation> waiting;  ///< A heap of the parts that have nothing to do until their windows open.

  [[nodiscard]] std::size_t size() const {
    std::size_t count = node != nullptr ? 1 : waiting.size();
    for (const Obligation& part : parts) count += part.size();
    return count;
  }

  [[nodiscard]] std::size_t depth() const {
    std::size_t deepest = 0;
    for (const Obligation& part : parts) deepest = std::max(deepest, part.depth());
    return deepest + 1;
  }

  /// Given all the later observations at once.
  [[nodiscard]] bool is_met_by(const Signal& rest) const {
    if (node == nullptr) {
      const auto decides = [&](const Obligation& part) { return part.is_met_by(rest) == is_any; };
      return (std::ranges::any_of(parts, decides) || std::ranges::any_of(waiting, decides)) == is_any;
    }
    if (to < rest.times[0]) return !node->is_existential;
    Formula remaining = *node->source;
    remaining.window = {std::max(from - rest.times[0], 0.0), to - rest.times[0]};
    const bool is_negated = (remaining.kind == Formula::Kind::always) == node->is_existential;
    return (robustness(remaining, rest, {})[0] > 0) != is_negated;
  }
};

bool opens_later(const Obligation& a, const Obligation& b) { return a.from > b.from; }

/// Applies one observation.
struct Step {
  double time;
  std::span<const double> values;
  double slip;

  /// Of a formula from this observation on. If there is no verdict yet, `rest` is what remains.
  Verdict start(const Normal& node, Obligation& rest) const {
    if (node.is_instant) return node.holds(values);
    if (node.kind == Normal::Kind::temporal) {
      rest = {
          .node = &node, .from = time + node.source->window.from - slip, .to = time + node.source->window.to + slip};
      return advance(rest);
    }
    rest = {.is_any = node.is_existential};
    for (const Normal& operand : node.operands) {
      Obligation part;
      const Verdict verdict = start(operand, part);
      if (verdict == rest.is_any) return verdict;
      if (!verdict) join(rest, std::move(part));
    }
    return conclude(rest);
  }

  Verdict advance(Obligation& open) const {
    return open.node != nullptr ? advance_operator(open) : advance_junction(open);
  }

 private:
  /// `p U q` is `q | (p & next (p U q))`, and its dual is the same with the truth values swapped.
  Verdict advance_operator(Obligation& open) const {
    const Normal& node = *open.node;
    const bool win = node.is_existential;
    if (time > open.to) return !win;
    Obligation goal;
    Obligation hold;
    const Verdict reached = time >= open.from ? start(node.operands.back(), goal) : !win;
    if (reached == win) return win;
    const Verdict held = node.operands.size() == 2 ? start(node.operands[0], hold) : win;
    if (reached && held) return *held == win ? Verdict() : !win;
    if (!held) open = both(!win, std::move(hold), std::move(open));
    if (!reached) open = held == !win ? std::move(goal) : both(win, std::move(goal), std::move(open));
    return std::nullopt;
  }

  Verdict advance_junction(Obligation& open) const {
    for (auto& heap = open.waiting; !heap.empty() && heap.front().from <= time; heap.pop_back()) {
      std::ranges::pop_heap(heap, opens_later);
      open.parts.push_back(std::move(heap.back()));
    }

    std::vector<Obligation> earlier;
    earlier.reserve(open.parts.size() + 1);
    earlier.swap(open.parts);
    for (Obligation& part : earlier) {
      const Verdict verdict = advance(part);
      if (verdict == open.is_any) return verdict;
      if (!verdict) join(open, std::move(part));
    }
    return conclude(open);
  }

  [[nodiscard]] Obligation both(bool is_any, Obligation first, Obligation second) const {
    Obligation result{.is_any = is_any};
    join(result, std::move(first));
    join(result, std::move(second));
    return result;
  }

  void join(Obligation& whole, Obligation part) const {
    if (part.node == nullptr) {
      if (part.is_any != whole.is_any && part.parts.size() + part.waiting.size() > 1)
        return whole.parts.push_back(std::move(part));
      if (whole.waiting.empty()) whole.waiting.swap(part.waiting);
      for (Obligation& inner : part.parts) join(whole, std::move(inner));
      for (Obligation& inner : part.waiting) join(whole, std::move(inner));
    } else if (part.from > time && part.node->operands.size() == 1) {
      whole.waiting.push_back(std::move(part));
      std::ranges::push_heap(whole.waiting, opens_later);
    } else {
      const auto twin = std::ranges::find_if(whole.parts, [&](const Obligation& other) {
        return other.node == part.node && std::max(other.from, part.from) <= time;
      });
      if (twin == whole.parts.end()) return whole.parts.push_back(std::move(part));
      twin->to = whole.is_any == part.node->is_existential ? std::max(twin->to, part.to) : std::min(twin->to, part.to);
    }
  }

  static Verdict conclude(const Obligation& junction) {
    return junction.parts.empty() && junction.waiting.empty() ? Verdict(!junction.is_any) : std::nullopt;
  }
};

/// While both operands of a `U` are undecided, each observation nests the obligations deeper.
bool can_deepen(const Normal& node) {
  const bool is_until = node.source->kind == Formula::Kind::until;
  return (is_until && !std::ranges::all_of(node.operands, &Normal::is_instant)) ||
         std::ranges::any_of(node.operands, can_deepen);
}

/// Collects the ends of a formula's windows, and tells whether none is inside another.
bool find_edges(const Normal& node, double slip, std::vector<double>& edges) {
  if (node.kind != Normal::Kind::temporal)
    return std::ranges::all_of(node.operands, [&](const Normal& operand) { return find_edges(operand, slip, edges); });
  edges.insert(edges.end(), {node.source->window.from - slip, node.source->window.to + slip});
  return std::ranges::all_of(node.operands, &Normal::is_instant);
}

}  // namespace

struct StreamMonitor::State {
  Formula formula;
  Normal root;
  double slip;
  bool started = false;
  Obligation open;
  // Without nested windows, an observation that repeats the last one matters only at the edge of a window.
  std::vector<double> edges;
  double quiet_until = 0;

  struct Column {
    std::string name;
    std::size_t index;
    double last = 0;
    std::vector<double> kept;
  };
  std::vector<Column> columns;

  // Obligations that have grown too deep to advance at every observation wait for the rest of the run instead.
  std::size_t most_depth = 0;  ///< 0 if they cannot grow.
  std::optional<double> keeping_until;
  std::vector<double> times;

  std::optional<bool> keep(double time, std::span<const double> values) {
    const bool is_over = time > keeping_until;
    times.push_back(is_over ? std::min(time, 2 * keeping_until.value_or(0)) : time);
    for (auto& column : columns) column.kept.push_back(values[column.index]);
    if (!is_over) return std::nullopt;
    return open.is_met_by({times, [&](const std::string& name) {
                             return std::span<const double>(std::ranges::find(columns, name, &Column::name)->kept);
                           }});
  }
};

StreamMonitor::StreamMonitor(const Formula& formula, std::span<const std::string> columns, double slip,
                             std::size_t most_depth)
    : state_(new State{.formula = formula, .slip = slip}) {
  state_->root = normal_form(state_->formula, columns);
  if (!find_edges(state_->root, slip, state_->edges)) state_->edges.clear();
  std::ranges::sort(state_->edges);
  for (const std::string& column : logic::columns(formula))
    state_->columns.push_back({column, static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin())});
  if (can_deepen(state_->root)) state_->most_depth = most_depth;
}

StreamMonitor::StreamMonitor(StreamMonitor&&) noexcept = default;
StreamMonitor::~StreamMonitor() = default;

void StreamMonitor::restart() {
  state_->started = false;
  state_->quiet_until = 0;
  state_->keeping_until.reset();
  state_->times.clear();
  for (auto& column : state_->columns) column.kept.clear();
}

std::optional<bool> StreamMonitor::see(double time, std::span<const double> values) {
  State& state = *state_;
  if (state.keeping_until) return state.keep(time, values);
  bool repeats = time < state.quiet_until;
  for (auto& column : state.columns)
    repeats &= std::exchange(column.last, values[column.index]) == values[column.index];
  if (repeats) return std::nullopt;
  const auto edge = std::ranges::lower_bound(state.edges, time);
  state.quiet_until = edge == state.edges.end() ? 0 : *edge;
  const Step step{time, values, state.slip};
  const Verdict verdict =
      std::exchange(state.started, true) ? step.advance(state.open) : step.start(state.root, state.open);
  if (!verdict && state.most_depth > 0 && state.open.depth() > state.most_depth)
    state.keeping_until = reach(state.formula) + most_nesting * state.slip;
  return verdict;
}

std::size_t StreamMonitor::size() const { return state_->open.size(); }

}  // namespace propsynth::logic
