#pragma once

#include <string>
#include <string_view>

namespace propsynth::synth {

/// A time in words, such as "4.5 min". `unit` is as `model::TimeUnit::name`, or empty if unknown.
std::string duration(double time, std::string_view unit);

}  // namespace propsynth::synth
