#include <fmt/format.h>

#include "net_blocks.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/parameters.hpp"
#include "source.hpp"
#include "xml.hpp"

namespace propsynth::io {
namespace {

/// Level 1 has names for ids.
xmlNode* find_in(const xmlNode* owner, std::initializer_list<const char*> lists, const std::string& id) {
  for (const char* list : lists) {
    for (xmlNode* element : children(child(owner, list))) {
      if (attribute(element, attribute(element, "id").empty() ? "name" : "id") == id) return element;
    }
  }
  return nullptr;
}

xmlNode* element_for(const xmlNode* model, const std::string& id) {
  const std::size_t dot = id.find('.');
  if (dot == std::string::npos) return find_in(model, {"listOfParameters", "listOfSpecies", "listOfCompartments"}, id);
  const xmlNode* reaction = find_in(model, {"listOfReactions"}, id.substr(0, dot));
  return find_in(child(reaction, "kineticLaw"), {"listOfLocalParameters", "listOfParameters"}, id.substr(dot + 1));
}

void assign(const xmlNode* model, xmlNode* element, double value, bool is_level_1) {
  const char* name = name_of(element) != "compartment" ? "value" : is_level_1 ? "volume" : "size";
  if (name_of(element).starts_with("specie")) {
    const xmlNode* compartment = find_in(model, {"listOfCompartments"}, attribute(element, "compartment"));

    const bool is_amount =
        is_true(attribute(element, "hasOnlySubstanceUnits")) ||
        (attribute(compartment, "spatialDimensions") == "0" && attribute(compartment, "size").empty());
    if (const std::string volume = attribute(compartment, "volume"); is_level_1 && !volume.empty())
      value *= std::stod(volume);
    name = is_amount || is_level_1 ? "initialAmount" : "initialConcentration";
    xmlUnsetProp(element, xml_text(is_amount || is_level_1 ? "initialConcentration" : "initialAmount"));
  }
  xmlSetProp(element, xml_text(name), xml_text(fmt::to_string(value).c_str()));
}

}  // namespace

std::string sbml_with_values(const std::filesystem::path& file, const std::map<std::string, double>& values) {
  const Source source(file);
  if (source.is_archive() || has_net_blocks(source.read(file)))
    throw InputError(file.string() + ": only an SBML file can be written with new values");
  const Xml xml(source.read(file), file.string());
  xmlNode* model = child(xml.root(), "model");
  for (const auto& [id, value] : values) {
    xmlNode* element = element_for(model, id);
    if (element == nullptr)
      throw InputError(fmt::format(
          "{}: no value can be written for {}, which is not a parameter, species or compartment of its main model",
          file.string(), id));
    assign(model, element, value, attribute(xml.root(), "level") == "1");
  }
  if (xmlNode* list = child(model, "listOfInitialAssignments")) {
    for (xmlNode* assignment : children(list, "initialAssignment")) {
      if (values.contains(attribute(assignment, "symbol"))) remove(assignment);
    }
    if (children(list, "initialAssignment").empty()) remove(list);
  }
  xmlChar* bytes = nullptr;
  int size = 0;
  xmlDocDumpMemoryEnc(xml.root()->doc, &bytes, &size, "UTF-8");
  const std::unique_ptr<xmlChar, xmlFreeFunc> owned(bytes, xmlFree);
  return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

}  // namespace propsynth::io
