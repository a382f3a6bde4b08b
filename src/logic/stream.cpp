#include "propsynth/logic/stream.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "normal_form.hpp"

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
  std::vector<std::pair<std::size_t, double>> last_values;
  double quiet_until = 0;
};

StreamMonitor::StreamMonitor(const Formula& formula, std::span<const std::string> columns, double slip)
    : state_(new State{.formula = formula, .slip = slip}) {
  state_->root = normal_form(state_->formula, columns);
  if (!find_edges(state_->root, slip, state_->edges)) state_->edges.clear();
  std::ranges::sort(state_->edges);
  for (const std::string& column : logic::columns(formula))
    state_->last_values.emplace_back(std::ranges::find(columns, column) - columns.begin(), 0);
}

StreamMonitor::StreamMonitor(StreamMonitor&&) noexcept = default;
StreamMonitor::~StreamMonitor() = default;

void StreamMonitor::restart() {
  state_->started = false;
  state_->quiet_until = 0;
}

std::optional<bool> StreamMonitor::see(double time, std::span<const double> values) {
  State& state = *state_;
  bool repeats = time < state.quiet_until;
  for (auto& [column, last] : state.last_values) repeats &= std::exchange(last, values[column]) == values[column];
  if (repeats) return std::nullopt;
  const auto edge = std::ranges::lower_bound(state.edges, time);
  state.quiet_until = edge == state.edges.end() ? 0 : *edge;
  const Step step{time, values, state.slip};
  return std::exchange(state.started, true) ? step.advance(state.open) : step.start(state.root, state.open);
}

std::size_t StreamMonitor::size() const { return state_->open.size(); }

}  // namespace propsynth::logic
