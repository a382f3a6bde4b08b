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

enum class Layout : std::uint8_t { nested, rows, line };

/// Small groups of plain values share a line, which keeps a file short enough to review.
void append(std::string& text, const Json& json, std::size_t depth, Layout layout,
            std::initializer_list<std::string_view> row_keys = {}) {
  if (!json.is_structured() || json.empty()) {
    text += one_line(json);
    return;
  }
  const bool inline_it = layout == Layout::line || ((depth > 2 || json.is_array()) && json.size() <= 8 &&
                                                    std::ranges::none_of(json, &Json::is_structured));
  const std::string indent = inline_it ? "" : '\n' + std::string(2 * depth + 2, ' ');
  text += json.is_array() ? '[' : '{';
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (item != json.begin()) text += inline_it ? ", " : ",";
    text += indent;
    if (json.is_object()) text += one_line(item.key()) + ": ";
    const bool has_rows = json.is_object() && std::ranges::contains(row_keys, item.key());
    append(text, *item, depth + 1, layout != Layout::nested ? Layout::line : has_rows ? Layout::rows : Layout::nested);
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

std::string dump(const Json& json, std::initializer_list<std::string_view> row_keys) {
  std::string text;
  append(text, json, 0, Layout::nested, row_keys);
  return text + '\n';
}

}  // namespace propsynth::properties
