#include "console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "propsynth/report/text.hpp"

namespace propsynth::cli {
namespace {

using report::Colour;

/// Whether a progress line is on the screen. There is one screen, however many consoles.
bool progress_shown = false;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Each of `kept` stays as it is, and the text between them is made printable.
std::string printable_around(std::string_view text, std::initializer_list<std::string_view> kept) {
  std::string result;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto* found =
        std::ranges::find_if(kept, [&](std::string_view piece) { return text.substr(at).starts_with(piece); });
    if (found == kept.end()) continue;
    result.append(report::printable(text.substr(start, at - start))).append(*found);
    start = at + found->size();
    at = start - 1;
  }
  return result + report::printable(text.substr(start));
}

}  // namespace

std::string option_for(Setting setting) {
  std::string option = "--" + name_of(setting);
  std::ranges::replace(option, '_', '-');
  return option;
}

Console::Console(bool quiet)
    : quiet_(quiet),
      terminal_(isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb"),
      colour_(terminal_ && environment("NO_COLOR").empty()) {}

void Console::note(std::string_view text) const { summary(report::printable(text) + '\n'); }

study::Listener Console::listener() const {
  const auto show = [this](const study::Progress& now) {
    progress(now.activity.empty() ? report::progress_bar(now.done, now.total, now.seconds_left) : now.activity);
  };
  return {.note = [this](const std::string& text) { note(text); },
          .warn = [this](const std::string& text) { warn(text); },
          .progress = show,
          .vocabulary = option_for};
}

void Console::warn(std::string_view text) const {
  print(fmt::format("{} {}\n", report::paint("warning:", Colour::yellow, colour_), report::printable(text)));
}

void Console::warn(std::span<const std::string> lines) const {
  for (const std::string& line : lines) warn(line);
}

void Console::error(std::string_view text) const {
  print(fmt::format("{} {}\n", report::paint("error:", Colour::red, colour_), printable_around(text, {"\n  "})));
}

void Console::usage_error(std::string_view text) const {
  print(fmt::format("{} {}\n", report::paint("error:", Colour::red, colour_), printable_around(text, {"\n"})));
}

void Console::summary(std::string_view text) const {
  if (quiet_) return;
  print(colour_ ? printable_around(text, {"\n", "\x1b[0m", "\x1b[2m", "\x1b[31m", "\x1b[32m", "\x1b[33m"})
                : printable_around(text, {"\n"}));
}

void Console::progress(std::string_view text) const {
  const bool show = terminal_ && !quiet_ && !text.empty();
  print(show ? report::paint(report::printable(text), Colour::dim, colour_) : "");
  progress_shown = show;
}

void Console::print(std::string_view text) const {
  if (terminal_ && std::exchange(progress_shown, false)) std::fputs("\r\x1b[K", stderr);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace propsynth::cli
