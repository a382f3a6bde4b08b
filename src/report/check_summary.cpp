#include <fmt/format.h>

#include <algorithm>

#include "propsynth/report/check_report.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::report {
namespace {

using properties::Verdict;

Colour colour_of(Verdict verdict) {
  return verdict == Verdict::holds ? Colour::green : verdict == Verdict::violated ? Colour::red : Colour::yellow;
}

std::string result_lines(const analysis::Result& result, std::size_t id_width, bool colour) {
  const properties::Evidence& evidence = result.evidence;
  const std::string verdict = fmt::format("{:<9}", name(evidence.verdict));
  std::string text = fmt::format("{}  {:<{}}  {} of {} samples", paint(verdict, colour_of(evidence.verdict), colour),
                                 printable(result.id), id_width, evidence.satisfied, evidence.samples);
  if (evidence.samples < smc::fewest_samples) text += fmt::format(" (a verdict needs {})", smc::fewest_samples);
  if (evidence.verdict != Verdict::holds) text += fmt::format("\n{:11}{}", "", printable(result.formula));
  return text + '\n';
}

}  // namespace

std::string check_summary(const analysis::Check& check, bool colour) {
  constexpr std::size_t widest_aligned_id = 40;
  std::size_t id_width = 1;
  for (const analysis::Result& result : check.results) {
    id_width = std::max(id_width, std::min(result.id.size(), widest_aligned_id));
  }
  std::string text;
  for (const analysis::Result& result : check.results) text += result_lines(result, id_width, colour);
  text += fmt::format("{} of {} hold with probability {} or more", check.count(Verdict::holds), check.results.size(),
                      check.setup.probability);
  for (const Verdict verdict : {Verdict::violated, Verdict::undecided}) {
    if (const std::size_t count = check.count(verdict)) text += fmt::format("; {} {}", count, name(verdict));
  }
  return text + ".\n";
}

}  // namespace propsynth::report
