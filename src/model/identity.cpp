#include "propsynth/model/identity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <ranges>
#include <set>
#include <tuple>

#include "colours.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/digits.hpp"
#include "propsynth/model/expressions.hpp"

namespace propsynth::model {
namespace {

constexpr std::array marks{&Identity::name, &Identity::annotation, &Identity::structure};

std::string digest_text(Colour colour) { return fmt::format("{:010x}", colour >> 24U); }

/// Pairs old quantities that the revision lacks with new ones, each at most once.
class Matcher {
 public:
  Matcher(std::span<const Identity> old, const Model& revised, Renames given)
      : old_(old), revised_(revised), known_(std::move(given)), taken_(std::from_range, std::views::values(known_)) {
    for (const Identity& identity : old) {
      if (!known_.contains(identity.id) && revised.find(identity.id)) known_[identity.id] = identity.id;
      taken_.insert(identity.id);
    }
  }

  [[nodiscard]] bool is_done() const {
    return std::ranges::all_of(old_, [&](const Identity& identity) { return known_.contains(identity.id); });
  }
  [[nodiscard]] const Renames& found() const { return found_; }

  void match_by_marks() {
    const std::vector<Identity> fresh = identities_of(revised_);
    for (const auto mark : marks) {
      std::map<std::tuple<Kind, std::string, std::string>, std::string> by_mark;
      for (const Identity& next : fresh) by_mark[{next.kind, next.compartment, next.*mark}] = next.id;
      for (const Identity& next : old_) {
        const auto compartment = known_.find(next.compartment);
        const auto same =
            by_mark.find({next.kind, compartment == known_.end() ? next.compartment : compartment->second, next.*mark});
        if (!(next.*mark).empty() && same != by_mark.end()) pair(next.id, same->second);
      }
    }
  }

  /// A local parameter's id starts with its reaction's.
  void match_locals() {
    for (const Identity& next : old_) {
      const std::size_t dot = next.id.find('.');
      if (const auto reaction = found_.find(next.id.substr(0, dot));
          dot != std::string::npos && reaction != found_.end())
        pair(next.id, reaction->second + next.id.substr(dot));
    }
  }

  /// What is known already has the same label on both sides, so that an edit elsewhere changes no colour.
  void match_by_structure(const Model& old, int rounds, bool reads_values) {
    std::vector<Colour> old_labels(old.quantities.size());
    std::vector<Colour> new_labels(revised_.quantities.size());
    for (const auto& [from, to] : known_) {
      if (const auto q = old.find(from)) old_labels[*q] = colour_of(to);
      if (const auto q = revised_.find(to)) new_labels[*q] = colour_of(to);
    }
    const auto by_colour = [&](const Model& model, const std::vector<Colour>& labels) {
      std::map<Colour, std::vector<std::string>> ids;
      const std::vector<Colour> colours = colours_of(model, labels, rounds, reads_values);
      std::vector<Expr> all = equations_of(model);
      all.append_range(event_expressions_of(model));
      const std::vector<std::size_t> read = expr::variables_in(all);
      for (const auto& [q, quantity] : std::views::enumerate(model.quantities)) {
        // Constants that nothing reads all look alike.
        const bool has_place =
            quantity.kind != Kind::parameter || quantity.rule || quantity.rate || std::ranges::binary_search(read, q);
        if (q > 0 && labels[q] == 0 && has_place) ids[colours[q]].push_back(quantity.id);
      }
      return ids;
    };
    auto fresh = by_colour(revised_, new_labels);
    for (const auto& [colour, ids] : by_colour(old, old_labels)) {
      if (ids.size() == 1 && fresh[colour].size() == 1) pair(ids[0], fresh[colour][0]);
    }
  }

 private:
  void pair(const std::string& from, const std::string& to) {
    const std::optional<std::size_t> q = revised_.find(to);
    if (known_.contains(from) || !q) return;
    // Two different substances are not one, whatever place they have. An annotation alone may have been corrected.
    const Identity& old = *std::ranges::find(old_, from, &Identity::id);
    const Quantity& fresh = revised_.quantities[*q];
    const bool is_other_entry = !old.annotation.empty() && !fresh.annotation.empty() &&
                                old.annotation != digest_text(colour_of(fresh.annotation));
    if (is_other_entry && (old.name.empty() || old.name != fresh.name)) return;
    if (taken_.insert(to).second) known_[from] = found_[from] = to;
  }

