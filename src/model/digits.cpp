#include "propsynth/model/digits.hpp"

#include <fmt/format.h>

#include <charconv>

namespace propsynth::model {

double to_digits(double value, int digits) {
  fmt::basic_memory_buffer<char, 32> text;
  fmt::format_to(fmt::appender(text), "{:.{}g}", value, digits);
  std::from_chars(text.begin(), text.end(), value);
  return value;
}

}  // namespace propsynth::model
