#include "annotations.hpp"

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <set>

namespace propsynth::io {
namespace {

/// An entry has been written as a URN and as several URLs over the years, all of which end in its accession.
std::string accession_of(const std::string& resource) {
  const std::string text = boost::replace_all_copy(boost::to_lower_copy(resource), "%3a", ":");
  return text.substr(text.find_last_of(":/") + 1);
}

std::set<std::string> entries_of(const xmlNode* element) {
  std::set<std::string> entries;
  for (const xmlNode* relation : children(child(child(child(element, "annotation"), "RDF"), "Description"))) {
    if (name_of(relation) != "is" && name_of(relation) != "isVersionOf") continue;
    for (const xmlNode* item : children(child(relation, "Bag")))
      entries.insert(accession_of(attribute(item, "resource")));
  }
  return entries;
}

}  // namespace

std::map<std::string, std::string> read_annotations(const Xml& sbml) {
  std::map<std::string, std::string> annotations;
  for (const char* list : {"listOfCompartments", "listOfSpecies", "listOfParameters", "listOfReactions"}) {
    for (const xmlNode* element : children(child(child(sbml.root(), "model"), list)))
      annotations[attribute(element, "id")] = boost::join(entries_of(element), " ");
  }
  return annotations;
}

}  // namespace propsynth::io
