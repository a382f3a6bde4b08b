#include "markdown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "propsynth/report/text.hpp"

namespace propsynth::report::markdown {

/// CommonMark lets a backslash take the meaning from any ASCII punctuation.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    if (std::string_view(R"(\`*_[]<>&|~#$!@:)").find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string table(std::string_view header, std::vector<std::string> rows) {
  if (rows.empty()) return "";
  const std::string rest = rows.size() > most_rows ? fmt::format("\nAnd {} more.\n", rows.size() - most_rows) : "";
  rows.resize(std::min(rows.size(), most_rows));
  const std::vector<std::string_view> rule(std::ranges::count(header, '|') - 1, "---");
  return fmt::format("\n{}\n| {} |\n{}\n{}", header, fmt::join(rule, " | "), fmt::join(rows, "\n"), rest);
}

}  // namespace propsynth::report::markdown
