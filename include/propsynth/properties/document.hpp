#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "propsynth/logic/measure.hpp"
#include "propsynth/model/identity.hpp"
#include "propsynth/model/trajectories.hpp"
#include "propsynth/properties/evidence.hpp"
#include "propsynth/properties/vote.hpp"
#include "propsynth/sim/setup.hpp"

namespace propsynth::properties {

inline constexpr std::array<std::string_view, 4> kinds{"shape", "guard", "relation", "qualitative"};

struct ModelReference {
  std::string id;
  std::string file;  ///< Without its folder.
  std::string sha256;
};

/// What a model did after the horizons of its properties, so that it is not taken for a change.
struct LateActions {
  std::set<std::string> species;  ///< That it acted on, or that moved suddenly.
  std::set<double> times;         ///< The set times at which it did.
};

/// How many reactions a set of properties notices, when each is made three times as fast.
struct Exercise {
  std::size_t noticed = 0;
  std::size_t tried = 0;      ///< In a large model, only a sample of them.
  std::size_t total = 0;      ///< Of those that can act on what is described.
  bool counts_rules = false;  ///< The model has no reactions, so its rate rules stand in for them.

  [[nodiscard]] bool guards_nothing() const { return noticed == 0 && tried > 0; }
};

/// What synthesis was asked for, so that an update can ask for the same.
struct Recipe {
  std::vector<std::string> species;  ///< Patterns, as given. None selects all that can change.
  std::vector<std::string> kinds;    ///< None means all.
  std::string template_id;           ///< If one was forced.
  double slack = 0;
  bool time_given = false;
  std::vector<std::string> analysed;        ///< What `species` selected. Whatever else it selects later is new.
  std::optional<LateActions> late_actions;  ///< Missing if that was not looked into.
  std::optional<Exercise> exercise;         ///< Likewise.
};

/// With the model, all that is needed to repeat a run.
struct Setup {
  std::optional<double> time;         ///< Missing only from a file written by hand.
  std::optional<std::size_t> points;  ///< If missing, formulas are about the whole curve.
  std::string time_unit;              ///< Empty if the model does not say.
  double probability = 0.9;
  double threshold = 100;
  sim::Protocol population;
  std::vector<std::string> varied_parameters;  ///< A record of what `population` varied.
  Recipe recipe;
  std::vector<sim::Condition> conditions;
  double start = 0;  ///< Where the part that is described begins, and with it each measurement's default window.
};

/// Only `id` and `formula` are required. What is empty is not written.
struct Property {
  std::string id;
  std::vector<std::string> species;
  std::string kind;  ///< One of `kinds`.
  std::string template_id;
  std::string formula;
  std::string description;
  std::optional<double> time;         ///< Replaces the setup's.
  std::optional<std::size_t> points;  ///< Replaces the setup's.
  std::vector<Vote> votes;            ///< Best first.
  std::optional<Evidence> evidence;
  std::string hash;                            ///< The `fingerprint` of the formula as it was synthesized.
  std::string extra;                           ///< A user's own fields, as a JSON object.
  std::string condition;                       ///< Empty for one that is to hold under all that were not chosen.
  std::vector<double> shares;                  ///< Of the samples, for each outcome of a disjunction.
  std::optional<std::uint64_t> share_samples;  ///< That the shares were counted on.
};

/// Whether what is stated for one condition, or for none, is meant for the arm of another.
inline bool applies(std::string_view stated, std::string_view arm, const Setup& setup) {
  return stated.empty() ? !chosen_as(setup.conditions, arm) : stated == arm;
}

struct Skipped {
  std::string species;
  std::string reason;
  std::string condition;
};

/// What one species did under one condition, from the setup's start to `time`.
struct Measurements {
  std::string species;
  std::string name;
  std::string condition;
  std::string behaviour;  ///< The template of its main qualitative property, if it has one.
  double time = 1;
  logic::Figures figures;  ///< Medians over some samples.
};

/// One measurement of one species at each dose of a scan.
struct DoseResponse {
  /// The four-parameter curve `bottom + (top - bottom) / (1 + (ec50 / dose)^coefficient)`.
  struct Hill {
    double ec50 = 1;
    double coefficient = 1;
    double bottom = 0;  ///< At a dose of 0, so that it is above `top` for an inhibition.
    double top = 1;
    bool is_resolved = true;  ///< Otherwise the doses step over the rise, and the coefficient is a lower bound.
  };

  std::string species;
  std::string parameter;
  logic::Measure measure = logic::Measure::final;
  std::vector<double> doses;  ///< Increasing.
  std::vector<double> values;
  std::optional<Hill> hill;
  std::string why_no_fit;
};

/// The contents of a properties file.
struct Document {
  ModelReference model;
  Setup setup;
  std::vector<Property> properties;
  std::vector<Skipped> skipped;
  std::vector<std::string> unknown_fields;  ///< The places of those that reading passed over. Not written.
  std::string extra;                        ///< A user's own fields, as a JSON object.
  bool is_plain_text = false;               ///< It was read from a list of formulas.
  std::string source = "the properties";    ///< What messages call it, such as its file. Not written.
  std::vector<Measurements> measurements;
  std::vector<DoseResponse> dose_responses;  ///< They follow from the measurements, and so are not read.
  std::vector<model::Identity> identities;   ///< Of the quantities that it mentions.
  std::string values_digest;                 ///< With those: the model's `digest_of_values`.
};

/// `A.sustained`, or `A.responds.B`.
std::string generated_id(std::string_view template_id, const std::vector<std::string>& species);

/// The same for formulas that differ only in spacing or redundant parentheses.
std::string fingerprint(std::string_view formula);

/// Whether a property was synthesized and its formula has not been edited since.
bool is_generated(const Property& property);

/// By species: the longest horizon of the properties that were synthesized about it alone. Beside chosen
/// conditions, only those of one arm count.
std::map<std::string, double> synthesized_horizons(std::span<const Property> properties, double usual_time,
                                                   std::span<const sim::Condition> conditions, std::string_view arm);

}  // namespace propsynth::properties
