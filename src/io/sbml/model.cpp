#include "model.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "math.hpp"
#include "propsynth/error.hpp"
#include "units.hpp"

namespace propsynth::io {
namespace {

using expr::Expr;
using model::Kind;
using model::Quantity;

template <class Element>
std::vector<const Element*> all(const ListOf* list) {
  std::vector<const Element*> elements;
  for (unsigned i = 0; i < list->size(); ++i) elements.push_back(static_cast<const Element*>(list->get(i)));
  return elements;
}

std::vector<const SpeciesReference*> participants_of(const Reaction& reaction) {
  auto references = all<SpeciesReference>(reaction.getListOfReactants());
  for (const auto* product : all<SpeciesReference>(reaction.getListOfProducts())) references.push_back(product);
  return references;
}

std::optional<Expr> value_if(bool stated, double value) { return stated ? std::optional<Expr>(value) : std::nullopt; }

/// libsbml tells only a subclass whether an old level's default was spelled out.
struct Stated : Reaction {
  using Reaction::isExplicitlySetReversible;
};

model::Reversible reversibility(const Reaction& reaction) {
  if (reaction.isSetReversible() && !reaction.getReversible()) return model::Reversible::no;
  const bool is_stated =
      reaction.getLevel() < 3 ? (reaction.*&Stated::isExplicitlySetReversible)() : reaction.isSetReversible();
  return is_stated ? model::Reversible::declared : model::Reversible::by_default;
}

class Translator {
 public:
  Translator(const Model& sbml, const std::string& label) : sbml_(sbml), label_(label), math_(sbml, model_, label) {}

  model::Model run() && {
    model_.id = sbml_.getId();
    model_.name = sbml_.getName();
    model_.time_unit = time_unit(sbml_);
    for (const auto* compartment : all<Compartment>(sbml_.getListOfCompartments())) declare(*compartment);
    for (const auto* parameter : all<Parameter>(sbml_.getListOfParameters())) declare(*parameter);
    for (const auto* species : all<Species>(sbml_.getListOfSpecies())) declare(*species);
    for (const auto* reaction : all<Reaction>(sbml_.getListOfReactions())) declare(*reaction);

    for (const auto* assignment : all<InitialAssignment>(sbml_.getListOfInitialAssignments())) define(*assignment);
    for (const auto* rule : all<Rule>(sbml_.getListOfRules())) define(*rule);
    for (const auto* reaction : all<Reaction>(sbml_.getListOfReactions())) define(*reaction);
    for (const auto* event : all<Event>(sbml_.getListOfEvents())) define(*event);
    account_for_omissions();
    return std::move(model_);
  }

 private:
  [[noreturn]] void fail(const SBase& element, const std::string& cause) const {
    throw InputError(fmt::format("{}:{}: in <{}>, {}", label_, element.getLine(), element.getElementName(), cause));
  }

  std::size_t add(const SBase& element, Quantity quantity) {
    if (quantity.id.empty()) quantity.id = element.getId();
    if (model_.find(quantity.id)) fail(element, fmt::format("the id '{}' is used twice", quantity.id));
    quantity.name = element.getName();
    return model_.add(std::move(quantity));
  }

  [[nodiscard]] std::size_t find(const SBase& user, const std::string& id, std::optional<Kind> kind = {}) const {
    const auto found = model_.find(id);
    if (!found) fail(user, fmt::format("'{}' is not defined", id));
    if (kind && model_.quantities[*found].kind != *kind) {
      fail(user, fmt::format("'{}' is not a {}", id, kind == Kind::species ? "species" : "compartment"));
    }
    return *found;
  }

  /// Level 1 has no way to say that something is constant.
  [[nodiscard]] bool is_constant(bool flag) const { return flag && sbml_.getLevel() > 1; }

  void declare(const Compartment& compartment) {
    add(compartment, {.unit = unit_label(sbml_, compartment.getUnits()),
                      .si_unit = si_unit(sbml_, compartment.getUnits()),
                      .kind = Kind::compartment,
                      .constant = is_constant(compartment.getConstant()),
                      .initial = value_if(compartment.isSetVolume(), compartment.getSize())});
  }

