#pragma once

#include <string>
#include <vector>

#include "marks.hpp"

namespace propsynth::report {

/// Each curve is evenly spaced from `start` to `time`.
struct Series {
  std::string label;
  std::string colour;
  double time = 1;
  std::vector<double> line;
  std::vector<double> low;  ///< With `high`, an envelope. Both may be empty.
  std::vector<double> high;
  double start = 0;
  std::vector<std::pair<double, double>> dots;  ///< Single points, each as its place across and its value.
};

struct Plot {
  std::string title;
  std::string time_label;
  std::string value_label;
  std::vector<Series> series;
  std::vector<Mark> bands;      ///< Filled.
  std::vector<Mark> frames;     ///< Only outlined.
  bool is_logarithmic = false;  ///< What goes across is given as its logarithm to base 10.
};

/// An element that also stands alone as a file.
std::string to_svg(const Plot& plot);

}  // namespace propsynth::report
