#pragma once

#include "propsynth/synth/synthesize.hpp"

namespace propsynth::synth {

/// Stands for a template in the property below, which no file describes since it is about two conditions.
inline constexpr std::string_view multistable_id = "multistable";

/// The qualitative property that a species ends apart, at a time, under the nominal arm and under another. Nothing if
/// that cannot be certified.
std::optional<properties::Property> certify_multistability(const sim::Arm& nominal, const sim::Arm& other,
                                                           const std::string& species, double time,
                                                           const Options& options);

}  // namespace propsynth::synth
