#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "propsynth/report/text.hpp"
#include "propsynth/synth/duration.hpp"

namespace propsynth::cli {
namespace {

using report::Colour;

/// Whether a progress line is on the screen. There is one screen, however many consoles.
bool progress_shown = false;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

Console::Console(bool quiet)
    : quiet_(quiet),
      terminal_(isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb"),
      colour_(terminal_ && environment("NO_COLOR").empty()) {}

void Console::note(std::string_view text) const { summary(report::printable(text) + '\n'); }

void Console::chosen(const model::Horizon& horizon, std::string_view time_unit) const {
  note(fmt::format("Horizon {}{}, {}.", synth::duration(horizon.time, time_unit),
                   horizon.points ? fmt::format(", {} points", *horizon.points) : "", report::horizon_chosen));
}

void Console::warn(std::string_view text) const {
  if (warnings_ != nullptr) return warnings_->push_back(std::string(text));
  print(fmt::format("{} {}\n", report::paint("warning:", Colour::yellow, colour_), report::printable(text)));
}

void Console::warn(std::span<const std::string> lines) const {
  for (const std::string& line : lines) warn(line);
}

void Console::error(std::string_view text) const {
  print(fmt::format("{} {}\n", report::paint("error:", Colour::red, colour_), report::printable(text)));
}

void Console::summary(std::string_view text) const {
  if (!quiet_) print(text);
}

void Console::progress(std::string_view text) const {
  const bool show = terminal_ && !quiet_ && !text.empty();
  print(show ? report::paint(text, Colour::dim, colour_) : "");
  progress_shown = show;
}

void Console::print(std::string_view text) const {
  if (terminal_ && std::exchange(progress_shown, false)) std::fputs("\r\x1b[K", stderr);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace propsynth::cli
