#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

#include "propsynth/properties/document.hpp"

// The pieces that other JSON documents share with the properties file.
namespace propsynth::properties {

using Json = nlohmann::ordered_json;

void to_json(Json& json, const ModelReference& model);
void to_json(Json& json, const Setup& setup);
void to_json(Json& json, const Evidence& evidence);
void to_json(Json& json, const Measurements& row);

/// A whole number is written as one, without ".0".
Json number(double value);

/// To so many significant digits. Null if it is not finite.
Json rounded(double value, int digits);

/// Indented, with a final newline. Each element of the lists under `row_keys` takes one line, so that a change to it
/// moves nothing else.
std::string dump(const Json& json, std::initializer_list<std::string_view> row_keys = {});

}  // namespace propsynth::properties