  std::size_t declare(const Parameter& parameter, const std::string& reaction = {}) {
    return add(parameter, {.id = reaction.empty() ? "" : reaction + "." + parameter.getId(),
                           .unit = unit_label(sbml_, parameter.getUnits()),
                           .si_unit = si_unit(sbml_, parameter.getUnits()),
                           .constant = !reaction.empty() || is_constant(parameter.getConstant()),
                           .initial = value_if(parameter.isSetValue(), parameter.getValue())});
  }

  void declare(const Species& species) {
    const std::size_t compartment = find(species, species.getCompartment(), Kind::compartment);
    const bool is_point = sbml_.getCompartment(species.getCompartment())->getSpatialDimensionsAsDouble() == 0 &&
                          !model_.quantities[compartment].initial;
    const bool is_amount = species.getHasOnlySubstanceUnits() || is_point;
    const Expr size = model_.symbol(compartment);
    Quantity quantity{.unit = species_unit(sbml_, species, is_amount),
                      .si_unit = species_si_unit(sbml_, species, is_amount),
                      .kind = Kind::species,
                      .constant = species.getConstant(),
                      .compartment = compartment,
                      .is_amount = is_amount,
                      .boundary = species.getBoundaryCondition(),
                      .molecules = molecules_in(sbml_, species)};
    if (species.isSetInitialAmount()) quantity.initial = species.getInitialAmount() / (is_amount ? 1 : size);
    if (species.isSetInitialConcentration())
      quantity.initial = species.getInitialConcentration() * (is_amount ? size : 1);
    const std::string& factor =
        species.isSetConversionFactor() ? species.getConversionFactor() : sbml_.getConversionFactor();
    if (!factor.empty()) quantity.conversion = model_.symbol(find(species, factor));
    add(species, std::move(quantity));
  }

  void declare(const Reaction& reaction) {
    add(reaction, {.kind = Kind::reaction, .rule = 0});
    for (const auto* reference : participants_of(reaction)) {
      if (!reference->isSetId() || (sbml_.getLevel() < 3 && model_.find(reference->getId()))) continue;
      add(*reference, {.kind = Kind::stoichiometry,
                       .constant = reference->getConstant(),
                       .initial = reference->isSetStoichiometry() ? reference->getStoichiometry() : 1});
    }
  }

  Quantity& target(const SBase& user, const std::string& id) {
    Quantity& quantity = model_.quantities[find(user, id)];
    if (quantity.kind == Kind::reaction) fail(user, fmt::format("the reaction '{}' cannot be assigned to", id));
    return quantity;
  }

  /// From Level 3 Version 2 on, an element may have no mathematics, and then has no effect.
  template <class Element>
  std::optional<Expr> math_of(const Element* element, const Scope& scope = {}) {
    if (element == nullptr || !element->isSetMath()) return std::nullopt;
    return math_.read(*element->getMath(), *element, scope);
  }

  void define(const InitialAssignment& assignment) {
    const auto value = math_of(&assignment);
    if (!value) return;
    Quantity& quantity = target(assignment, assignment.getSymbol());
    if (quantity.initial_is_assigned)
      fail(assignment, fmt::format("'{}' has a second initial assignment", quantity.id));
    quantity.initial = value;
    quantity.initial_is_assigned = true;
  }

  void define(const Rule& rule) {
    const auto value = math_of(&rule);
    if (!value && rule.isSetFormula()) fail(rule, fmt::format("the formula '{}' is malformed", rule.getFormula()));
    if (!value) return;
    if (rule.isAlgebraic()) return model_.algebraic_rules.push_back(*value);
    Quantity& quantity = target(rule, rule.getVariable());
    if (quantity.rule || quantity.rate) fail(rule, fmt::format("'{}' has a second rule", quantity.id));
    if (quantity.constant) fail(rule, fmt::format("'{}' is declared constant, but has a rule", quantity.id));
    (rule.isRate() ? quantity.rate : quantity.rule) = value;
  }

  Expr stoichiometry(const SpeciesReference& reference) {
    const auto formula = math_of(reference.getStoichiometryMath());
    if (const auto named = model_.find(reference.getId());
        named && model_.quantities[*named].kind == Kind::stoichiometry) {
      if (formula) model_.quantities[*named].rule = formula;
      return model_.symbol(*named);
    }
    return formula.value_or(reference.isSetStoichiometry() ? reference.getStoichiometry() / reference.getDenominator()
                                                           : 1);
  }

