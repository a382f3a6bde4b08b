// Pages that need no network and no other file.
#pragma once

#include "propsynth/report/check_report.hpp"

namespace propsynth::report {

/// `is_scan` says that the conditions are doses, which then share a plot.
std::string synthesis_html(const synth::Synthesis& synthesis, const properties::Document& document,
                           const model::Model& model, bool is_scan);

/// Of a check, a diff or a calibration. Simulates a few samples of `findings.checked` to draw them.
std::string check_html(const CheckReport& findings);

struct Index {
  struct Row {
    std::vector<std::string> cells;
    std::string file;  ///< Relative to the page. The first cell links to it, unless it is empty.
    bool failed = false;
    std::optional<std::size_t> card;  ///< The number of one on the page, to link to instead.
  };

  std::string title;
  std::string summary;
  std::vector<std::string> header;
  std::vector<Row> rows;
  std::vector<std::string> headlines;
};

/// A table that sorts by any column.
std::string index_html(const Index& index);

}  // namespace propsynth::report
