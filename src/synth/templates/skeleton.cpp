#include "skeleton.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "placeholders.hpp"
#include "propsynth/error.hpp"
#include "propsynth/logic/clock.hpp"
#include "propsynth/logic/parse.hpp"
#include "synth/features.hpp"

namespace propsynth::synth {
namespace {

using logic::Formula;
using logic::Term;

struct Edge {
  std::size_t band;
  bool is_low;
};

std::optional<Edge> level_hole(const Template& from, std::string_view name) {
  const std::size_t dot = std::min(name.find('.'), name.size());
  const std::optional<std::size_t> band = find_hole(from.bands, name.substr(0, dot));
  const std::string_view side = name.substr(dot);
  if (!band || (side != ".low" && side != ".high")) return std::nullopt;
  return Edge{.band = *band, .is_low = side == ".low"};
}

class HoleFinder {
 public:
  explicit HoleFinder(Template& target) : target_(target), time_used_(target.times.size()) {}

  void visit(const Formula& formula, bool negated) {
    for (const Term& term : formula.terms) visit(term);
    require_wider_is_weaker(formula, negated);
    if (formula.window.from_unit != 0 || formula.window.to_unit != 0) throw InputError("its windows cannot have units");
    const bool longer_is_stronger = (formula.kind == Formula::Kind::always) != negated;
    visit(formula.from_hole, !longer_is_stronger);
    visit(formula.to_hole, longer_is_stronger);
    for (const Formula& operand : formula.operands) {
      const bool is_premise = formula.kind == Formula::Kind::implication && &operand == formula.operands.data();
      visit(operand, negated != (formula.kind == Formula::Kind::negation || is_premise));
    }
  }

  void require_all_used() const {
    if (!species_used_) throw InputError("it never mentions the species, {x}");
    for (const BandHole& band : target_.bands) {
      if (!band.has_low && !band.has_high) throw InputError(fmt::format("it never uses the band \"{}\"", band.name));
    }
    for (std::size_t i = 0; i < time_used_.size(); ++i) {
      if (!time_used_[i]) throw InputError(fmt::format("it never uses \"{}\" as a time", target_.times[i].name));
    }
  }

 private:
  /// The search makes a formula hold by widening its bands.
  void require_wider_is_weaker(const Formula& formula, bool negated) const {
    for (std::size_t i = 0; i < 2 * formula.relations.size(); ++i) {
      const std::string& name = formula.terms[(i + 1) / 2].column;
      const bool is_smaller = (i % 2 == 0) == is_ascending(formula.relations[i / 2]);
      if (const std::optional<Edge> edge = level_hole(target_, name); edge && (edge->is_low == is_smaller) == negated)
        throw InputError(fmt::format(
            "a wider band must make the formula weaker, but {{{}}} makes it stronger here; use the other edge", name));
    }
  }

  void visit(const Term& term) {
    for (const Term& operand : term.operands) visit(operand);
    if (term.kind > Term::Kind::quantity || term.unit != 0)
      throw InputError(
          "bounds cannot be searched for around a measurement, a rate or a duration; use a guard's \"measurements\"");
    if (term.kind != Term::Kind::quantity) return;
    if (term.column.starts_with('{')) throw InputError("a time is used as a level");
    if (term.column == "x") {
      species_used_ = true;
    } else if (const std::optional<Edge> edge = level_hole(target_, term.column)) {
      BandHole& band = target_.bands[edge->band];
      (edge->is_low ? band.has_low : band.has_high) = true;
    } else {
      throw InputError(fmt::format("\"{}\" is neither {{x}} nor a hole", term.column));
    }
  }

  void visit(std::optional<std::uint32_t> hole, bool later_is_stronger) {
    if (!hole) return;
    time_used_[*hole] = true;
    target_.times[*hole].later_is_stronger = later_is_stronger;
  }

  Template& target_;
  std::vector<bool> time_used_;
  bool species_used_ = false;
};

struct Filler {
  const Template& from;
  const Bounds& bounds;
  const std::string& species;
  const model::Grid& grid;

  void fill(Term& term) const {
    for (Term& operand : term.operands) fill(operand);
    if (term.kind != Term::Kind::quantity) return;
    if (const std::optional<Edge> edge = level_hole(from, term.column)) {
      term = logic::number(edge->is_low ? bounds.bands[edge->band].low : bounds.bands[edge->band].high);
    } else {
      term.column = species;
    }
  }

  void fill(Formula& formula) const {
    for (Term& term : formula.terms) fill(term);
    if (const auto hole = std::exchange(formula.from_hole, {}))
      formula.window.from = time_of(bounds.steps[*hole], grid);
    if (const auto hole = std::exchange(formula.to_hole, {})) formula.window.to = time_of(bounds.steps[*hole], grid);
    formula.window.from = std::min(formula.window.from, formula.window.to);
    for (Formula& operand : formula.operands) fill(operand);
  }
};

std::size_t last_step(const Formula& skeleton, const Bounds& bounds, const model::Grid& grid) {
  std::size_t inner = 0;
  for (const Formula& operand : skeleton.operands) inner = std::max(inner, last_step(operand, bounds, grid));
  if (skeleton.to_hole) return inner + bounds.steps[*skeleton.to_hole];
  return inner + logic::to_steps({.to = std::min(skeleton.window.to, 2 * grid.time)}, grid.spacing()).last;
}

}  // namespace

void parse_skeleton(std::string_view text, Template& target) {
  const std::string plain = expand(text, [&](std::string_view name) {
    if (name == "x" || level_hole(target, name)) return fmt::format("\"{}\"", name);
    if (find_hole(target.times, name)) return fmt::format("{{{}}}", name);
    throw InputError(fmt::format("{{{}}} is not {{x}}, one of the times, or the .low or .high of a band", name));
  });
  std::vector<std::string> times;
  for (const TimeHole& hole : target.times) times.push_back(hole.name);
  target.skeleton = logic::parse_template(plain, times);
  HoleFinder finder(target);
  finder.visit(target.skeleton, false);
  finder.require_all_used();
}

Formula fill(const Template& from, const Bounds& bounds, const std::string& species, const model::Grid& grid) {
  Formula formula = from.skeleton;
  Filler{from, bounds, species, grid}.fill(formula);
  return formula;
}

double time_of(std::size_t steps, const model::Grid& grid) { return tidy(grid.at(steps)); }

std::size_t last_step(const Template& from, const Bounds& bounds, const model::Grid& grid) {
  return last_step(from.skeleton, bounds, grid);
}

}  // namespace propsynth::synth
