#pragma once

#include <string>
#include <vector>

#include "propsynth/analysis/check.hpp"
#include "propsynth/analysis/stimuli.hpp"
#include "propsynth/analysis/translate.hpp"
#include "propsynth/synth/synthesize.hpp"

namespace propsynth::analysis {

/// What became of one species under one condition.
struct Change {
  enum class Status : std::uint8_t { changed, removed, added, uncompared, unchanged };

  std::string species;  ///< Its id in the new revision, if it is there.
  std::string condition;
  std::string name;
  Status status = Status::unchanged;  ///< Changed means that one of its own properties no longer holds.
  std::string shape_before;
  std::string shape_after;
  std::vector<Difference> differences;  ///< Largest first.
  double size = 0;
  std::string description;
  features::EnsembleSummary before;  ///< Times are in the new revision's unit.
  features::EnsembleSummary after;   ///< Only if it changed or was added.
};

/// One difference between the mathematics of two revisions.
struct Edit {
  std::string id;         ///< In the new revision, if it is there. A rate law's is its reaction's.
  std::string_view kind;  ///< As docs/files.md lists them.
  std::string before;     ///< A number or a formula. Empty if the element was added.
  std::string after;      ///< Empty if it was removed.
  /// Its share of the change. Missing if it cannot be made alone, as a new constant acts only through what reads it.
  std::optional<double> explains;
  bool has_effect = true;  ///< Under some condition.
};

struct Diff {
  Check check;                  ///< Of the old revision's properties on the new one.
  std::vector<Change> changes;  ///< By status, and largest first.
  std::vector<Edit> edits;      ///< The most consequential first.
  sim::Arms arms;               ///< Of the new revision, with any chosen conditions.
};

struct Revision {
  const model::Model& model;
  const sim::Arms& arms;          ///< With the same conditions in both revisions.
  properties::Document document;  ///< With a setup, and no properties.
  sim::Condition side;            ///< What is done to this revision alone. The setup has it too.
};

/// How the terms of one revision become those of the other.
struct Correspondence {
  Renames given;
  Renames found;
  UnitChanges units;

  [[nodiscard]] Renames renames() const;
};

Correspondence find_correspondence(const model::Model& before, const model::Model& after, const Renames& given);

/// A setup of the old revision, in the ids and units of the new one.
properties::Setup restated(properties::Setup setup, const Correspondence& terms, const model::Model& after);

struct DiffOptions {
  Correspondence terms;
  properties::Setup shared;  ///< Restated, and without what is done to one revision alone.
  StimulusOptions stimuli;
  Vocabulary vocabulary = nullptr;
};

/// `options` are for synthesis on the old revision, to horizons that suit both. Throws AnalysisError if that yields no
/// property.
Diff diff(const Revision& before, const Revision& after, synth::Options options, const DiffOptions& how = {});

}  // namespace propsynth::analysis
