#include "sedml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <cmath>

#include "propsynth/error.hpp"

namespace propsynth::io {
namespace {

const xmlNode* with_id(const xmlNode* list, const std::string& id) {
  for (const xmlNode* element : children(list)) {
    if (attribute(element, "id") == id) return element;
  }
  return nullptr;
}

double number(const Xml& sedml, const xmlNode* element, const char* name) {
  double value = 0;
  if (boost::conversion::try_lexical_convert(boost::trim_copy(attribute(element, name)), value) && std::isfinite(value))
    return value;
  if (attribute(element, name).empty()) throw InputError(fmt::format("{}: {} is missing", sedml.place(element), name));
  throw InputError(fmt::format("{}: {} is '{}', not a number", sedml.place(element), name, attribute(element, name)));
}

bool is_remark(const xmlNode* element) { return name_of(element) == "notes" || name_of(element) == "annotation"; }

void append_new_xml(const xmlNode* change, xmlNode* parent) {
  for (xmlNode* element : children(child(change, "newXML"))) {
    xmlAddChild(parent, xmlDocCopyNode(element, parent->doc, 1));
  }
}

}  // namespace

std::optional<Experiment> Experiment::read(Xml sedml) {
  if (name_of(sedml.root()) != "sedML") {
    throw InputError(
        fmt::format("{}: this is not SED-ML: its root element is <{}>", sedml.label(), name_of(sedml.root())));
  }
  Experiment experiment(std::move(sedml));
  const Xml& xml = experiment.sedml_;
  const xmlNode* tasks = child(xml.root(), "listOfTasks");
  for (const xmlNode* task : children(tasks, "task")) {
    const xmlNode* run = with_id(child(xml.root(), "listOfSimulations"), attribute(task, "simulationReference"));
    if (run == nullptr || name_of(run) != "uniformTimeCourse") continue;
    if (number(xml, run, "initialTime") != 0) {
      throw InputError(fmt::format("{}: only time courses with an initialTime of 0 are supported", xml.place(run)));
    }
    experiment.horizon_ = number(xml, run, "outputEndTime");
    if (experiment.horizon_ <= 0) throw InputError(fmt::format("{}: outputEndTime must be positive", xml.place(run)));
    experiment.task_ = attribute(task, "id");
    experiment.other_tasks_ = children(tasks, "task").size() + children(tasks, "repeatedTask").size() - 1;
    experiment.collect_changes(task);
    return experiment;
  }
  return std::nullopt;
}

/// A model may be another with changes, whose own come first.
void Experiment::collect_changes(const xmlNode* task) {
  const xmlNode* models = child(sedml_.root(), "listOfModels");
  std::vector<const xmlNode*> lineage;
  model_source_ = attribute(task, "modelReference");
  while (const xmlNode* model = with_id(models, model_source_.substr(model_source_.starts_with('#') ? 1 : 0))) {
    if (std::ranges::contains(lineage, model)) break;
    lineage.push_back(model);
    for (const xmlNode* part : children(model)) {
      if (!is_remark(part) && name_of(part) != "listOfChanges")
        throw InputError(fmt::format("{}: a <model> has no part <{}>", sedml_.place(part), name_of(part)));
    }
    const std::vector<xmlNode*> own = children(child(model, "listOfChanges"));
    changes_.insert(changes_.begin(), own.begin(), own.end());
    model_source_ = attribute(model, "source");
  }
  if (lineage.empty())
    throw InputError(fmt::format("{}: the task's model '{}' is not defined", sedml_.place(task), model_source_));
  std::erase_if(changes_, is_remark);
  constexpr std::array known{"changeAttribute", "addXML", "changeXML", "removeXML"};
  for (const xmlNode* change : changes_) {
    if (!std::ranges::contains(known, name_of(change)))
      throw InputError(fmt::format("{}: this <{}> is not supported; give the value in a <changeAttribute>",
                                   sedml_.place(change), name_of(change)));
  }
}

void Experiment::change(Xml& model) const {
  for (const xmlNode* change : changes_) {
    const std::string_view kind = name_of(change);
    const std::string target = attribute(change, "target");
    // An attribute is set on its element, because the model may have left it to its default.
    const std::size_t at = kind == "changeAttribute" ? target.rfind("/@") : std::string::npos;
    const std::vector<xmlNode*> found = model.select(target.substr(0, at));
    if (found.size() != 1 || found[0]->type != XML_ELEMENT_NODE || found[0] == model.root()) {
      throw InputError(
          fmt::format("{}: the target {} is not one element of {}", sedml_.place(change), target, model.label()));
    }
    if (at != std::string::npos) {
      const std::string name = target.substr(at + 2);
      const bool is_start = name == "initialAmount" || name == "initialConcentration";
      if (is_start || name == "value" || name == "size") number(sedml_, change, "newValue");
      if (is_start) {
        for (const char* rival : {"initialAmount", "initialConcentration"}) xmlUnsetProp(found[0], xml_text(rival));
      }
      xmlSetProp(found[0], xml_text(name.c_str()), xml_text(attribute(change, "newValue").c_str()));
    } else if (kind == "addXML") {
      append_new_xml(change, found[0]);
    } else {
      append_new_xml(change, found[0]->parent);
      remove(found[0]);
    }
  }
}

std::string Experiment::summary() const {
  return fmt::format("the horizon ({}) and {} model change{} come from task '{}' of {}{}", horizon_, changes_.size(),
                     changes_.size() == 1 ? "" : "s", task_, sedml_.label(),
                     other_tasks_ == 0 ? "" : fmt::format("; its other tasks ({}) are not run", other_tasks_));
}

}  // namespace propsynth::io
