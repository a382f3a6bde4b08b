#include "crossings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/compile/kernel_builder.hpp"

namespace propsynth::sim {
namespace {

using expr::Pack;

/// A root function is near zero if its slope would take it there within this many steps.
constexpr double near_steps = 4;

constexpr int most_turns = 16;
constexpr int newton_rounds = 12;
/// Near time 0 it takes a thousand halvings to reach adjacent numbers; this many go far below any tolerance.
constexpr int most_rounds = 110;

struct RootFunction {
  Expr value;
  Expr slope;
};

std::vector<RootFunction> root_functions_at(KernelBuilder& builder, const System& system, Slot time) {
  expr::Rewriter read = builder.reader(builder.at(time), builder.state_at(builder.at(time)));
  std::vector<Expr> values;
  values.reserve(system.switches.size());
  for (const Switch& which : system.switches) values.push_back(read(which.root_function));
  std::vector<RootFunction> trends;
  for (const expr::Gradient& gradient : expr::gradients(values, [&](Slot slot) { return slot == time; })) {
    trends.push_back({values[trends.size()], gradient.empty() ? Expr() : gradient.front().value});
  }
  return trends;
}

}  // namespace

expr::Kernel CrossingFinder::compile(const System& system, expr::Backend backend) {
  KernelBuilder builder(system, backend);
  const Expr query = builder.at(slot::query);
  expr::Rewriter read = builder.reader(query, builder.state_at(query));
  const std::vector<RootFunction> before = root_functions_at(builder, system, slot::from);
  const std::vector<RootFunction> after = root_functions_at(builder, system, slot::query);

  Expr crossed;
  Expr first_behind = HUGE_VAL;
  Expr first_ahead = HUGE_VAL;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Switch& which = system.switches[i];
    const Expr flipped = less(0, abs(read(which.value) - builder.at(which.mode)));
    const Expr root = query - after[i].value / after[i].slope;
    crossed += flipped;
    first_behind = min(select(flipped, root, HUGE_VAL), first_behind);
    first_ahead = min(select(less(root, query), HUGE_VAL, root), first_ahead);
  }
  builder.store(slot::crossed, crossed);
  builder.store(slot::root, select(crossed, first_behind, first_ahead));

  // A root function can cross zero and come back within one step, but only by turning round while it is near.
  Expr turned;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].slope.same(after[i].slope)) continue;
    const Expr approaching = less(before[i].value * before[i].slope, 0);
    const Expr near = less(abs(before[i].value), near_steps * builder.at(slot::step) * abs(before[i].slope));
    turned += approaching * near * less(before[i].slope * after[i].slope, 0);
  }
  builder.store(slot::turned, turned);
  return builder.exact_kernel();
}

Lanes CrossingFinder::look(Lanes among, const Pack& times) {
  expr::Memory& memory = *memory_;
  memory.store(slot::query, times);
  watch_();
  Lanes seen = 0;
  for (std::size_t lane = 0; lane < memory.lanes(); ++lane) {
    if (memory[slot::crossed][lane] != 0 || memory[slot::turned][lane] != 0) seen |= 1U << lane;
  }
  return seen & among;
}

/// Starts from a look at `high`. Newton's method only proposes where to look; the switches themselves decide.
void CrossingFinder::narrow(Lanes among, Pack& high) {
  const expr::Memory& memory = *memory_;
  Pack low = memory.load(slot::from);
  for (int round = 0; round < most_rounds; ++round) {
    Pack next = high;
    for (std::size_t lane = 0; lane < memory.lanes(); ++lane) {
      const double least = std::nextafter(low[lane], HUGE_VAL);
      const double most = std::nextafter(high[lane], 0.0);
      if (least > most) among &= ~(1U << lane);
      if (!has(among, lane)) continue;
      const double root = memory[slot::root][lane];
      const bool promising = round < newton_rounds && root >= low[lane] && root <= high[lane];
      next[lane] = std::clamp(promising ? root : std::midpoint(low[lane], high[lane]), least, most);
    }
    if (among == 0) return;
    const Lanes seen = look(among, next);
    for (std::size_t lane = 0; lane < memory.lanes(); ++lane) {
      if (has(among, lane)) (has(seen, lane) ? high : low)[lane] = next[lane];
    }
  }
}

Lanes CrossingFinder::find(Lanes stepped, Pack& until) {
  expr::Memory& memory = *memory_;
  memory.store(slot::from, memory.load(slot::time));
  Lanes found = 0;
  for (int turn = 0; turn < most_turns; ++turn) {
    const Lanes suspect = look(stepped & ~found, until);
    if (suspect == 0) break;
    Pack first = until;
    narrow(suspect, first);
    look(suspect, first);
    for (std::size_t lane = 0; lane < memory.lanes(); ++lane) {
      if (!has(suspect, lane)) continue;
      if (memory[slot::crossed][lane] != 0) {
        found |= 1U << lane;
        until[lane] = first[lane];
      } else {
        memory[slot::from][lane] = first[lane];
      }
    }
    if ((suspect & ~found) == 0) break;
  }
  return found;
}

}  // namespace propsynth::sim
