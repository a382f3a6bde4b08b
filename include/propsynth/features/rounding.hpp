#pragma once

// Numbers that read well. Each result is the double that its short decimal spelling parses to.
namespace propsynth::features {

/// The nearest multiple of the largest power of ten within `resolution`, on one side of `value`.
double round_down(double value, double resolution);
double round_up(double value, double resolution);

/// The nearest of 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6 and 8 times a power of ten, on one side of a positive time.
double round_time_down(double time);
double round_time_up(double time);

/// Drops the digits that are only rounding error.
double tidy(double value);

}  // namespace propsynth::features
