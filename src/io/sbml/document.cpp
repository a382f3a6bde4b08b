#include "document.hpp"

#include <fmt/format.h>
#include <sbml/conversion/ConversionProperties.h>
#include <sbml/packages/comp/common/CompExtensionTypes.h>
#include <sbml/packages/comp/util/SBMLResolver.h>
#include <sbml/packages/comp/util/SBMLResolverRegistry.h>
#include <sbml/packages/comp/util/SBMLUri.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <mutex>

#include "io/limits.hpp"
#include "propsynth/error.hpp"

namespace propsynth::io {
namespace {

namespace fs = std::filesystem;

bool is_decoration(const xmlNode* element) {
  const std::string_view name = name_of(element);
  if (name == "annotation") {
    // Before Level 3 Version 2, functions such as rateOf could only be named in an annotation.
    return std::ranges::none_of(children(element), [](const xmlNode* part) {
      return boost::contains(namespace_of(part), "sbml.org/annotations/");
    });
  }
  return name == "notes" || name == "annotations" || name == "message" || name == "listOfLayouts" ||
         name == "listOfGroups";
}

/// libsbml reads a number up to the first character that does not fit, so 0,5 would silently be 0.
void require_number(const Xml& xml, xmlNode* number) {
  const std::string type = attribute(number, "type");
  for (const xmlNode* part = number->children; part != nullptr; part = part->next) {
    const std::string text = part->type == XML_TEXT_NODE ? content_of(part) : "";
    if (text.find_first_not_of("0123456789", text.find_first_not_of("+-")) == std::string::npos) continue;
    const bool is_mantissa = type == "e-notation" && part->next != nullptr;
    if (!is_number(text) || type == "rational" || (type == "e-notation" && !is_mantissa))
      throw InputError(fmt::format("{}: '{:.60}' is not a valid number here", xml.place(number), text));
    if (type == "integer") xmlUnsetProp(number, xml_text("type"));
  }
}

/// Most of a published file, and most of its validation errors, are in parts that mean nothing to a simulation.
void strip_decoration(const Xml& xml, xmlNode* parent) {
  const std::vector<xmlNode*> elements = children(parent);
  if (name_of(parent) == "apply" && elements.size() > limits::operands) {
    throw InputError(
        fmt::format("{}: an operator has more operands than the limit of {}", xml.place(parent), limits::operands));
  }
  if (name_of(parent) == "cn") require_number(xml, parent);
  xmlUnsetProp(parent, xml_text("sboTerm"));
  for (xmlNode* element : elements) {
    if (is_decoration(element)) {
      remove(element);
    } else if (name_of(element) != "annotation") {
      strip_decoration(xml, element);
    }
  }
}

/// Before the fbc package, flux-balance models had rate laws that only named their bounds or their solution.
bool has_flux_placeholders(const Xml& xml) {
  return !xml.select(
                 "/s:sbml/s:model/s:listOfReactions/s:reaction[1]/s:kineticLaw"
                 "[contains(., 'FLUX_VALUE') or contains(., 'OBJECTIVE_COEFFICIENT')]")
              .empty();
}

void refuse_other_kinds(const Xml& xml) {
  if (name_of(xml.root()) != "sbml") {
    throw InputError(fmt::format("{}: this is not SBML: its root element is <{}>", xml.label(), name_of(xml.root())));
  }
  const xmlNode* model = child(xml.root(), "model");
  if (child(model, "listOfQualitativeSpecies") != nullptr) {
    throw AnalysisError(
        fmt::format("{}: this is a logical (qualitative) model; it has no kinetics to simulate", xml.label()));
  }
  if (child(model, "listOfObjectives") != nullptr || child(model, "listOfFluxBounds") != nullptr ||
      has_flux_placeholders(xml)) {
    throw AnalysisError(fmt::format("{}: this is a flux-balance model; it has no kinetics to simulate", xml.label()));
  }
  for (const xmlAttr* flag = xml.root()->properties; flag != nullptr; flag = flag->next) {
    const auto* node = reinterpret_cast<const xmlNode*>(flag);
    if (name_of(node) != "required" || !is_true(content_of(node))) continue;
    if (!boost::contains(namespace_of(node), "/comp/") && !boost::contains(namespace_of(node), "/l3v2extendedmath/")) {
      throw AnalysisError(fmt::format("{}: the model needs an SBML package that is not supported: {}", xml.label(),
                                      namespace_of(node)));
    }
  }
}

bool is_harmless(const SBMLError& error) {
  if (!error.isError() && !error.isFatal()) return true;
  if (error.getPackage() != "core" && error.getPackage() != "comp" && !error.getPackage().empty()) return true;
  switch (error.getErrorId()) {
    case L3PackageOnLowerSBML:
    case InvalidMetaidSyntax:
    case InvalidUnitIdSyntax:
    case InvalidUnitKind:
    case InvalidUnitsValue:
    case AllowedAttributesOnUnit:
    case EmptyListElement:
    case EmptyListOfUnits:
    case EmptyListInReaction:
    case EmptyListInKineticLaw:
    case IncorrectOrderInModel:
    case IncorrectOrderInReaction:
    case IncorrectOrderInKineticLaw:
    case IncorrectOrderInEvent: return true;
    default: return error.getCategory() == LIBSBML_CAT_UNITS_CONSISTENCY;
  }
}

/// libsbml states the general rule first, and what broke it after a reference to the specification.
std::string cause_of(const SBMLError& error) {
  std::string text = error.getMessage();
  if (const std::size_t reference = text.find("Reference:"); reference != std::string::npos) {
    const std::string detail = boost::trim_copy(text.substr(std::min(text.find('\n', reference), text.size())));
    text = detail.empty() ? text.substr(0, reference) : detail;
  }
  std::ranges::replace(text, '\n', ' ');
  return boost::trim_copy(text);
}

void throw_first_error(const SBMLDocument& document, const std::string& label) {
  for (unsigned i = 0; i < document.getNumErrors(); ++i) {
    const SBMLError& error = *document.getError(i);
    if (!is_harmless(error))
      throw InputError(fmt::format("{}:{}: invalid SBML: {}", label, error.getLine(), cause_of(error)));
  }
}

std::unique_ptr<SBMLDocument> parse(Xml& xml, const fs::path& path) {
  refuse_other_kinds(xml);
  strip_decoration(xml, xml.root());
  // Some tools leave the Level 3 flags of diagram packages on a Level 2 file.
  if (attribute(xml.root(), "level") != "3") {
    while (xmlAttr* flag = xmlHasProp(xml.root(), xml_text("required"))) xmlRemoveProp(flag);
  }
  std::unique_ptr<SBMLDocument> document(SBMLReader().readSBMLFromString(xml.text()));
  throw_first_error(*document, xml.label());
  if (document->getModel() == nullptr) throw InputError(fmt::format("{}: the SBML has no <model>", xml.label()));
  document->setLocationURI(path.string());
  return document;
}

/// Takes the place of libsbml's own resolver, so that submodel files get the same guards as the main one.
class LocalResolver : public SBMLResolver {
 public:
  LocalResolver(const Source& source, std::exception_ptr& failure) : source_(&source), failure_(&failure) {}

