#include "blocks.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <boost/algorithm/string/trim_all.hpp>

#include "propsynth/error.hpp"

namespace propsynth::io {
namespace {

std::string take_line(std::string_view& text) {
  const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  return boost::trim_fill_copy(std::string(line.substr(0, line.find('#'))), " ");
}

}  // namespace

bool has_net_blocks(std::string_view text) {
  while (!text.empty()) {
    const std::string line = take_line(text);
    if (line.find('<') < 4) return false;
    if (boost::istarts_with(line, "begin ")) return true;
  }
  return false;
}

NetBlocks read_net_blocks(std::string_view text) {
  NetBlocks blocks;
  std::string open;
  for (std::size_t number = 1; !text.empty(); ++number) {
    NetLine line{number, take_line(text)};
    for (; line.text.ends_with('\\'); ++number) line.text.replace(line.text.size() - 1, 1, take_line(text));
    const std::string lower = boost::to_lower_copy(line.text);
    if (lower.empty() || lower == "begin model" || lower == "end model") continue;
    if (lower.starts_with("begin ") || lower.starts_with("end ")) {
      const std::string expected = open.empty() ? "begin " : "end " + open;
      if (!lower.starts_with(expected))
        throw InputError(
            fmt::format("line {}: expected '{}', found '{:.60}'", number, boost::trim_copy(expected), line.text));
      open = open.empty() ? blocks.try_emplace(lower.substr(expected.size())).first->first : "";
    } else {
      blocks[open].push_back(std::move(line));
    }
  }
  if (!open.empty()) throw InputError(fmt::format("the file ends before 'end {}'", open));
  return blocks;
}

}  // namespace propsynth::io