  void define(const Reaction& reaction) {
    const KineticLaw* law = reaction.getKineticLaw();
    Scope locals;
    for (unsigned i = 0; law != nullptr && i < law->getNumParameters(); ++i) {
      locals[law->getParameter(i)->getId()] = model_.symbol(declare(*law->getParameter(i), reaction.getId()));
    }
    const auto rate = math_of(law, locals);
    if (!rate && law != nullptr && law->isSetFormula())
      fail(*law, fmt::format("the formula '{}' is malformed", law->getFormula()));
    if (!rate) lawless_.push_back(reaction.getId());

    model::Reaction result{.quantity = find(reaction, reaction.getId()),
                           .fast = reaction.isSetFast() && reaction.getFast(),
                           .reversible = reversibility(reaction)};
    model_.quantities[result.quantity].rule = rate.value_or(0);
    for (const auto* reference : participants_of(reaction)) {
      const std::size_t species = find(*reference, reference->getSpecies(), Kind::species);
      const Quantity& quantity = model_.quantities[species];
      if ((quantity.rule || quantity.rate) && !quantity.boundary) {
        fail(*reference,
             fmt::format("'{}' is set both by a rule and by a reaction; make it a boundary species", quantity.id));
      }
      const bool consumed = result.participants.size() < reaction.getNumReactants();
      result.participants.push_back({species, (consumed ? -1 : 1) * stoichiometry(*reference)});
    }
    model_.reactions.push_back(std::move(result));
  }

  void define(const Event& event) {
    const auto trigger = math_of(event.getTrigger());
    if (!trigger) return;
    model::Event result{.id = event.isSetId() ? event.getId() : fmt::format("number {}", model_.events.size() + 1),
                        .trigger = *trigger,
                        .delay = math_of(event.getDelay()),
                        .priority = math_of(event.getPriority()),
                        .initially_true = event.getTrigger()->getInitialValue(),
                        .persistent = event.getTrigger()->getPersistent(),
                        .values_from_trigger_time = event.getUseValuesFromTriggerTime()};
    for (const auto* assignment : all<EventAssignment>(event.getListOfEventAssignments())) {
      const auto value = math_of(assignment);
      if (!value) continue;
      const Quantity& quantity = target(*assignment, assignment->getVariable());
      if (quantity.rule) fail(*assignment, fmt::format("'{}' is set both by a rule and by an event", quantity.id));
      if (quantity.constant)
        fail(*assignment, fmt::format("'{}' is declared constant, but an event sets it", quantity.id));
      result.assignments.push_back({find(*assignment, quantity.id), *value});
    }
    model_.events.push_back(std::move(result));
  }

  void account_for_omissions() {
    const bool has_rules = sbml_.getNumRules() > 0 || !model_.events.empty();
    const bool has_laws = std::ranges::any_of(all<Reaction>(sbml_.getListOfReactions()), &Reaction::isSetKineticLaw);
    if (!model_.reactions.empty() && !has_laws && !has_rules) {
      throw AnalysisError(fmt::format("{}: the model has no kinetics: none of its {} reactions has a rate law", label_,
                                      model_.reactions.size()));
    }
    if (!lawless_.empty()) {
      model_.warnings.push_back(fmt::format("{} of the reactions, such as {}, have no rate law and so no effect",
                                            lawless_.size(), lawless_.front()));
    }
    if (sbml_.getNumConstraints() > 0) {
      model_.warnings.emplace_back("the model's <constraint> elements do not affect a simulation, and are not checked");
    }
    if (!math_.random_functions().empty()) {
      model_.warnings.push_back(fmt::format("no random numbers are drawn for {}: the formula in the file is used",
                                            fmt::join(math_.random_functions(), ", ")));
    }
  }

  const Model& sbml_;
  std::string label_;
  model::Model model_;
  MathReader math_;
  std::vector<std::string> lawless_;
};

}  // namespace

model::Model translate(const Model& sbml, const std::string& label) { return Translator(sbml, label).run(); }

}  // namespace propsynth::io