  [[nodiscard]] SBMLResolver* clone() const override { return new LocalResolver(*this); }

  [[nodiscard]] SBMLDocument* resolve(const std::string& uri, const std::string& base) const override {
    return guarded([&] {
      const fs::path path = source_->resolve(uri, base);
      Xml xml(source_->read(path), source_->label(path));
      return parse(xml, path).release();
    });
  }

  [[nodiscard]] SBMLUri* resolveUri(const std::string& uri, const std::string& base) const override {
    return guarded([&] { return new SBMLUri(source_->resolve(uri, base).string()); });
  }

 private:
  template <class Action>
  auto guarded(Action action) const -> decltype(action()) {
    try {
      return action();
    } catch (const std::exception&) {
      if (!*failure_) *failure_ = std::current_exception();
      return nullptr;
    }
  }

  const Source* source_;
  std::exception_ptr* failure_;
};

/// Flattening copies each instance, so a few definitions that use each other twice would never finish.
void count_submodels(const Model& model, std::size_t depth, std::size_t& count, const std::string& label) {
  const auto* parts = static_cast<const CompModelPlugin*>(model.getPlugin("comp"));
  auto* document = const_cast<SBMLDocument*>(model.getSBMLDocument());
  auto* definitions = static_cast<CompSBMLDocumentPlugin*>(document->getPlugin("comp"));
  if (parts == nullptr || definitions == nullptr) return;
  for (unsigned i = 0; i < parts->getNumSubmodels(); ++i) {
    if (++count > limits::submodels || depth >= limits::submodel_nesting) {
      throw InputError(fmt::format("{}: submodels contain themselves, or exceed the limit of {} instances or {} levels",
                                   label, limits::submodels, limits::submodel_nesting));
    }
    const std::string& reference = parts->getSubmodel(i)->getModelRef();
    ExternalModelDefinition* external = definitions->getExternalModelDefinition(reference);
    const Model* definition =
        external != nullptr ? external->getReferencedModel() : definitions->getModelDefinition(reference);
    if (definition != nullptr) count_submodels(*definition, depth + 1, count, label);
  }
}

void flatten(SBMLDocument& document, const Source& source, const std::string& label) {
  static std::mutex registry_in_use;
  const std::lock_guard lock(registry_in_use);
  std::exception_ptr failure;
  const LocalResolver resolver(source, failure);
  SBMLResolverRegistry& registry = SBMLResolverRegistry::getInstance();
  while (registry.getNumResolvers() > 0) registry.removeResolver(0);
  registry.addResolver(&resolver);

  std::size_t count = 0;
  count_submodels(*document.getModel(), 0, count, label);
  ConversionProperties properties;
  properties.addOption("flatten comp", true);
  properties.addOption("performValidation", false);
  properties.addOption("abortIfUnflattenable", "none");
  const int status = failure ? LIBSBML_OPERATION_FAILED : document.convert(properties);
  if (failure) std::rethrow_exception(failure);
  throw_first_error(document, label);
  if (status != LIBSBML_OPERATION_SUCCESS)
    throw InputError(fmt::format("{}: the submodels cannot be flattened", label));
}

}  // namespace

std::unique_ptr<SBMLDocument> read_document(Xml& xml, const fs::path& path, const Source& source) {
  std::unique_ptr<SBMLDocument> document = parse(xml, path);
  if (document->isPackageEnabled("comp")) flatten(*document, source, xml.label());
  return document;
}

}  // namespace propsynth::io
