#include "propsynth/io/controls.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <utility>

namespace propsynth::io {
namespace {

bool is_control(char32_t c) {
  constexpr std::pair<char32_t, char32_t> ranges[] = {
      {0, 0x1F}, {0x7F, 0x9F}, {0x61C, 0x61C}, {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}, {0xFFFE, 0xFFFF}};
  return std::ranges::any_of(ranges, [c](const auto& range) { return range.first <= c && c <= range.second; });
}

}  // namespace

std::string replace_controls(std::string_view text, std::string (*replacement)(char32_t)) {
  namespace utf = boost::locale::utf;
  std::string result;
  for (const char* next = text.begin(); next != text.end();) {
    const char* start = next;
    const utf::code_point c = utf::utf_traits<char>::decode(next, text.end());
    if (c == utf::illegal || c == utf::incomplete) {
      next = start + 1;
      result += '?';
    } else if (is_control(c)) {
      result += replacement(c);
    } else {
      result.append(start, next);
    }
  }
  return result;
}

}  // namespace propsynth::io
