#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sbml/math/L3Parser.h>
#include <sbml/math/MathML.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <string>

#include "propsynth/io/read_model.hpp"

namespace propsynth::support {

LIBSBML_CPP_NAMESPACE_USE

/// A folder that lasts as long as the test.
class Folder {
 public:
  Folder() {
    std::string pattern = (std::filesystem::temp_directory_path() / "propsynth-XXXXXX").string();
    path_ = mkdtemp(pattern.data());
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  [[nodiscard]] std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// MathML on one line, for a formula in libsbml's infix syntax.
inline std::string math(const std::string& formula) {
  const std::unique_ptr<ASTNode> tree(SBML_parseL3Formula(formula.c_str()));
  EXPECT_NE(tree, nullptr) << formula;
  std::string text = writeMathMLToStdString(tree.get());
  std::erase(text, '\n');
  return text.substr(text.find("<math"));
}

/// Writes small Level 3 models. There is always a compartment `cell`.
class Sbml {
 public:
  struct SpeciesOptions {
    bool amount = false;  ///< The value is an amount.
    bool only_substance = false;
    bool boundary = false;
    std::string name;
  };
  struct EventOptions {
    std::string delay;
    std::string priority;
    bool initial_value = true;
    bool persistent = true;
    bool values_from_trigger_time = true;
  };
  using Counts = std::map<std::string, double>;

  explicit Sbml(double volume = 1, int version = 2) : version_(version) {
    add("Compartments", fmt::format(R"(<compartment id="cell" size="{}" constant="false"/>)", volume));
  }

  Sbml& add(const std::string& list, const std::string& element) {
    lists_[list] += element + "\n";
    return *this;
  }
  Sbml& species(const std::string& id, double value) { return species(id, value, SpeciesOptions()); }
  Sbml& species(const std::string& id, double value, const SpeciesOptions& options) {
    return add(
        "Species",
        fmt::format(
            R"(<species id="{}" name="{}" compartment="cell" {}="{}" hasOnlySubstanceUnits="{}" boundaryCondition="{}" constant="false"/>)",
            id, options.name, options.amount ? "initialAmount" : "initialConcentration", value, options.only_substance,
            options.boundary));
  }
  Sbml& parameter(const std::string& id, double value) {
    return add("Parameters", fmt::format(R"(<parameter id="{}" value="{}" constant="false"/>)", id, value));
  }
  /// A parameter under a rate rule.
  Sbml& variable(const std::string& id, double value, const std::string& formula) {
    return parameter(id, value).rate(id, formula);
  }
  Sbml& rate(const std::string& id, const std::string& formula) {
    return add("Rules", fmt::format(R"(<rateRule variable="{}">{}</rateRule>)", id, math(formula)));
  }
  Sbml& rule(const std::string& id, const std::string& formula) {
    return add("Rules", fmt::format(R"(<assignmentRule variable="{}">{}</assignmentRule>)", id, math(formula)));
  }
  Sbml& algebraic(const std::string& formula) {
    return add("Rules", fmt::format("<algebraicRule>{}</algebraicRule>", math(formula)));
  }
  Sbml& initially(const std::string& id, const std::string& formula) {
    return add("InitialAssignments",
               fmt::format(R"(<initialAssignment symbol="{}">{}</initialAssignment>)", id, math(formula)));
  }
  Sbml& function(const std::string& id, const std::string& lambda) {
    return add("FunctionDefinitions",
               fmt::format(R"(<functionDefinition id="{}">{}</functionDefinition>)", id, math(lambda)));
  }
  /// Reactions are named r1, r2 and so on. Only Version 1 has fast ones.
  Sbml& reaction(const Counts& reactants, const Counts& products, const std::string& law, const Counts& locals = {},
                 bool fast = false) {
    constexpr auto reference = R"(<speciesReference species="{}" stoichiometry="{}" constant="true"/>)";
    return add("Reactions",
               fmt::format(R"(<reaction id="r{}" reversible="true" {}>{}{}<kineticLaw>{}{}</kineticLaw></reaction>)",
                           ++reactions_, version_ == 1 ? fmt::format(R"(fast="{}")", fast) : "",
                           listed("Reactants", reference, reactants), listed("Products", reference, products),
                           math(law), listed("LocalParameters", R"(<localParameter id="{}" value="{}"/>)", locals)));
  }
  Sbml& event(const std::string& trigger, const std::map<std::string, std::string>& assignments) {
    return event(trigger, assignments, EventOptions());
  }
  Sbml& event(const std::string& trigger, const std::map<std::string, std::string>& assignments,
              const EventOptions& options) {
    std::string parts = fmt::format(R"(<trigger initialValue="{}" persistent="{}">{}</trigger>)", options.initial_value,
                                    options.persistent, math(trigger));
    if (!options.priority.empty()) parts += "<priority>" + math(options.priority) + "</priority>";
    if (!options.delay.empty()) parts += "<delay>" + math(options.delay) + "</delay>";
    std::string effects;
    for (const auto& [id, formula] : assignments)
      effects += fmt::format(R"(<eventAssignment variable="{}">{}</eventAssignment>)", id, math(formula));
    return add("Events", fmt::format(R"(<event useValuesFromTriggerTime="{}">{}{}</event>)",
                                     options.values_from_trigger_time, parts, wrapped("EventAssignments", effects)));
  }

  [[nodiscard]] std::string text(const std::string& model_attributes = "") const {
    std::string body;
    for (const auto& [list, elements] : lists_) body += wrapped(list, "\n" + elements) + "\n";
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version{0}/core" level="3" version="{0}">
<model id="m" {1}>
{2}</model>
</sbml>
)",
                       version_, model_attributes, body);
  }

  [[nodiscard]] model::Model read() const { return io::read_model(Folder().write("model.xml", text())); }

 private:
  static std::string wrapped(const std::string& list, const std::string& elements) {
    return elements.empty() ? "" : fmt::format("<listOf{0}>{1}</listOf{0}>", list, elements);
  }
  static std::string listed(const std::string& list, const char* pattern, const Counts& counts) {
    std::string elements;
    for (const auto& [id, count] : counts) elements += fmt::format(fmt::runtime(pattern), id, count);
    return wrapped(list, elements);
  }

  int version_;
  int reactions_ = 0;
  std::map<std::string, std::string> lists_;
};

}  // namespace propsynth::support
