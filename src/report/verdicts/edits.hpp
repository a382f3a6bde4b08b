// Wording for the edits of a diff, and for the ids that were followed.
#pragma once

#include "propsynth/report/check_report.hpp"

namespace propsynth::report {

/// "16.2 → 162", "added: A -> B; k*A" and so on.
std::string edit_words(const analysis::Edit& edit);

/// Of a text that is one finite number.
std::optional<double> number_in(std::string_view text);

/// "96%", or "under 1%"
std::string share_words(double share);

/// Those with an effect that were tried alone, or else all that could have been.
std::vector<const analysis::Edit*> main_edits(const CheckReport& findings);

/// A line for each of them, up to a screenful.
std::vector<std::string> edit_lines(const CheckReport& findings);

/// Sentences on the other edits, on renamed ids, and on the conditions that a diff chose.
std::vector<std::string> edit_notes(const CheckReport& findings);

}  // namespace propsynth::report
