#include "placeholders.hpp"

#include <fmt/format.h>

#include "propsynth/error.hpp"

namespace propsynth::synth {

std::string expand(std::string_view text, const Substitute& substitute) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{', done)) {
    const std::size_t close = text.find_first_of("{}", open + 1);
    if (close == std::string_view::npos || text[close] != '}') {
      throw InputError(fmt::format("the {{ at column {} is never closed", open + 1));
    }
    result += text.substr(done, open - done);
    result += substitute(text.substr(open + 1, close - open - 1));
    done = close + 1;
  }
  return result += text.substr(done);
}

}  // namespace propsynth::synth
