#include <fmt/format.h>

#include <algorithm>

#include "io/bionetgen/blocks.hpp"
#include "io/limits.hpp"
#include "io/sedml.hpp"
#include "io/source.hpp"
#include "io/xml.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"
#include "propsynth/io/parameters.hpp"
#include "propsynth/model/select.hpp"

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

bool is_level_1(const Xml& xml) { return attribute(xml.root(), "level") == "1"; }

void put(xmlNode* element, const char* name, const std::string& value) {
  xmlSetProp(element, xml_text(name), xml_text(value.c_str()));
}

void put_species_value(const Xml& xml, xmlNode* species, double value, bool is_amount) {
  if (is_level_1(xml) && !is_amount) {
    const xmlNode* compartment =
        find_in(child(xml.root(), "model"), {"listOfCompartments"}, attribute(species, "compartment"));
    if (const std::string volume = attribute(compartment, "volume"); !volume.empty()) value *= std::stod(volume);
    is_amount = true;
  }
  xmlUnsetProp(species, xml_text(is_amount ? "initialConcentration" : "initialAmount"));
  put(species, is_amount ? "initialAmount" : "initialConcentration", fmt::to_string(value));
}

/// Removes the elements of a list that `is_unwanted` picks, and tells whether there were any. SBML has no empty lists.
bool prune(const xmlNode* owner, const char* list_name, const auto& is_unwanted) {
  xmlNode* list = child(owner, list_name);
  bool any = false;
  bool any_left = false;
  for (xmlNode* element : children(list)) {
    if (name_of(element) == "notes" || name_of(element) == "annotation") continue;
    const bool goes = is_unwanted(element);
    (goes ? any : any_left) = true;
    if (goes) remove(element);
  }
  if (any && !any_left) remove(list);
  return any;
}

xmlNode* constant_math(xmlDoc* document, double value) {
  xmlNode* math = xmlNewDocNode(document, nullptr, xml_text("math"), nullptr);
  xmlSetNs(math, xmlNewNs(math, xml_text("http://www.w3.org/1998/Math/MathML"), nullptr));
  xmlNewChild(math, math->ns, xml_text("cn"), xml_text(fmt::to_string(value).c_str()));
  return math;
}

/// Level 2 fixes the order of a model's lists, and at first also wanted a rule to precede those that read it.
void add_rule(xmlNode* model, const std::string& id, double value) {
  const auto insert = [&](xmlNode* parent, const char* name, std::initializer_list<std::string_view> successors) {
    xmlNode* element = xmlNewDocNode(model->doc, model->ns, xml_text(name), nullptr);
    const std::vector<xmlNode*> siblings = children(parent);
    const auto next = std::ranges::find_first_of(siblings, successors, {}, [](xmlNode* node) { return name_of(node); });
    return next == siblings.end() ? xmlAddChild(parent, element) : xmlAddPrevSibling(*next, element);
  };
  xmlNode* rules = child(model, "listOfRules");
  if (rules == nullptr) rules = insert(model, "listOfRules", {"listOfConstraints", "listOfReactions", "listOfEvents"});
  xmlNode* rule = insert(rules, "assignmentRule", {"assignmentRule", "rateRule", "algebraicRule"});
  put(rule, "variable", id);
  xmlAddChild(rule, constant_math(model->doc, value));
}

}  // namespace

EditedSbml::EditedSbml(const std::filesystem::path& file, const ReadOptions& options, const model::Model& model)
    : model_(&model) {
  const Source source(file);
  if (source.is_archive() || has_net_blocks(decode_text(source.read(source.path()))))
    throw InputError(file.string() + ": only an SBML file can be written with new values");
  if (source.digest() != model.sha256) throw InputError(file.string() + ": the file changed while it was read");
  xml_ = std::make_unique<Xml>(source.read(source.path()), file.string());
  if (!options.sedml) return;
  Xml sedml(read_bytes(*options.sedml, limits::file_megabytes), options.sedml->string());
  if (const auto experiment = Experiment::read(std::move(sedml))) experiment->change(*xml_);
}

EditedSbml::EditedSbml(EditedSbml&&) noexcept = default;
EditedSbml::~EditedSbml() = default;

void EditedSbml::refuse(const std::string& id, std::string_view why) const {
  throw InputError(fmt::format("{}: no value can be written for {}, {}", xml_->label(), id, why));
}

void EditedSbml::set(const std::string& column, double value) {
  const model::Observable given = model::observable(*model_, column);
  const model::Quantity& quantity = model_->quantities[given.quantity];
  const xmlNode* main = child(xml_->root(), "model");
  xmlNode* element = element_for(main, quantity.id);
  if (element == nullptr) refuse(column, "which is not a parameter, species or compartment of its main model");
  const auto assigns_it = [&](const xmlNode* assignment) { return attribute(assignment, "symbol") == quantity.id; };
  if (prune(main, "listOfInitialAssignments", assigns_it)) given_.insert(quantity.id);
  if (child(element, "replacedBy") != nullptr || (quantity.initial_is_assigned && !given_.contains(quantity.id)))
    refuse(column, "which takes its value from a submodel");
  if (quantity.kind == model::Kind::species) {
    put_species_value(*xml_, element, value, quantity.is_amount == (given.size_power(*model_) == 0));
  } else {
    const char* size = is_level_1(*xml_) ? "volume" : "size";
    put(element, quantity.kind == model::Kind::compartment ? size : "value", fmt::to_string(value));
  }
}

void EditedSbml::clamp(const std::string& column, double value) {
  set(column, value);
  const model::Observable given = model::observable(*model_, column);
  const std::string& id = model_->quantities[given.quantity].id;
  if (id.find('.') != std::string::npos) return;  // Nothing can change a local parameter.
  xmlNode* main = child(xml_->root(), "model");
  xmlNode* element = element_for(main, id);
  if (is_level_1(*xml_)) refuse(column, "which is clamped, in Level 1 of SBML");
  if (given.size_power(*model_) != 0) refuse(column, fmt::format("which is clamped; clamp {} itself", id));
  if (child(element, "listOfReplacedElements") != nullptr)
    refuse(column, "which is clamped and shared with a submodel");

  const auto changes_it = [&](const xmlNode* change) { return attribute(change, "variable") == id; };
  prune(main, "listOfRules", changes_it);
  prune(main, "listOfEvents", [&](const xmlNode* event) {
    return prune(event, "listOfEventAssignments", changes_it) && child(event, "listOfEventAssignments") == nullptr;
  });
  const bool is_species = model_->quantities[given.quantity].kind == model::Kind::species;
  put(element, "constant", is_species ? "false" : "true");
  if (!is_species) return;
  put(element, "boundaryCondition", "true");
  add_rule(main, id, value);
}

void EditedSbml::disable(const std::string& reaction) {
  const xmlNode* element = find_in(child(xml_->root(), "model"), {"listOfReactions"}, reaction);
  if (element == nullptr || child(element, "replacedBy") != nullptr)
    refuse(reaction, "which is not a reaction of its main model");
  xmlNode* law = child(element, "kineticLaw");
  if (law != nullptr && is_level_1(*xml_)) put(law, "formula", "0");
  if (xmlNode* math = child(law, "math")) xmlFreeNode(xmlReplaceNode(math, constant_math(law->doc, 0)));
}

std::string EditedSbml::text() const {
  xmlChar* bytes = nullptr;
  int size = 0;
  xmlDocDumpMemoryEnc(xml_->root()->doc, &bytes, &size, "UTF-8");
  const std::unique_ptr<xmlChar, xmlFreeFunc> owned(bytes, xmlFree);
  return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

}  // namespace propsynth::io
