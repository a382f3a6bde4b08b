#include "crossings.hpp"

#include <numeric>

#include "recording.hpp"

namespace propsynth::sim {
namespace {

using expr::Pack;

constexpr int most_turns = 16;

struct Trend {
  Expr value;
  Expr slope;
};

std::vector<Trend> guards_at(Recording& recording, const System& system, Slot time) {
  expr::Rewriter read = recording.reader(recording.at(time), recording.state_at(recording.at(time)));
  std::vector<Expr> values;
  values.reserve(system.guards.size());
  for (const Expr& guard : system.guards) values.push_back(read(guard));
  std::vector<Trend> trends;
  for (const expr::Gradient& gradient : expr::gradients(values, [&](Slot slot) { return slot == time; })) {
    trends.push_back({values[trends.size()], gradient.empty() ? Expr() : gradient.front().value});
  }
  return trends;
}

}  // namespace

expr::Kernel CrossingFinder::compile(const System& system, expr::Backend backend) {
  Recording recording(system, backend);
  const Expr query = recording.at(slot::query);
  expr::Rewriter read = recording.reader(query, recording.state_at(query));
  Expr crossed;
  for (const Switch& which : system.switches) crossed += less(0, abs(read(which.value) - recording.at(which.mode)));
  recording.store(slot::crossed, crossed);

  // A guard can cross zero and come back within one step, but only by turning round while it is near.
  const std::vector<Trend> before = guards_at(recording, system, slot::from);
  const std::vector<Trend> after = guards_at(recording, system, slot::query);
  Expr turned;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].slope.same(after[i].slope)) continue;
    const Expr approaching = less(before[i].value * before[i].slope, 0);
    const Expr near = less(abs(before[i].value), 4 * recording.at(slot::step) * abs(before[i].slope));
    turned += approaching * near * less(before[i].slope * after[i].slope, 0);
  }
  recording.store(slot::turned, turned);
  return recording.exact_kernel();
}

Lanes CrossingFinder::look(Lanes among, const Pack& times) {
  expr::Memory& memory = *memory_;
  memory[slot::query] = times;
  watch_();
  Lanes seen = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (memory[slot::crossed][lane] != 0 || memory[slot::turned][lane] != 0) seen |= 1U << lane;
  }
  return seen & among;
}

void CrossingFinder::bisect(Lanes among, Pack& high) {
  Pack low = (*memory_)[slot::from];
  // Near time 0 there are a thousand halvings between adjacent numbers; this many is far below any tolerance.
  for (int halving = 0; halving < 100; ++halving) {
    Pack middle = high;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      middle[lane] = std::midpoint(low[lane], high[lane]);
      if (middle[lane] == low[lane] || middle[lane] == high[lane]) among &= ~(1U << lane);
    }
    if (among == 0) return;
    const Lanes seen = look(among, middle);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (has(among, lane)) (has(seen, lane) ? high : low)[lane] = middle[lane];
    }
  }
}

Lanes CrossingFinder::find(Lanes stepped, Pack& until) {
  expr::Memory& memory = *memory_;
  memory[slot::from] = memory[slot::time];
  Lanes found = 0;
  for (int turn = 0; turn < most_turns; ++turn) {
    const Lanes suspect = look(stepped & ~found, until);
    if (suspect == 0) break;
    Pack first = until;
    bisect(suspect, first);
    look(suspect, first);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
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
