#pragma once

#include <sbml/SBMLTypes.h>

#include <filesystem>
#include <memory>

#include "io/source.hpp"
#include "io/xml.hpp"

namespace propsynth::io {

// Some builds of libsbml have a namespace and some do not.
LIBSBML_CPP_NAMESPACE_USE

/// The model in `xml`, which is at `path` in `source`, with its submodels flattened.
/// Throws InputError for a fault that touches the mathematics, and AnalysisError for another kind of model.
std::unique_ptr<SBMLDocument> read_document(Xml& xml, const std::filesystem::path& path, const Source& source);

}  // namespace propsynth::io
