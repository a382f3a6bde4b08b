#pragma once

#include <map>
#include <string>

#include "io/xml.hpp"

namespace propsynth::io {

/// By id: the database entries that an element is said to be, or to be a version of, as one text.
std::map<std::string, std::string> read_annotations(const Xml& sbml);

}  // namespace propsynth::io
