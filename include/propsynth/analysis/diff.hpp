#pragma once

#include <string>
#include <vector>

#include "propsynth/analysis/check.hpp"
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

struct Diff {
  Check check;                  ///< Of the old revision's properties on the new one.
  std::vector<Change> changes;  ///< By status, and largest first.
};

struct Revision {
  const model::Model& model;
  const sim::Arms& arms;          ///< With the same conditions in both revisions.
  properties::Document document;  ///< With a setup, and no properties.
};

/// `options` are for synthesis on the old revision, to horizons that suit both. Throws AnalysisError if that yields no
/// property.
Diff diff(const Revision& before, const Revision& after, synth::Options options, const Renames& renames = {},
          Vocabulary vocabulary = nullptr);

}  // namespace propsynth::analysis
