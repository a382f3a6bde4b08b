// Puts populations and properties on plots.
#pragma once

#include "plot.hpp"
#include "propsynth/features/summary.hpp"
#include "propsynth/model/model.hpp"
#include "propsynth/properties/document.hpp"

namespace propsynth::report {

inline constexpr const char* blue = "#0072b2";
inline constexpr const char* grey = "#777777";
inline constexpr const char* red = "#b03000";

/// With its labels, and nothing drawn yet.
Plot empty_plot(const model::Model& model, const std::string& species, const std::string& condition);

/// Does nothing for a summary without curves.
void draw(Plot& plot, const features::EnsembleSummary& summary, const std::string& label, const std::string& colour);

/// Fills the bands of a shape or of someone's own formula, and outlines the windows of a guard's levels.
void draw(Plot& plot, const properties::Property& property, const features::EnsembleSummary& summary);

/// The measured points, and the fitted curve if there is one.
Plot response_plot(const model::Model& model, const properties::DoseResponse& response);

/// What the pictures show, and which population.
std::vector<std::string> legend(const properties::Setup& setup);

}  // namespace propsynth::report
