#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "edits.hpp"
#include "failures.hpp"
#include "propsynth/report/text.hpp"
#include "report/markdown.hpp"
#include "report/phrases.hpp"

namespace propsynth::report {
std::string check_markdown(const CheckReport& findings) {
  using markdown::escaped, markdown::most_rows, markdown::table;
  const analysis::Check& check = findings.check;
  std::string text = fmt::format("### {} {}\n\n", check.all_hold() ? "✅" : "❌", escaped(check.model.file));
  if (const std::string opening = headline(findings).text; !opening.empty())
    text += fmt::format("**{}**\n\n", escaped(opening));
  text += totals(findings) + '\n';
  for (const std::string& warning : check.warnings | std::views::take(most_rows))
    text += fmt::format("\nWarning: {}\n", escaped(warning));

  std::vector<std::string> rows;
  for (const analysis::Edit* edit : main_edits(findings))
    rows.push_back(fmt::format("| {} | {} | {} |", escaped(edit->id), escaped(edit_words(*edit)),
                               edit->explains.transform(share_words).value_or("")));
  text += table("| Edit | Change | Explains |", std::exchange(rows, {}));
  for (const std::string& note : edit_notes(findings)) text += fmt::format("\n{}\n", escaped(note));
  for (const analysis::Change& change : findings.changes) {
    if (change.status == analysis::Change::Status::unchanged) continue;
    rows.push_back(
        fmt::format("| {} | {} | {} |", escaped(label(change)), name(change.status), escaped(change.description)));
  }
  text += table("| Species | Status | How |", std::exchange(rows, {}));

  const std::vector<FailedSpecies> failed = failed_species(findings);
  for (const FailedSpecies& species : findings.changes.empty() ? std::span(failed) : std::span<const FailedSpecies>())
    rows.push_back(
        fmt::format("| {} | {} | {} |", escaped(species.label()), species.share(), escaped(species.words())));
  text += table("| Species | Failing | How |", std::exchange(rows, {}));

  std::string replay;
  for (const analysis::Result* next : failures_in_order(findings, failed)) {
    const analysis::Result& result = *next;
    rows.push_back(fmt::format("| {} | {}, {} | {} |", escaped(label(result)), name(result.evidence.verdict),
                               tally(check, result), escaped(message(result))));
    if (replay.empty() && can_replay(findings, result))
      replay = fmt::format("\nTo see {} fail:\n\n    {}\n", escaped(label(result)), printable(findings.replay(result)));
  }
  return text + table("| Property | Verdict | What goes wrong |", std::move(rows)) + replay;
}

}  // namespace propsynth::report
