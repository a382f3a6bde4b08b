#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <set>

#include "propsynth/error_context.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/properties/file.hpp"

namespace propsynth::properties {
namespace {

std::size_t find_unquoted(std::string_view line, char wanted) {
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') quoted = !quoted;
    if (line[i] == wanted && !quoted) return i;
  }
  return std::string::npos;
}

}  // namespace

Document from_lines(std::string_view text, const std::string& source) {
  std::vector<std::string> lines;
  boost::split(lines, boost::replace_all_copy(std::string(text), "\r\n", "\n"), boost::is_any_of("\r\n"));
  Document document{.is_plain_text = true};
  std::set<std::string> ids;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string line = boost::trim_copy(lines[i].substr(0, find_unquoted(lines[i], '#')));
    if (line.empty()) continue;
    Property property{.id = fmt::format("line-{}", i + 1), .formula = line};
    if (const std::size_t colon = find_unquoted(line, ':'); colon != std::string::npos && colon > 0)
      property = {.id = boost::trim_copy(line.substr(0, colon)), .formula = boost::trim_copy(line.substr(colon + 1))};
    in_context(fmt::format("{}: line {}", source, i + 1), [&] {
      if (boost::locale::conv::utf_to_utf<char>(line) != line)
        throw InputError("this is not UTF-8; save the file in that encoding");
      logic::parse(property.formula);
      if (!ids.insert(property.id).second)
        throw InputError(fmt::format("an earlier line also has the id \"{}\"", property.id));
    });
    document.properties.push_back(std::move(property));
  }
  return document;
}

}  // namespace propsynth::properties
