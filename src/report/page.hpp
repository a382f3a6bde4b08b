#pragma once

#include "plot.hpp"
#include "propsynth/report/html.hpp"

namespace propsynth::report {

struct Entry {
  std::string tag;
  std::string sentence;
  std::string formula;
  std::string evidence;
  std::string message;
  std::string replay;
  bool failed = false;
};

/// A species' plot, beside its properties.
struct Card {
  std::string change;
  Plot plot;
  std::vector<Entry> entries;
};

/// The table is left out if it has no rows.
std::string page(const Index& head, std::span<const std::string> notes, std::span<const Card> cards);

inline constexpr const char* blue = "#0072b2";
inline constexpr const char* grey = "#777777";
inline constexpr const char* red = "#b03000";

/// With its labels, and nothing drawn yet.
Plot empty_plot(const model::Model& model, const std::string& species, const std::string& condition);

/// Does nothing for a sketch without curves.
void draw(Plot& plot, const synth::Sketch& sketch, const std::string& label, const std::string& colour);

/// Fills the bands of a shape or of someone's own formula, and outlines the windows of a guard's levels.
void draw(Plot& plot, const properties::Property& property, const synth::Sketch& sketch);

/// What the pictures show, and which population.
std::vector<std::string> legend(const properties::Setup& setup);

}  // namespace propsynth::report