  std::span<const Identity> old_;
  const Model& revised_;
  Renames known_;
  Renames found_;
  std::set<std::string> taken_;
};

/// The size of a unit, and its base units.
std::pair<double, std::string_view> split_unit(std::string_view unit) {
  double size = 0;
  const char* rest = std::from_chars(unit.begin(), unit.end(), size).ptr;
  return {size, {rest, unit.end()}};
}

}  // namespace

std::optional<double> stated_value(const Quantity& quantity) {
  if (!quantity.initial || quantity.rule) return std::nullopt;
  const Expr& initial = *quantity.initial;
  if (initial.is_number()) return initial.number();
  if (quantity.initial_is_assigned) return std::nullopt;
  // The number has been multiplied or divided by the compartment's size.
  const double sign = initial.op() == expr::Op::negate ? -1 : 1;
  const Expr& scaled = sign < 0 ? initial.operand(0) : initial;
  if (arity(scaled.op()) != 2) return sign;
  return sign * scaled.operand(scaled.operand(0).is_number() ? 0 : 1).number();
}

std::vector<Identity> identities_of(const Model& model) {
  constexpr int rounds = 12;  // Quantities that look alike this far away get no mark of structure.
  const std::vector<Colour> colours = colours_of(model, {}, rounds, false);
  std::vector<Identity> all;
  Colour whole = 0;
  for (const auto& [quantity, colour] : std::views::zip(model.quantities, colours)) {
    if (quantity.kind == Kind::time) continue;
    whole += colour;
    all.push_back({quantity.id, quantity.kind,
                   quantity.kind == Kind::species ? model.quantities[quantity.compartment].id : "", quantity.name,
                   quantity.annotation.empty() ? "" : digest_text(colour_of(quantity.annotation)), "", quantity.si_unit,
                   quantity.si_unit.empty() ? std::nullopt : stated_value(quantity)});
  }
  // With the whole model in the digest, a neighbour cannot take the place of a quantity that was removed.
  for (const auto& [i, identity] : std::views::enumerate(all))
    identity.structure = digest_text(mixed(whole, colours[i + 1]));
  for (const auto mark : marks) {
    std::map<std::tuple<Kind, std::string, std::string>, std::size_t> counts;
    for (const Identity& next : all) ++counts[{next.kind, next.compartment, next.*mark}];
    for (Identity& next : all) {
      if (counts[{next.kind, next.compartment, next.*mark}] > 1) (next.*mark).clear();
    }
  }
  std::ranges::stable_partition(all, [](const Identity& next) { return next.kind == Kind::compartment; });
  return all;
}

Renames find_renames(std::span<const Identity> old, const Model& revised, const Renames& given) {
  Matcher matcher(old, revised, given);
  if (!matcher.is_done()) matcher.match_by_marks();
  return matcher.found();
}

Renames find_renames(const Model& old, const Model& revised, const Renames& given) {
  const std::vector<Identity> identities = identities_of(old);
  Matcher matcher(identities, revised, given);
  for (bool grew = true; grew && !matcher.is_done();) {
    const std::size_t count = matcher.found().size();
    matcher.match_by_marks();
    // Values tell alike parts apart. Fewer than three rounds would not see past a reaction to its other species.
    for (const auto& [rounds, reads_values] : {std::pair(6, true), {6, false}, {3, true}, {3, false}}) {
      matcher.match_locals();
      matcher.match_by_structure(old, rounds, reads_values);
    }
    grew = matcher.found().size() > count;
  }
  return matcher.found();
}

std::string digest_of_values(const Model& model) {
  return digest_text(std::ranges::fold_left(colours_of(model, {}, 1, true), Colour{0}, std::plus()));
}

std::map<std::string, double> find_unit_changes(std::span<const Identity> old, std::string_view old_values,
                                                const Model& revised, const Renames& renames) {
  std::map<std::string, double> factors;
  int votes = 0;
  for (const Identity& identity : old) {
    const auto renamed = renames.find(identity.id);
    const std::optional<std::size_t> q = revised.find(renamed == renames.end() ? identity.id : renamed->second);
    if (!q) continue;
    const Quantity& quantity = revised.quantities[*q];
    const auto [old_size, old_base] = split_unit(identity.unit);
    const auto [new_size, new_base] = split_unit(quantity.si_unit);
    if (!(old_size > 0 && new_size > 0) || old_base != new_base || old_size == new_size) continue;
    const double factor = factors[quantity.id] = to_digits(old_size / new_size, 10);
    const double ratio = stated_value(quantity).value_or(0) / identity.value.value_or(0);
    if (std::isnormal(ratio) && ratio > 0)
      votes += std::abs(std::log(ratio / factor)) < std::abs(std::log(ratio)) ? 1 : -1;
  }
  if (factors.empty() || votes < 0 || old_values == digest_of_values(revised)) return {};
  const auto pass_on = [&](const Quantity& target, const Expr& value) {
    for (const std::size_t q : expr::variables_in(value)) {
      const Quantity& dose = revised.quantities[q];
      if (factors.contains(target.id) && dose.kind == Kind::parameter && dose.si_unit.empty() &&
          stated_value(dose) == 0)
        factors.emplace(dose.id, factors[target.id]);
    }
  };
  for (const Quantity& quantity : revised.quantities) pass_on(quantity, quantity.initial.value_or(0));
  for (const Event& event : revised.events) {
    for (const auto& [target, value] : event.assignments) pass_on(revised.quantities[target], value);
  }
  return factors;
}

}  // namespace propsynth::model
