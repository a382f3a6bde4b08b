#include "propsynth/logic/implies.hpp"

#include <algorithm>

namespace propsynth::logic {
namespace {

using Kind = Formula::Kind;

bool contains(Window outer, Window inner) { return outer.from <= inner.from && inner.to <= outer.to; }

bool narrower(const Formula& stronger, const Formula& weaker) {
  const std::optional<Band> inner = as_band(stronger);
  const std::optional<Band> outer = as_band(weaker);
  if (!inner || !outer || inner->column != outer->column || outer->strict) return false;
  return outer->low <= inner->low && inner->high <= outer->high;
}

/// Whether `stronger` ensures `goal` at some time in the window.
bool brings(const Formula& stronger, Window window, const Formula& goal) {
  const Window own = stronger.window;
  if (window.from > window.to || window.to < 0) return false;
  if (window.from <= 0 && implies(stronger, goal)) return true;
  switch (stronger.kind) {
    case Kind::conjunction:
      return std::ranges::any_of(stronger.operands, [&](const Formula& part) { return brings(part, window, goal); });
    case Kind::eventually:
    case Kind::until: return brings(stronger.operands.back(), {window.from - own.from, window.to - own.to}, goal);
    case Kind::always: return own.from <= window.to && window.from <= own.to && implies(stronger.operands[0], goal);
    default: return false;
  }
}

}  // namespace

bool implies(const Formula& stronger, const Formula& weaker) {
  if (weaker.kind == Kind::truth || stronger == weaker || narrower(stronger, weaker)) return true;
  if (weaker.kind == Kind::conjunction)
    return std::ranges::all_of(weaker.operands, [&](const Formula& part) { return implies(stronger, part); });
  if (weaker.kind == Kind::eventually && brings(stronger, weaker.window, weaker.operands[0])) return true;
  if (stronger.kind == Kind::conjunction)
    return std::ranges::any_of(stronger.operands, [&](const Formula& part) { return implies(part, weaker); });
  if (stronger.kind != Kind::always) return false;
  if (weaker.kind == Kind::always && contains(stronger.window, weaker.window) &&
      implies(stronger.operands[0], weaker.operands[0]))
    return true;
  return stronger.window.from == 0 && implies(stronger.operands[0], weaker);
}

}  // namespace propsynth::logic
