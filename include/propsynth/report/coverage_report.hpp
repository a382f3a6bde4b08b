// The results of `coverage`, in each form.
#pragma once

#include "propsynth/analysis/coverage.hpp"

namespace propsynth::report {

struct CoverageReport {
  const analysis::Coverage& coverage;
  std::optional<double> least;  ///< The share that has to be guarded.
  bool shows_all = false;
  Vocabulary vocabulary = nullptr;

  /// Properties that guard nothing, or that fail on the model as it is, never pass.
  [[nodiscard]] bool passes() const {
    return coverage.failing.empty() && coverage.guarded() > 0 && coverage.covered() >= least.value_or(0);
  }
};

std::string coverage_json(const CoverageReport& report);
std::string coverage_markdown(const CoverageReport& report);
std::string coverage_html(const CoverageReport& report);
/// For the terminal: the worst guarded elements, and the totals.
std::string coverage_summary(const CoverageReport& report, bool colour);

}  // namespace propsynth::report
