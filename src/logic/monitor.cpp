#include "propsynth/logic/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>

#include "arithmetic.hpp"
#include "bits.hpp"
#include "bound_term.hpp"
#include "propsynth/error.hpp"

namespace propsynth::logic {
namespace {

using bits::Row;
using bits::Word;
using Kind = Formula::Kind;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The observations at which a value is wanted. The root is wanted only at the first; windows widen it from there.
struct Wanted {
  std::size_t start = 0;
  std::size_t count = 1;
};

struct Limits {
  double low = -infinity;
  double high = infinity;
};

struct Node {
  Kind kind;
  Wanted stretch;
  Steps window;
  std::vector<BoundTerm> values;
  std::vector<Relation> relations;
  std::optional<Limits> band;  ///< If set, the comparison is that its one value lies in it.
  std::vector<Node> operands;
};

/// Narrows a band by `x relation bound`, or by `bound relation x`.
void narrow(Limits& band, Relation relation, double bound, bool bound_is_left) {
  const bool strict = is_strict(relation);
  const bool ascending = is_ascending(relation);
  if (ascending == bound_is_left) {
    band.low = std::max(band.low, strict ? std::nextafter(bound, infinity) : bound);
  } else {
    band.high = std::min(band.high, strict ? std::nextafter(bound, -infinity) : bound);
  }
}

/// Turns a comparison of one value with a number on either or both sides into a band.
void recognise_band(Node& node) {
  auto& values = node.values;
  const auto is_number = [](const BoundTerm& value) { return value.kind == Term::Kind::number; };
  const std::size_t subject = is_number(values[0]) ? 1 : 0;
  const bool has_right = subject + 1 < values.size();
  if (values.size() > subject + 2 || (has_right && !is_number(values.back()))) return;
  Limits band;
  if (subject == 1) narrow(band, node.relations.front(), values.front().number, true);
  if (has_right) narrow(band, node.relations.back(), values.back().number, false);
  node.band = band;
  std::swap(values[0], values[subject]);
  values.erase(values.begin() + 1, values.end());
}

/// Binds a formula to columns and observations, and measures the room that its evaluation needs.
struct Binder {
  std::span<const std::string> columns;
  double spacing;
  std::size_t longest = 1;
  std::size_t formula_depth = 0;
  std::size_t term_depth = 0;

  Node bind(const Formula& formula, Wanted stretch, std::size_t depth) {
    longest = std::max(longest, stretch.count);
    formula_depth = std::max(formula_depth, depth);
    const Steps window = to_steps(formula.window, spacing);
    if (window.first > window.last) return {formula.kind == Kind::always ? Kind::truth : Kind::falsity, stretch};

    Node node{.kind = formula.kind, .stretch = stretch, .window = window, .relations = formula.relations};
    for (const Term& term : formula.terms)
      term_depth = std::max(term_depth, node.values.emplace_back(bind_term(term, columns)).depth);
    if (formula.kind == Kind::comparison) recognise_band(node);
    const Wanted within{stretch.start + window.first, stretch.count + window.last - window.first};
    const Wanted leading_up{stretch.start, stretch.count + window.last};
    for (const Formula& operand : formula.operands) {
      const bool is_hold = formula.kind == Kind::until && node.operands.empty();
      node.operands.push_back(bind(operand, is_hold ? leading_up : within, depth + 1));
    }
    return node;
  }
};

/// Room for rows of one length, used as a stack: an evaluation at one level may overwrite every later level.
template <class T>
class Rows {
 public:
  Rows(std::size_t levels, std::size_t length) : length_(length), cells_(levels * length) {}
  std::span<T> at(std::size_t level, std::size_t count) { return {cells_.data() + level * length_, count}; }

 private:
  std::size_t length_;
  std::vector<T> cells_;
};

bool all_equal(Row row, std::size_t count, bool truth) {
  const Word expected = truth ? ~Word{0} : 0;
  const std::size_t unused = row.size() * bits::word_size - count;
  return ((row.back() ^ expected) << unused) == 0 &&
         std::all_of(row.begin(), row.end() - 1, [&](Word word) { return word == expected; });
}

struct Evaluator {
  const model::Trajectories& batch;

  Rows<Word> truths;
  Rows<double> numbers;
  std::size_t sample = 0;

  /// The result is the row at `level`.
  Row evaluate(const Node& node, std::size_t level) {
    const Row row = truths.at(level, bits::words_for(node.stretch.count));
    const std::size_t width = node.window.last - node.window.first;
    switch (node.kind) {
      case Kind::truth: std::ranges::fill(row, ~Word{0}); break;
      case Kind::falsity: std::ranges::fill(row, 0); break;
      case Kind::comparison: compare(node, row); break;
      case Kind::negation: bits::flip(evaluate(node.operands[0], level)); break;
      case Kind::conjunction:
      case Kind::disjunction:
      case Kind::implication: connect(node, level); break;
      case Kind::eventually: bits::any_within(evaluate(node.operands[0], level), width); break;
      case Kind::always: bits::all_within(evaluate(node.operands[0], level), width); break;
      case Kind::until: until(node, level); break;
    }
    return row;
  }

  void connect(const Node& node, std::size_t level) {
    const bool is_or = node.kind != Kind::conjunction;
    const Row row = evaluate(node.operands[0], level);
    if (node.kind == Kind::implication) bits::flip(row);
    for (std::size_t i = 1; i < node.operands.size() && !all_equal(row, node.stretch.count, is_or); ++i) {
      const Row other = evaluate(node.operands[i], level + 1);
      for (std::size_t w = 0; w < row.size(); ++w) row[w] = is_or ? row[w] | other[w] : row[w] & other[w];
    }
  }

