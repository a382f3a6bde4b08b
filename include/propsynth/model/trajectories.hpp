#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "propsynth/model/spline.hpp"

namespace propsynth::model {

/// Evenly spaced observations from 0 to `time`.
struct Grid {
  double time = 1;
  std::size_t points = 201;

  /// Continues at the same spacing past the last point.
  [[nodiscard]] double at(std::size_t k) const {
    return k + 1 == points ? time : time * static_cast<double>(k) / static_cast<double>(points - 1);
  }
  [[nodiscard]] double spacing() const { return at(1); }
  /// With rounding error forgiven.
  [[nodiscard]] bool covers(double moment) const { return moment <= time + 1e-6 * spacing(); }
  [[nodiscard]] std::vector<double> times(std::size_t count) const {
    std::vector<double> result(count);
    for (std::size_t k = 0; k < count; ++k) result[k] = at(k);
    return result;
  }
  [[nodiscard]] std::vector<double> times() const { return times(points); }
  bool operator==(const Grid&) const = default;
};

/// What a claim is about: the whole curve, or evenly spaced observations from 0 to `time` if there are `points`.
struct Horizon {
  double time = 1;
  std::optional<std::size_t> points;

  /// For a table or a picture, which needs points in either case.
  [[nodiscard]] Grid grid() const { return {time, points.value_or(Grid{}.points)}; }
  bool operator==(const Horizon&) const = default;
};

/// Consecutive samples, observed at the same times.
struct Trajectories {
  std::uint64_t first = 0;  ///< The first sample's number.
  std::size_t samples = 0;
  std::size_t columns = 0;
  std::size_t points = 0;
  /// By sample, then column, then point. NaN from where a sample failed.
  std::vector<double> values;
  /// For each sample, why and when it failed; empty if it did not.
  std::vector<std::string> failures;
  /// How many of the samples were drawn again because they started with a negative species.
  std::size_t redrawn = 0;
  /// By sample and then column, if whole curves were asked for. They end where a sample failed.
  std::vector<Spline> splines;
  /// By sample, if it was recorded: the only times at which its whole curves are known.
  std::vector<std::vector<double>> recorded_times;

  /// Makes room for other samples, keeping the memory.
  void reset(std::uint64_t first_sample, std::size_t sample_count, std::size_t column_count, std::size_t point_count) {
    first = first_sample;
    samples = sample_count;
    columns = column_count;
    points = point_count;
    values.resize(samples * columns * points);
    failures.assign(samples, "");
    redrawn = 0;
  }

  [[nodiscard]] bool failed(std::size_t sample) const { return !failures[sample].empty(); }
  [[nodiscard]] std::span<const double> curve(std::size_t sample, std::size_t column) const {
    return {values.data() + (sample * columns + column) * points, points};
  }
  [[nodiscard]] const Spline& spline(std::size_t sample, std::size_t column) const {
    return splines[sample * columns + column];
  }
};

}  // namespace propsynth::model
