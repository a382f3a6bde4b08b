#include "hybrids.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/print.hpp"

namespace propsynth::analysis {
namespace {

using expr::Expr;
using model::Kind;
using model::Quantity;

/// A tool that saves a file again may change the last digits of its numbers.
bool is_close(double a, double b) {
  return a == b || std::abs(a - b) <= 1e-12 * std::abs(a) || (std::isnan(a) && std::isnan(b));
}

bool is_same(const std::optional<Expr>& a, const std::optional<Expr>& b) {
  if (!a || !b) return a.has_value() == b.has_value();
  return a->is_number() && b->is_number() ? is_close(a->number(), b->number()) : a->same(*b);
}

/// All but the initial value.
bool has_same_dynamics(const Quantity& a, const Quantity& b) {
  return a.kind == b.kind && is_same(a.rule, b.rule) && is_same(a.rate, b.rate) && a.compartment == b.compartment &&
         a.is_amount == b.is_amount && (a.kind != Kind::species || a.reacts() == b.reacts()) &&
         is_same(a.conversion, b.conversion);
}

/// By species, so that their order in the file plays no part.
std::map<std::size_t, Expr> net_changes(const model::Reaction& reaction) {
  std::map<std::size_t, Expr> changes;
  for (const auto& [species, stoichiometry] : reaction.participants) changes[species] += stoichiometry;
  std::erase_if(changes, [](const auto& change) { return change.second.is(0); });
  return changes;
}

bool has_same_participants(const model::Reaction& a, const model::Reaction& b) {
  const auto is_same_change = [](const auto& x, const auto& y) {
    return x.first == y.first && is_same(x.second, y.second);
  };
  return a.fast == b.fast && std::ranges::equal(net_changes(a), net_changes(b), is_same_change);
}

/// The factors by which a constant can change with the units of amounts and of time, up to third-order reactions.
std::set<double> conversions_for(const UnitChanges& units, double time_factor) {
  std::set<double> amounts(std::from_range, std::views::values(units));
  amounts.insert(1);
  std::set<double> all;
  for (const double amount : amounts) {
    for (const int power : {-2, -1, 0, 1})
      all.insert_range(std::array{std::pow(amount, power) / time_factor, std::pow(amount, power), time_factor});
  }
  all.erase(1);
  return all;
}

template <class Map>
void copy_entry(const Map& from, Map& to, const typename Map::key_type& key) {
  to.erase(key);
  if (const auto found = from.find(key); found != from.end()) to.insert(*found);
}

std::string_view kind_of(const Quantity& quantity) {
  if (quantity.kind == Kind::reaction) return "rate law";
  if (quantity.rule || quantity.rate) return "rule";
  return quantity.kind == Kind::species || quantity.initial_is_assigned ? "initial value" : "value";
}

}  // namespace

Hybrids::Hybrids(const Version& before, const Version& after, const Correspondence& terms, double time_factor) {
  symbols_.file = after.model.file;
  after_ = restate(after, {});
  before_ = restate(before, terms.renames());
  compare_quantities(terms.units, time_factor);
  compare_events();
  compare_sides();
}

Hybrids::Definitions Hybrids::restate(const Version& version, const Renames& renames) {
  std::vector<std::size_t> places{0};
  for (const Quantity& quantity : version.model.quantities | std::views::drop(1)) {
    const std::string id = renamed(quantity.id, renames);
    const std::optional<std::size_t> known = symbols_.find(id);
    places.push_back(known ? *known : symbols_.add({.id = id}));
  }
  expr::Rewriter rewriter = expr::substitution([&](std::size_t q) { return symbols_.symbol(places[q]); });
  const auto rewrite = [&](std::optional<Expr>& expression) { expression = expression.transform(std::ref(rewriter)); };

  Definitions result{.side = version.side};
  for (const auto& [place, original] : std::views::zip(places, version.model.quantities) | std::views::drop(1)) {
    Quantity& quantity = result.quantities[place] = original;
    quantity.id = symbols_.quantities[place].id;
    if (quantity.rule) quantity.initial.reset();
    if (quantity.kind == Kind::compartment && !quantity.rule && !quantity.initial) quantity.initial = 1;
    for (std::optional<Expr>* expression : {&quantity.initial, &quantity.rule, &quantity.rate}) rewrite(*expression);
    quantity.conversion = rewriter(quantity.conversion);
    quantity.compartment = places[quantity.compartment];
  }
  for (model::Reaction reaction : version.model.reactions) {
    reaction.quantity = places[reaction.quantity];
    rewrite(reaction.propensity);
    for (model::Participant& next : reaction.participants) next = {places[next.species], rewriter(next.stoichiometry)};
    result.reactions[reaction.quantity] = reaction;
  }
  for (model::Event event : version.model.events) {
    event.trigger = rewriter(event.trigger);
    rewrite(event.delay);
    rewrite(event.priority);
    for (model::Assignment& next : event.assignments) next = {places[next.target], rewriter(next.value)};
    result.events[event.id] = event;
    result.event_order.push_back(event.id);
  }
  for (const Expr& rule : version.model.algebraic_rules) result.algebraic_rules.push_back(rewriter(rule));
  return result;
}

void Hybrids::add(Edit edit, Maker maker) {
  edits_.insert(maker ? edits_.begin() + std::ssize(makers_) : edits_.end(), std::move(edit));
  if (maker) makers_.push_back(std::move(maker));
}

std::string Hybrids::words_for(const Definitions& of, std::size_t q, bool with_participants) const {
  if (!of.quantities.contains(q)) return "";
  const Quantity& quantity = of.quantities.at(q);
  std::vector<std::string> parts;
  if (with_participants && of.reactions.contains(q)) {
    std::array<std::vector<std::string>, 2> sides;
    for (const auto& [species, change] : net_changes(of.reactions.at(q))) {
      const bool is_used = change.is_number() ? change.number() < 0 : change.op() == expr::Op::negate;
      sides.at(is_used ? 0 : 1).push_back(print(symbols_, (is_used ? -change : change) * symbols_.symbol(species)));
    }
    parts.push_back(fmt::format("{} -> {}{}", fmt::join(sides[0], " + "), fmt::join(sides[1], " + "),
                                of.reactions.at(q).fast ? ", fast" : ""));
  }
  if (quantity.rule) parts.push_back(print(symbols_, *quantity.rule));
  if (quantity.initial)
    parts.push_back(
        print(symbols_,
              model::stated_value(quantity).transform([](double x) { return Expr(x); }).value_or(*quantity.initial)));
  if (quantity.rate) parts.push_back("rate " + print(symbols_, *quantity.rate));
  if (with_participants && quantity.kind == Kind::species)
    parts.push_back(fmt::format("{}{} in {}", quantity.reacts() || quantity.rule || quantity.rate ? "" : "fixed ",
                                quantity.is_amount ? "amount" : "concentration",
                                symbols_.quantities[quantity.compartment].id));
  return parts.empty() ? "no value" : fmt::to_string(fmt::join(parts, "; "));
}

void Hybrids::compare_quantities(const UnitChanges& units, double time_factor) {
  const std::set<double> conversions = conversions_for(units, time_factor);
  for (std::size_t q = 1; q < symbols_.quantities.size(); ++q) {
    const Maker maker = [q](const Definitions& from, Definitions& to) {
      copy_entry(from.quantities, to.quantities, q);
      copy_entry(from.reactions, to.reactions, q);
    };
    const auto edit = [&](std::string_view kind, bool is_whole) {
      return Edit{symbols_.quantities[q].id, kind, words_for(before_, q, is_whole), words_for(after_, q, is_whole)};
    };
    const bool is_reaction = before_.reactions.contains(q) || after_.reactions.contains(q);
    if (!before_.quantities.contains(q) || !after_.quantities.contains(q)) {
      const Quantity& only = (before_.quantities.contains(q) ? before_ : after_).quantities.at(q);
      add(edit(model::kind_names.at(static_cast<std::size_t>(only.kind)), is_reaction), is_reaction ? maker : nullptr);
      continue;
    }
    Quantity& old = before_.quantities.at(q);
    const Quantity& now = after_.quantities.at(q);
    if (is_reaction &&
        (old.kind != now.kind || !has_same_participants(before_.reactions.at(q), after_.reactions.at(q)))) {
      add(edit("reaction", true), maker);
    } else if (!has_same_dynamics(old, now)) {
      const bool is_redefined = words_for(before_, q, false) == words_for(after_, q, false) || old.kind != now.kind;
      add(edit(is_redefined ? "definition" : kind_of(old.rule || old.rate ? old : now), is_redefined), maker);
    } else if (!is_same(old.initial, now.initial)) {
      const double ratio = model::stated_value(now).value_or(NAN) / model::stated_value(old).value_or(NAN);
      constexpr int digits = 6;  // People convert by hand.
      const auto matches = [&](double factor) {
        return model::to_digits(factor, digits) == model::to_digits(ratio, digits);
      };
      const auto own = units.find(now.id);
      const bool is_declared = !old.si_unit.empty() && !now.si_unit.empty();
      if (std::isnormal(ratio) &&
          (is_declared ? own != units.end() && matches(own->second) : std::ranges::any_of(conversions, matches))) {
        add(edit("conversion", false), nullptr);
        old = now;
      } else {
        add(edit(now.rate ? "initial value" : kind_of(now), false), maker);
      }
    }
  }
}

std::string Hybrids::words_for(const model::Event& event) const {
  std::vector<std::string> assignments;
  for (const auto& [target, value] : event.assignments)
    assignments.push_back(fmt::format("{} = {}", symbols_.quantities[target].id, print(symbols_, value)));
  std::ranges::sort(assignments);
  const auto clause = [&](std::string_view word, const std::optional<Expr>& value) {
    return value ? fmt::format(", {} {}", word, print(symbols_, *value)) : "";
  };
  return fmt::format("when {}{}{}{}{}{}: {}", print(symbols_, event.trigger),
                     event.initially_true ? "" : ", even at the start", clause("after", event.delay),
                     event.delay && !event.persistent ? " if it still holds" : "",
                     event.delay && !event.values_from_trigger_time ? " with the values then" : "",
                     clause("with priority", event.priority), fmt::join(assignments, ", "));
}

void Hybrids::compare_events() {
  // An event that has only another id, or another place in the file, is the same event.
  std::multimap<std::string, std::string> fresh;
  for (const auto& [id, event] : after_.events) fresh.emplace(words_for(event), id);
  std::set<std::string> kept;
  for (const std::string& id : std::vector(before_.event_order)) {
    const auto same = fresh.find(words_for(before_.events.at(id)));
    if (same == fresh.end()) continue;
    // No id has a space at its end, so this key is free on both sides.
    const std::string key = *kept.insert(same->second + ' ').first;
    for (const auto& [side, own] : {std::pair(&before_, id), std::pair(&after_, same->second)}) {
      side->events[key] = side->events.extract(own).mapped();
      std::ranges::replace(side->event_order, own, key);
    }
    fresh.erase(same);
  }
  std::set<std::string> ids(std::from_range, before_.event_order);
  ids.insert_range(after_.event_order);
  for (const std::string& id : ids) {
    const auto words = [&](const Definitions& of) { return of.events.contains(id) ? words_for(of.events.at(id)) : ""; };
    if (!kept.contains(id))
      add({id, "event", words(before_), words(after_)},
          [id](const Definitions& from, Definitions& to) { copy_entry(from.events, to.events, id); });
  }
  const auto order = [&](const Definitions& of) {
    std::vector<std::string> shared;
    for (const std::string& key : of.event_order) {
      if (before_.events.contains(key) && after_.events.contains(key)) shared.push_back(after_.events.at(key).id);
    }
    return fmt::to_string(fmt::join(shared, ", "));
  };
  if (order(before_) != order(after_))
    add({"order of events", "event", order(before_), order(after_)},
        [](const Definitions& from, Definitions& to) { to.event_order = from.event_order; });

  const auto rules = [&](const Definitions& of) {
    std::set<std::string> texts;
    for (const Expr& rule : of.algebraic_rules) texts.insert("0 = " + print(symbols_, rule));
    return fmt::to_string(fmt::join(texts, "; "));
  };
  if (rules(before_) != rules(after_))
    add({"algebraic rules", "rule", rules(before_), rules(after_)},
        [](const Definitions& from, Definitions& to) { to.algebraic_rules = from.algebraic_rules; });
}

void Hybrids::compare_sides() {
  std::set<std::string> ids;
  for (const sim::Condition* side : {&before_.side, &after_.side}) {
    ids.insert_range(std::views::keys(side->set));
    ids.insert_range(std::views::keys(side->clamp));
    ids.insert_range(side->disable);
  }
  for (const std::string& id : ids) {
    const auto words = [&](const Definitions& of) -> std::string {
      if (of.side.disable.contains(id)) return "disabled";
      if (of.side.clamp.contains(id)) return fmt::format("clamped at {}", of.side.clamp.at(id));
      return of.side.set.contains(id) ? fmt::to_string(of.side.set.at(id))
                                      : words_for(of, symbols_.find(id).value_or(0), false);
    };
    if (words(before_) == words(after_) && before_.side.gives_value(id) == after_.side.gives_value(id)) continue;
    add({id, "setting", words(before_), words(after_)}, [id](const Definitions& from, Definitions& to) {
      copy_entry(from.side.set, to.side.set, id);
      copy_entry(from.side.clamp, to.side.clamp, id);
      copy_entry(from.side.disable, to.side.disable, id);
    });
  }
}

Hybrids::Version Hybrids::make(const std::function<bool(std::size_t edit)>& is_made) const {
  Definitions chosen = before_;
  for (const auto& [i, maker] : std::views::enumerate(makers_)) {
    if (is_made(i)) maker(after_, chosen);
  }
  Version hybrid{symbols_, chosen.side};
  model::Model& model = hybrid.model;
  for (std::size_t q = 1; q < model.quantities.size(); ++q) {
    // What only one revision has is there in every hybrid, for the laws that read it. A reaction then has no rate.
    const Definitions& source = chosen.quantities.contains(q)   ? chosen
                                : after_.quantities.contains(q) ? after_
                                                                : before_;
    model.quantities[q] = source.quantities.at(q);
    if (model.quantities[q].kind == Kind::reaction && !chosen.reactions.contains(q)) model.quantities[q].rule = 0;
  }
  for (model::Reaction reaction : std::views::values(chosen.reactions)) {
    std::erase_if(reaction.participants,
                  [&](const model::Participant& next) { return model.quantities[next.species].kind != Kind::species; });
    model.reactions.push_back(std::move(reaction));
  }
  // An event that the chosen order lacks takes its place from the other revision's, after the rest.
  chosen.event_order.append_range(before_.event_order);
  chosen.event_order.append_range(after_.event_order);
  for (const std::string& key : chosen.event_order) {
    if (!chosen.events.contains(key)) continue;
    model::Event event = chosen.events.extract(key).mapped();
    std::erase_if(event.assignments,
                  [&](const model::Assignment& next) { return model.quantities[next.target].rule.has_value(); });
    model.events.push_back(std::move(event));
  }
  model.algebraic_rules = chosen.algebraic_rules;
  return hybrid;
}

}  // namespace propsynth::analysis
