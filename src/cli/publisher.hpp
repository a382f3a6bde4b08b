#pragma once

#include "commands.hpp"
#include "console.hpp"
#include "propsynth/io/output.hpp"

namespace propsynth::cli {

using OptionalPaths = std::vector<io::Output::OptionalPath>;

/// The files that no output may replace: those that the options name, and some others.
OptionalPaths inputs_of(const Options& options, const study::SynthesisSettings& synthesis, OptionalPaths others = {});

/// Writes verdicts in each form asked for. The files are opened first, so that a bad path costs no work.
class Publisher {
 public:
  Publisher(const Options& given, const ReportFiles& files, OptionalPaths inputs);

  /// For other files, which are committed with the rest.
  io::Outputs& outputs() { return outputs_; }

  /// `model` is the file that was checked.
  Status publish(const study::Verdicts& verdicts, const std::filesystem::path& model, const Console& console);

 private:
  using Format = std::string (*)(const report::CheckReport&);

  std::optional<std::filesystem::path> sedml_;
  bool shows_all_;
  io::Outputs outputs_;
  std::vector<std::pair<io::Output*, Format>> formats_;
};

}  // namespace propsynth::cli