  /// `p U[a,b] q` is p throughout the first a observations, and `p U[0,b-a] q` from there.
  void until(const Node& node, std::size_t level) {
    const std::size_t wait = node.window.first;
    const Row goal = evaluate(node.operands[1], level);
    const Row hold = evaluate(node.operands[0], level + 1);
    const Row later_hold = truths.at(level + 2, goal.size());
    for (std::size_t w = 0; w < goal.size(); ++w) later_hold[w] = bits::ahead(hold, w, wait);
    bits::until_within(later_hold, goal, node.window.last - wait);
    if (wait == 0) return;
    bits::all_within(hold, wait - 1);
    for (std::size_t w = 0; w < goal.size(); ++w) goal[w] &= hold[w];
  }

  void compare(const Node& node, Row row) {
    std::span<const double> left = evaluate(node.values[0], node.stretch, 0);
    if (node.band) return bits::mark_band(left.data(), left.size(), node.band->low, node.band->high, row);
    std::ranges::fill(row, ~Word{0});
    for (std::size_t i = 0; i < node.relations.size(); ++i) {
      const std::span<const double> right = evaluate(node.values[i + 1], node.stretch, 1);
      for (std::size_t k = 0; k < left.size(); ++k) {
        const Word fails = related(node.relations[i], left[k], right[k]) ? 0 : 1;
        row[k / bits::word_size] &= ~(fails << (k % bits::word_size));
      }
      const std::span<double> kept = numbers.at(0, right.size());
      std::ranges::copy(right, kept.begin());
      left = kept;
    }
  }

  /// The result is the row at `level`, or a part of the batch itself.
  std::span<const double> evaluate(const BoundTerm& value, Wanted stretch, std::size_t level) {
    const std::span<double> row = numbers.at(level, stretch.count);
    switch (value.kind) {
      case Term::Kind::number: std::ranges::fill(row, value.number); break;
      case Term::Kind::quantity: return batch.curve(sample, value.column).subspan(stretch.start, stretch.count);
      case Term::Kind::negation:
        std::ranges::transform(evaluate(value.operands[0], stretch, level), row.begin(), std::negate{});
        break;
      case Term::Kind::chain: {
        std::span<const double> left = evaluate(value.operands[0], stretch, level);
        for (std::size_t i = 0; i < value.operators.size(); ++i, left = row) {
          combine(value.operators[i], left, evaluate(value.operands[i + 1], stretch, level + 1), row);
        }
      }
    }
    return row;
  }
};

std::size_t steps_ahead(const Formula& formula, double spacing) {
  std::size_t furthest = 0;
  for (const Formula& operand : formula.operands) furthest = std::max(furthest, steps_ahead(operand, spacing));
  return to_steps(formula.window, spacing).last + furthest;
}

bool failed_by(const model::Trajectories& batch, std::size_t sample, std::size_t point) {
  if (!batch.failed(sample)) return false;
  for (std::size_t column = 0; column < batch.columns; ++column) {
    if (!std::isnan(batch.curve(sample, column)[point])) return false;
  }
  return true;
}

}  // namespace

Steps to_steps(Window window, double spacing) {
  constexpr double forgiven = 1e-6;
  const auto whole = [](double steps) {
    return static_cast<std::size_t>(std::clamp(steps, 0.0, static_cast<double>(most_observations)));
  };
  return {whole(std::ceil(window.from / spacing - forgiven)), whole(std::floor(window.to / spacing + forgiven))};
}

bool falls_between_observations(const Formula& formula, double spacing) {
  const Steps steps = to_steps(formula.window, spacing);
  return steps.first > steps.last || (formula.window.to > 0 && steps.last == 0) ||
         std::ranges::any_of(formula.operands,
                             [&](const Formula& operand) { return falls_between_observations(operand, spacing); });
}

std::size_t observations_needed(const Formula& formula, double spacing) {
  const std::size_t count = steps_ahead(formula, spacing) + 1;
  if (count > most_observations) {
    throw InputError(
        fmt::format("the formula looks ahead to time {:g}, which at a spacing of {:g} is more than {} "
                    "observations; use a longer horizon or fewer points",
                    reach(formula), spacing, most_observations));
  }
  return count;
}

struct Monitor::Program {
  Node root;
  std::size_t last_point;
  std::size_t longest;
  std::size_t truth_rows;
  std::size_t number_rows;
};

Monitor::Monitor(const Formula& formula, double spacing, std::span<const std::string> columns,
                 std::size_t observations) {
  Binder binder{.columns = columns, .spacing = spacing};
  Node root = binder.bind(formula, {}, 1);
  // An until needs a spare row, and a comparison one for its left side.
  program_ = std::make_shared<Program>(
      Program{std::move(root), observations - 1, binder.longest, binder.formula_depth + 1, binder.term_depth + 1});
}

std::vector<std::uint8_t> Monitor::outcomes(const model::Trajectories& batch) const {
  const Program& program = *program_;
  Evaluator evaluator{.batch = batch,

                      .truths = {program.truth_rows, bits::words_for(program.longest)},
                      .numbers = {program.number_rows, program.longest}};

  std::vector<std::uint8_t> result(batch.samples);
  for (std::size_t sample = 0; sample < batch.samples; ++sample) {
    evaluator.sample = sample;
    if (!failed_by(batch, sample, program.last_point)) result[sample] = evaluator.evaluate(program.root, 0)[0] & 1U;
  }
  return result;
}

}  // namespace propsynth::logic
