#pragma once

#include "commands.hpp"
#include "console.hpp"
#include "propsynth/io/output.hpp"
#include "propsynth/report/check_report.hpp"

namespace propsynth::cli {

/// Writes the results of a check in each form asked for. The files are opened first, so that a bad path costs no work.
class Publisher {
 public:
  Publisher(const Options& given, const ReportFiles& files, std::vector<io::Output::OptionalPath> inputs);

  /// For other files, which are committed with the rest.
  io::Outputs& outputs() { return outputs_; }

  /// `model` is the file that was checked.
  Status publish(report::CheckReport findings, const std::filesystem::path& model, const Console& console);

 private:
  using Format = std::string (*)(const report::CheckReport&);

  std::optional<std::filesystem::path> sedml_;
  io::Outputs outputs_;
  std::vector<std::pair<io::Output*, Format>> formats_;
};

}  // namespace propsynth::cli
