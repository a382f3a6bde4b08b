#pragma once

#include "plot.hpp"
#include "propsynth/report/html.hpp"

namespace propsynth::report {

struct Entry {
  std::string tag;
  std::string sentence;
  std::string formula;
  std::string evidence;
  std::string message;
  std::string replay;
  bool failed = false;
};

/// A species' plot, beside its properties.
struct Card {
  std::string change;
  std::string figures;
  Plot plot;
  std::vector<Entry> entries;
  std::pair<std::string, std::string> subject;  ///< Its species and condition.
};

/// The table is left out if it has no rows.
std::string page(const Index& head, std::span<const std::string> notes, std::span<const Card> cards);

}  // namespace propsynth::report
