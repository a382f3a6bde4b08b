#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "propsynth/hint.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/smc/ensemble.hpp"

// Pieces of text for the terminal.
namespace propsynth::report {

/// A sentence.
std::string nothing_varies(Vocabulary vocabulary);

/// A sentence on how many reactions some properties notice.
std::string exercise_line(const properties::Exercise& counts, Vocabulary vocabulary);
/// The warning for properties that notice none.
std::string guards_nothing(const properties::Exercise& counts, Vocabulary vocabulary);

/// What to say after a horizon that nobody gave.
std::string horizon_chosen(Vocabulary vocabulary);

/// The same as a sentence with the horizon.
std::string horizon_note(const model::Horizon& horizon, std::string_view time_unit, Vocabulary vocabulary);

/// The values are ANSI codes.
enum class Colour : std::uint8_t { dim = 2, red = 31, green = 32, yellow = 33 };

std::string paint(std::string_view text, Colour colour, bool enabled);

/// As one line of valid UTF-8 with every control character replaced, so that a file's text can neither command the
/// terminal nor pass for a line of ours. Add newlines afterwards.
std::string printable(std::string_view text);

/// `seconds_left` is negative if it is not known.
std::string progress_bar(std::size_t done, std::size_t total, double seconds_left);

/// A line on failed samples and one on redrawn samples, where there were any.
std::vector<std::string> sample_warnings(const smc::SampleCounts& counts);

}  // namespace propsynth::report
