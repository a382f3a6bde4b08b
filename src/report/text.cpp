#include "propsynth/report/text.hpp"
#include "propsynth/model/time_unit.hpp"

#include <fmt/format.h>

#include <cmath>

#include "propsynth/io/controls.hpp"

namespace propsynth::report {

std::string nothing_varies(Vocabulary vocabulary) {
  return hinted("Nothing varied, so all samples are one curve", {{Setting::vary_parameters, "5% would spread them"}},
                vocabulary) +
         '.';
}

std::string exercise_line(const properties::Exercise& counts, Vocabulary vocabulary) {
  const bool is_all = counts.tried == counts.total;
  return fmt::format(
      "The properties notice a threefold change in {} of {} {}{}{}{}.", counts.noticed, counts.tried,
      counts.counts_rules ? "rate rule" : "reaction", counts.tried == 1 ? "" : "s",
      is_all ? "" : fmt::format(", a sample of {}", counts.total),
      counts.noticed < counts.total && vocabulary != nullptr ? " (propsynth coverage shows what nothing guards)" : "");
}

std::string guards_nothing(const properties::Exercise& counts, Vocabulary vocabulary) {
  return hinted(fmt::format("the properties guard nothing: they would still hold with any one {} three times as fast, "
                            "so the model needs a stimulus",
                            counts.counts_rules ? "rate rule" : "reaction"),
                {{Setting::set}, {Setting::at}, {Setting::condition}}, vocabulary);
}

std::string horizon_chosen(Vocabulary vocabulary) {
  return hinted("chosen from the dynamics", {{Setting::time, "sets another"}}, vocabulary);
}

std::string horizon_note(const model::Horizon& horizon, std::string_view time_unit, Vocabulary vocabulary) {
  return fmt::format("Horizon {}{}, {}.", model::duration(horizon.time, time_unit),
                     horizon.points ? fmt::format(", {} points", *horizon.points) : "", horizon_chosen(vocabulary));
}

std::string paint(std::string_view text, Colour colour, bool enabled) {
  return enabled ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text) : std::string(text);
}

std::string printable(std::string_view text) {
  return io::replace_controls(text, [](char32_t c) { return std::string(c == '\t' || c == '\n' ? " " : "?"); });
}

std::string progress_bar(std::size_t done, std::size_t total, double seconds_left) {
  constexpr std::size_t width = 30;
  const std::size_t filled = width * done / total;
  const auto seconds = std::lround(seconds_left);
  return fmt::format("{:█<{}}{:░<{}} {} of {}{}", "", filled, "", width - filled, done, total,
                     seconds_left < 0 ? "" : fmt::format(", about {}:{:02} left", seconds / 60, seconds % 60));
}

std::vector<std::string> sample_warnings(const smc::SampleCounts& counts) {
  std::vector<std::string> lines;
  if (counts.failed > 0) {
    lines.push_back(fmt::format("{} of {} samples failed to integrate; sample {}: {}", counts.failed, counts.samples,
                                counts.first_failed, counts.first_failure));
  }
  if (counts.redrawn > 0) {
    lines.push_back(
        fmt::format("{} of {} samples were drawn again because they started with a negative species, or outside the "
                    "domain of a rate law",
                    counts.redrawn, counts.samples));
  }
  return lines;
}

}  // namespace propsynth::report
