#pragma once

#include "propsynth/properties/document.hpp"

namespace propsynth::features {

/// If the conditions differ only in the value of one quantity, each species' responses to it, the most telling first.
std::vector<properties::DoseResponse> dose_responses(std::span<const properties::Measurements> measurements,
                                                     std::span<const sim::Condition> conditions);

/// Gives a response its Hill curve, by least squares, or else says why none applies.
void fit_hill(properties::DoseResponse& response);

double response_at(const properties::DoseResponse::Hill& hill, double dose);

}  // namespace propsynth::features
