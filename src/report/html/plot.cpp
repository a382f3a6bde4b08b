#include "plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/markup.hpp"

namespace propsynth::report {
namespace {

constexpr double left = 64;
constexpr double right = 468;
constexpr double top = 14;
constexpr double bottom = 216;
constexpr std::size_t most_strokes = 200;
constexpr std::size_t legend_columns = 4;

/// Short enough for the edge of the picture.
std::string power_label(double exponent) {
  const bool is_far = std::abs(exponent) > 2 && exponent == std::round(exponent);
  return is_far ? fmt::format("1e{}", exponent) : fmt::format("{:.3g}", std::pow(10, exponent));
}

/// From values to a position in the picture.
struct Axis {
  double low;
  double high;
  double from;
  double to;

  [[nodiscard]] double at(double value) const {
    return std::lerp(from, to, std::clamp((value - low) / (high - low), 0.0, 1.0));
  }

  [[nodiscard]] Markup ticks(bool is_logarithmic = false) const {
    const double decade = std::pow(10, std::floor(std::log10((high - low) / 3)));
    double step = decade * ((high - low) / decade > 15 ? 5 : (high - low) / decade > 7 ? 2 : 1);
    if (is_logarithmic && std::floor(high) > std::ceil(low)) step = std::max(step, 1.0);
    Markup list = Markup::type::list;
    for (int n = 0; n < 10 && (std::ceil(low / step) + n) * step <= high + 1e-9 * step; ++n) {
      const double value = (std::ceil(low / step) + n) * step + 0.0;
      list.push_back(object({{"at", fmt::format("{:.1f}", at(value))},
                             {"label", is_logarithmic ? power_label(value) : fmt::format("{:.6g}", value)}}));
    }
    return list;
  }
};

Axis value_axis(const Plot& plot) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  const auto include = [&](double value) {
    if (!(std::abs(value) < 1e300)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  };
  for (const Series& series : plot.series) {
    for (const auto* curve : {&series.line, &series.low, &series.high}) std::ranges::for_each(*curve, include);
    for (const auto& dot : series.dots) include(dot.second);
  }
  for (const Mark& mark : plot.bands) {
    include(mark.low);
    include(mark.high);
  }
  if (low > high) low = high = 0;
  const double room = std::max({0.04 * (high - low), 1e-3 * std::abs(high), high == 0 && low == 0 ? 1 : 1e-300});
  return {low - room, high + room, bottom, top};
}

/// Of several points that fall on one stroke it keeps the extremes, so that no spike is lost.
std::string points(std::span<const double> curve, const Series& of, const Axis& x, const Axis& y,
                   bool backwards = false) {
  std::vector<std::size_t> kept;
  const std::size_t stride = std::max<std::size_t>(1, 2 * (curve.size() / (2 * most_strokes)));
  for (std::size_t k = 0; k < curve.size(); k += stride) {
    const auto [least, most] = std::ranges::minmax_element(curve.subspan(k, std::min(stride, curve.size() - k)));
    for (const auto& at : {std::min(least, most), std::max(least, most)}) kept.push_back(&*at - curve.data());
  }
  kept.erase(std::ranges::unique(kept).begin(), kept.end());
  if (backwards) std::ranges::reverse(kept);
  std::string text;
  for (const std::size_t k : kept) {
    if (!std::isnan(curve[k]))
      text += fmt::format(
          "{:.0f},{:.1f} ",
          x.at(std::lerp(of.start, of.time, static_cast<double>(k) / static_cast<double>(curve.size() - 1))),
          y.at(curve[k]));
  }
  return text;
}

Markup boxes(std::span<const Mark> marks, const Axis& x, const Axis& y) {
  constexpr double thinnest = 3;
  Markup list = Markup::type::list;
  for (const Mark& mark : marks) {
    // A band with one edge is drawn as that edge.
    const double low = y.at(std::isinf(mark.low) ? mark.high : mark.low);
    const double high = y.at(std::isinf(mark.high) ? mark.low : mark.high);
    const double width = std::max(x.at(mark.times.to) - x.at(mark.times.from), thinnest);
    const double height = std::max(low - high, thinnest);
    const std::string place = fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")",
                                          (x.at(mark.times.from) + x.at(mark.times.to) - width) / 2,
                                          (low + high - height) / 2, width, height);
    list.push_back(object({{"place", place}, {"throughout", mark.throughout}, {"missed", mark.is_missed}}));
  }
  return list;
}

}  // namespace

std::string to_svg(const Plot& plot) {
  const Axis x{std::ranges::min(plot.series, {}, &Series::start).start,
               std::ranges::max(plot.series, {}, &Series::time).time, left, right};
  const Axis y = value_axis(plot);
  Markup series = Markup::type::list;
  for (std::size_t i = 0; i < plot.series.size(); ++i) {
    const Series& next = plot.series[i];
    Markup dots = Markup::type::list;
    for (const auto& [place, value] : next.dots)
      dots.push_back(fmt::format(R"(cx="{:.1f}" cy="{:.1f}")", x.at(place), y.at(value)));
    series.push_back(
        object({{"colour", next.colour},
                {"label", text(next.label)},
                {"dots", dots},
                {"line", points(next.line, next, x, y)},
                {"envelope", points(next.low, next, x, y) + points(next.high, next, x, y, true)},
                {"legend", fmt::format("{},{}", 64 + 102 * (i % legend_columns), 266 + 14 * (i / legend_columns))}}));
  }
  return render(
      Page::plot,
      object({{"title", text(plot.title)},
              {"height", std::to_string(262 + 14 * ((plot.series.size() + legend_columns - 1) / legend_columns))},
              {"time_label", text(plot.time_label)},
              {"value_label", text(plot.value_label)},
              {"time_ticks", x.ticks(plot.is_logarithmic)},
              {"value_ticks", y.ticks()},
              {"bands", boxes(plot.bands, x, y)},
              {"frames", boxes(plot.frames, x, y)},
              {"series", series}}));
}

}  // namespace propsynth::report
