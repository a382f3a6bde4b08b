#include "units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <map>

namespace propsynth::io {
namespace {

using model::durations;
using Named = model::NamedSize;

constexpr std::array<Named, 7> prefixes{
    {{"", 1}, {"k", 1e3}, {"m", 1e-3}, {"u", 1e-6}, {"n", 1e-9}, {"p", 1e-12}, {"f", 1e-15}}};

bool near(double a, double b) { return std::abs(a - b) <= 1e-3 * std::abs(b); }
double size_of(const Unit& unit) { return unit.getMultiplier() * std::pow(10, unit.getScale()); }

const char* name_for(const std::array<Named, 7>& table, double size) {
  const auto* found = std::ranges::find_if(table, [&](const Named& entry) { return near(size, entry.size); });
  return found == table.end() ? nullptr : found->name;
}

/// Whether rate constants state their own time units, and none of them is `seconds`.
bool rates_disagree(const Model& sbml, double seconds) {
  bool stated = false;
  bool agreed = false;
  const auto inspect = [&](const Parameter& parameter) {
    const UnitDefinition* definition = sbml.getUnitDefinition(parameter.getUnits());
    for (unsigned i = 0; definition != nullptr && i < definition->getNumUnits(); ++i) {
      const Unit& unit = *definition->getUnit(i);
      if (!unit.isSecond() || unit.getExponentAsDouble() != -1) continue;
      stated = true;
      // Files often put the multiplier on the wrong side of the exponent.
      agreed = agreed || near(size_of(unit), seconds) || near(1 / size_of(unit), seconds);
    }
  };
  for (unsigned i = 0; i < sbml.getNumParameters(); ++i) inspect(*sbml.getParameter(i));
  for (unsigned i = 0; i < sbml.getNumReactions(); ++i) {
    const KineticLaw* law = sbml.getReaction(i)->getKineticLaw();
    for (unsigned j = 0; law != nullptr && j < law->getNumParameters(); ++j) inspect(*law->getParameter(j));
  }
  return stated && !agreed;
}

std::string symbol_of(const Unit& unit) {
  const double size = size_of(unit);
  if (const char* duration = unit.isSecond() ? name_for(durations, size) : nullptr) return duration;
  const std::string base = unit.isMole()    ? "mol"
                           : unit.isLitre() ? "l"
                           : unit.isMetre() ? "m"
                           : unit.isGram()  ? "g"
                           : unit.isVolt()  ? "V"
                                            : "";
  if (const char* prefix = base.empty() ? nullptr : name_for(prefixes, size)) return prefix + base;
  const std::string kind = base.empty() ? UnitKind_toString(unit.getKind()) : base;
  return size == 1 ? kind : fmt::format("({:g} {})", size, kind);
}

std::optional<double> molecules_in_base(UnitKind_t kind) {
  constexpr double avogadro = 6.02214076e23;
  if (kind == UNIT_KIND_MOLE || kind == UNIT_KIND_AVOGADRO) return avogadro;
  return kind == UNIT_KIND_ITEM ? std::optional(1.0) : std::nullopt;
}

/// The product of some units, each to a power. It is empty if the model does not define one of them.
std::string si_product(const Model& sbml, std::initializer_list<std::pair<std::string, double>> factors) {
  double size = 1;
  std::map<std::string, double> powers;
  const auto multiply = [&](UnitKind_t kind, double multiple, double power) {
    if (kind == UNIT_KIND_LITRE || kind == UNIT_KIND_LITER) {
      size *= std::pow(multiple / 1000, power);
      powers["metre"] += 3 * power;
      return;
    }
    size *= std::pow(kind == UNIT_KIND_GRAM ? multiple / 1000 : multiple, power);
    if (kind != UNIT_KIND_DIMENSIONLESS) powers[kind == UNIT_KIND_GRAM ? "kilogram" : UnitKind_toString(kind)] += power;
  };
  for (const auto& [id, power] : factors) {
    const UnitDefinition* definition = sbml.getUnitDefinition(id);
    if (definition == nullptr && UnitKind_forName(id.c_str()) == UNIT_KIND_INVALID) return "";
    if (definition == nullptr) multiply(UnitKind_forName(id.c_str()), 1, power);
    for (unsigned i = 0; definition != nullptr && i < definition->getNumUnits(); ++i) {
      const Unit& unit = *definition->getUnit(i);
      multiply(unit.getKind(), size_of(unit), power * unit.getExponentAsDouble());
    }
  }
  std::string text = fmt::format("{:.12g}", size);
  for (const auto& [base, power] : powers) {
    if (power != 0) text += fmt::format(" {}^{:g}", base, power);
  }
  return std::isnormal(size) ? text : "";
}

std::string substance_unit_id(const Model& sbml, const Species& species) {
  if (species.isSetSubstanceUnits()) return species.getSubstanceUnits();
  return sbml.getLevel() < 3 ? "substance" : sbml.getSubstanceUnits();
}

/// Empty if the model does not say.
std::string size_unit_id(const Model& sbml, const Species& species) {
  const Compartment* compartment = sbml.getCompartment(species.getCompartment());
  if (!unit_label(sbml, compartment->getUnits()).empty()) return compartment->getUnits();
  if (compartment->getSpatialDimensionsAsDouble() != 3) return "";
  if (sbml.getLevel() >= 3) return sbml.getVolumeUnits();
  return sbml.getUnitDefinition("volume") != nullptr ? "volume" : "litre";
}

}  // namespace

std::optional<model::TimeUnit> time_unit(const Model& sbml) {
  const std::string id = sbml.getLevel() < 3 ? "time" : sbml.getTimeUnits();
  double seconds = 1;
  if (const UnitDefinition* definition = sbml.getUnitDefinition(id)) {
    const Unit* unit = definition->getUnit(0);
    if (definition->getNumUnits() != 1 || !unit->isSecond() || unit->getExponentAsDouble() != 1) return std::nullopt;
    seconds = size_of(*unit);
    const auto* claimed = std::ranges::find_if(durations, [&](const Named& duration) {
      return boost::istarts_with(definition->getName(), duration.name) || boost::istarts_with(id, duration.name);
    });
    if (claimed != durations.end() && !near(seconds, claimed->size)) return std::nullopt;
  } else if (id != "second") {
    return std::nullopt;
  }
  if (!(seconds > 0) || rates_disagree(sbml, seconds)) return std::nullopt;
  const char* name = name_for(durations, seconds);
  return model::TimeUnit{name != nullptr ? name : fmt::format("{:g} second", seconds), seconds};
}

std::string unit_label(const Model& sbml, const std::string& id) {
  const UnitDefinition* definition = sbml.getUnitDefinition(id);
  if (definition == nullptr) {
    if (UnitKind_forName(id.c_str()) == UNIT_KIND_INVALID || id == "dimensionless") return "";
    return id == "mole" ? "mol" : id == "litre" ? "l" : id;
  }
  std::string above;
  std::string below;
  for (unsigned i = 0; i < definition->getNumUnits(); ++i) {
    const Unit& unit = *definition->getUnit(i);
    if (unit.isDimensionless()) continue;
    const double power = unit.getExponentAsDouble();
    const std::string factor = symbol_of(unit) + (std::abs(power) == 1 ? "" : fmt::format("^{:g}", std::abs(power)));
    (power < 0 ? below : above) += (power < 0 ? "/" : above.empty() ? "" : " ") + factor;
  }
  return (above.empty() && !below.empty() ? "1" : above) + below;
}

std::optional<double> molecules_in(const Model& sbml, const Species& species) {
  const std::string id = substance_unit_id(sbml, species);
  const UnitDefinition* definition = sbml.getUnitDefinition(id);
  if (definition == nullptr) return molecules_in_base(UnitKind_forName(id.c_str()));
  if (definition->getNumUnits() != 1 || definition->getUnit(0)->getExponentAsDouble() != 1) return std::nullopt;
  const Unit& unit = *definition->getUnit(0);
  const std::optional<double> base = molecules_in_base(unit.getKind());
  return base && size_of(unit) > 0 ? std::optional(size_of(unit) * *base) : std::nullopt;
}

std::string species_unit(const Model& sbml, const Species& species, bool is_amount) {
  std::string substance = unit_label(sbml, substance_unit_id(sbml, species));
  if (is_amount || substance.empty()) return substance;
  const std::string size = unit_label(sbml, size_unit_id(sbml, species));
  return size.empty() ? "" : substance + "/" + size;
}

std::string si_unit(const Model& sbml, const std::string& id) { return si_product(sbml, {{id, 1}}); }

std::string species_si_unit(const Model& sbml, const Species& species, bool is_amount) {
  const std::string substance = substance_unit_id(sbml, species);
  std::string amount = si_unit(sbml, substance);
  if (is_amount || amount.empty()) return amount;
  const std::string concentration = si_product(sbml, {{substance, 1}, {size_unit_id(sbml, species), -1}});
  return concentration.empty() ? amount + " per compartment" : concentration;
}

}  // namespace propsynth::io
