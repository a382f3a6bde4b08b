#include "propsynth/properties/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "propsynth/io/controls.hpp"
#include "propsynth/model/digits.hpp"

#include <nlohmann/json.hpp>

namespace propsynth::properties {
namespace {

/// JSON itself escapes only some of the characters that act on a terminal.
std::string one_line(const Json& json) {
  return io::replace_controls(json.dump(-1, ' ', false, Json::error_handler_t::replace),
                              [](char32_t c) { return fmt::format("\\u{:04x}", static_cast<unsigned>(c)); });
}

/// Small groups of plain values share a line, which keeps a file short enough to review.
void append(std::string& text, const Json& json, std::size_t depth) {
  if (!json.is_structured() || json.empty()) {
    text += one_line(json);
    return;
  }
  const bool inline_it =
      (depth > 2 || json.is_array()) && json.size() <= 8 && std::ranges::none_of(json, &Json::is_structured);
  const std::string indent = inline_it ? "" : '\n' + std::string(2 * depth + 2, ' ');
  text += json.is_array() ? '[' : '{';
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (item != json.begin()) text += inline_it ? ", " : ",";
    text += indent;
    if (json.is_object()) text += one_line(item.key()) + ": ";
    append(text, *item, depth + 1);
  }
  if (!inline_it) text.append(indent, 0, indent.size() - 2);
  text += json.is_array() ? ']' : '}';
}

}  // namespace

Json number(double value) {
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json rounded(double value, int digits) {
  return std::isfinite(value) ? number(model::to_digits(value, digits)) : Json();
}

std::string dump(const Json& json) {
  std::string text;
  append(text, json, 0);
  return text + '\n';
}

}  // namespace propsynth::properties
