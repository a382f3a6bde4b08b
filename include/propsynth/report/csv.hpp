#pragma once

#include <functional>
#include <string_view>

#include "propsynth/sim/engine.hpp"
#include "propsynth/smc/ensemble.hpp"

// Simulations as CSV. Numbers are the shortest that read back as the same double, the bytes do not depend on the
// number of threads, and memory does not grow with the number of samples.
namespace propsynth::report {

using Sink = std::function<void(std::string_view)>;

/// Passes on a table with `condition` as its first column, and with its header only if asked.
Sink under_condition(const std::string& condition, bool with_header, const Sink& sink);

/// `time,A,B,...` for a request of one sample. If that fails, writes nothing and throws AnalysisError.
void write_run(const sim::Engine& engine, const sim::Request& request, const Sink& sink);

/// `sample,time,A,B,...`, written as the samples arrive.
smc::SampleCounts write_samples(const sim::Engine& engine, const sim::Request& request, const Sink& sink);

/// `time,A-mean,A-sd,...`, with the sample standard deviation. Both are `nan` from where any sample failed.
smc::SampleCounts write_summary(const sim::Engine& engine, const sim::Request& request, const Sink& sink);

}  // namespace propsynth::report
