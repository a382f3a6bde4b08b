#pragma once

#include <optional>
#include <string>
#include <vector>

#include "propsynth/model/trajectories.hpp"
#include "propsynth/properties/evidence.hpp"
#include "propsynth/sim/setup.hpp"

namespace propsynth::properties {

struct ModelReference {
  std::string id;
  std::string file;  ///< Without its folder.
  std::string sha256;
};

/// With the model, all that is needed to repeat a run.
struct Setup {
  std::optional<double> time;  ///< Missing only from a file written by hand.
  std::size_t points = model::Grid{}.points;
  std::string time_unit;  ///< Empty if the model does not say.
  double probability = 0.9;
  double threshold = 100;
  sim::Setup population;
  std::vector<std::string> varied_parameters;  ///< A record of what `population` varied.
};

/// The classifier's opinion of one template.
struct Vote {
  std::string shape;
  int votes = 0;
  double confidence = 0;
};

/// Only `id` and `formula` are required. What is empty is not written.
struct Property {
  std::string id;
  std::vector<std::string> species;
  std::string kind;  ///< "shape", "guard" or "relation".
  std::string template_id;
  std::string formula;
  std::string description;
  std::optional<double> time;         ///< Replaces the setup's.
  std::optional<std::size_t> points;  ///< Replaces the setup's.
  std::vector<Vote> votes;            ///< Best first.
  std::optional<Evidence> evidence;
};

struct Skipped {
  std::string species;
  std::string reason;
};

/// The contents of a properties file.
struct Document {
  ModelReference model;
  Setup setup;
  std::vector<Property> properties;
  std::vector<Skipped> skipped;
  std::vector<std::string> unknown_fields;  ///< The places of those that reading passed over. Not written.
};

}  // namespace propsynth::properties
