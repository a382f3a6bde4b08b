#pragma once

#include "propsynth/report/check_report.hpp"

namespace propsynth::cli {

/// The shell command that prints a result's counterexample. The arguments are the words that name the model.
std::string replay_command(std::span<const std::string> model_arguments, const report::CheckReport& findings,
                           const analysis::Result& result);

}  // namespace propsynth::cli
