#include "edits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>

#include "propsynth/model/digits.hpp"
#include "report/stimuli.hpp"

namespace propsynth::report {
namespace {

using analysis::Edit;

constexpr std::size_t most_edits_listed = 8;

/// It only comes with a unit, or acts through the laws that read it.
bool is_bare(const Edit& edit) {
  if (edit.kind == "conversion") return true;
  return !edit.explains && edit.kind != "reaction" && edit.kind != "event" &&
         (edit.before.empty() || edit.after.empty());
}

/// A long formula keeps only the part around where it differs from the other.
std::string excerpt(const std::string& text, const std::string& other) {
  constexpr std::size_t longest = 70;
  constexpr std::size_t lead = 15;
  if (text.size() <= longest) return text;
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
  const std::size_t from = shared > 2 * lead ? shared - lead : 0;
  return fmt::format("{}{}{}", from > 0 ? "…" : "", text.substr(from, longest),
                     from + longest < text.size() ? "…" : "");
}

std::string listing(const CheckReport& findings, std::string_view title, std::vector<std::string> items) {
  const std::size_t count = items.size();
  if (!findings.shows_all) items.resize(std::min(count, most_edits_listed));
  return fmt::format("{}: {}{}.", title, fmt::join(items, ", "),
                     count > items.size() ? fmt::format(" and {} more", count - items.size()) : "");
}

}  // namespace

std::string edit_words(const Edit& edit) {
  if (edit.before.empty()) return fmt::format("added ({})", excerpt(edit.after, ""));
  if (edit.after.empty()) return fmt::format("removed ({})", excerpt(edit.before, ""));
  // A fitted value has many digits, of which a few tell it from the other.
  const auto [before, after] = std::pair(number_in(edit.before), number_in(edit.after));
  for (int digits = 4; before && after && digits < std::numeric_limits<double>::digits10; ++digits) {
    const auto [old, now] = std::pair(model::to_digits(*before, digits), model::to_digits(*after, digits));
    if (old != now) return fmt::format("{} → {}", old, now);
  }
  return fmt::format("{} → {}", excerpt(edit.before, edit.after), excerpt(edit.after, edit.before));
}

std::optional<double> number_in(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string share_words(double share) { return share < 0.005 ? "under 1%" : fmt::format("{:.0f}%", 100 * share); }

std::vector<const Edit*> main_edits(const CheckReport& findings) {
  std::vector<const Edit*> edits;
  for (const Edit& edit : findings.edits) {
    if (edit.has_effect && !is_bare(edit)) edits.push_back(&edit);
  }
  return edits;
}

std::vector<std::string> edit_lines(const CheckReport& findings) {
  const std::vector<const Edit*> edits = main_edits(findings);
  const std::size_t shown = findings.shows_all ? edits.size() : std::min(edits.size(), most_edits_listed);
  std::vector<std::string> lines;
  for (const Edit* edit : edits | std::views::take(shown))
    lines.push_back(fmt::format("{} {}{}", edit->id, edit_words(*edit),
                                edit->explains ? " explains " + share_words(*edit->explains) : ""));
  if (shown < edits.size())
    lines.push_back(hinted(fmt::format("… and {} more edits", edits.size() - shown),
                           {{Setting::all, "lists every one"}}, findings.vocabulary));
  return lines;
}

std::vector<std::string> edit_notes(const CheckReport& findings) {
  std::vector<std::string> notes;
  const auto list = [&](std::string_view title, const auto& is_listed) {
    std::vector<std::string> ids(std::from_range,
                                 findings.edits | std::views::filter(is_listed) | std::views::transform(&Edit::id));
    if (!ids.empty()) notes.push_back(listing(findings, title, std::move(ids)));
  };
  list("Edited with no effect under any condition", [](const Edit& edit) { return !edit.has_effect; });
  list("Taken to be converted with the unit", [](const Edit& edit) { return edit.kind == "conversion"; });
  list("Added", [](const Edit& edit) { return is_bare(edit) && edit.before.empty(); });
  list("Removed", [](const Edit& edit) { return is_bare(edit) && edit.after.empty(); });
  std::vector<std::string> renames;
  for (const auto& [from, to] : findings.check.renamed) renames.push_back(fmt::format("{} → {}", from, to));
  if (!renames.empty()) notes.push_back(listing(findings, "Renamed", std::move(renames)));
  if (findings.changes.empty()) return notes;
  if (findings.edits.empty()) notes.emplace_back("The mathematics was not edited.");
  if (!findings.check.all_hold() && main_edits(findings).empty() &&
      std::ranges::contains(findings.edits, "conversion", &Edit::kind))
    notes.emplace_back(
        "No other edit explains the change, so a constant was converted that should not be, or the reverse.");
  if (std::string line = chosen_line(findings.check.setup.conditions); !line.empty()) notes.push_back(std::move(line));
  return notes;
}

}  // namespace propsynth::report
