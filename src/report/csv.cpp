#include "propsynth/report/csv.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "moments.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/table.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::report {
namespace {

/// Appends a comma and a number.
void append(std::string& text, double value) {
  std::array<char, 32> field{','};
  // Processors disagree on the sign of a NaN.
  char* end = fmt::format_to(field.data() + 1, FMT_COMPILE("{}"), std::isnan(value) ? std::abs(value) : value);
  text.append(field.data(), end);
}

std::string header(std::string_view start, const sim::Request& request,
                   std::initializer_list<std::string_view> suffixes = {""}) {
  std::vector<std::string> names;
  for (const std::string& column : request.views.front().columns) {
    for (const std::string_view suffix : suffixes) names.push_back(printable(column) + std::string(suffix));
  }
  return std::string(start) + (names.empty() ? "\n" : ',' + io::csv_line(names));
}

std::vector<std::string> time_fields(const sim::Request& request) {
  std::vector<std::string> fields;
  fields.reserve(request.views.front().times.size());
  for (const double time : request.views.front().times) fields.push_back(fmt::to_string(time));
  return fields;
}

std::string rows(const model::Trajectories& batch, std::span<const std::string> times, bool numbered) {
  constexpr std::size_t usual_field_bytes = 22;
  std::string text;
  text.reserve(batch.samples * batch.points * (batch.columns + 2) * usual_field_bytes);
  for (std::size_t sample = 0; sample < batch.samples; ++sample) {
    const std::string number = numbered ? fmt::format("{},", batch.first + sample) : "";
    for (std::size_t point = 0; point < batch.points; ++point) {
      text += number;
      text += times[point];
      for (std::size_t column = 0; column < batch.columns; ++column) append(text, batch.curve(sample, column)[point]);
      text += '\n';
    }
  }
  return text;
}

}  // namespace

Sink under_condition(const std::string& condition, bool with_header, const Sink& sink) {
  return [=, in_header = true](std::string_view lines) mutable {
    std::string text;
    for (std::size_t size = 0; !lines.empty(); lines.remove_prefix(size), in_header = false) {
      size = lines.find('\n') + 1;
      if (!in_header || with_header)
        text.append(in_header ? "condition" : condition).append(",").append(lines.substr(0, size));
    }
    sink(text);
  };
}

void write_run(const sim::Engine& engine, const sim::Request& request, const Sink& sink) {
  engine.run(request, [&](const sim::Batch& views) -> sim::InOrder {
    const model::Trajectories& batch = views.front();
    return [&] {
      if (batch.failed(0)) throw AnalysisError("the model fails to integrate: " + batch.failures[0]);
      sink(header("time", request));
      sink(rows(batch, time_fields(request), false));
      return true;
    };
  });
}

smc::SampleCounts write_samples(const sim::Engine& engine, const sim::Request& request, const Sink& sink) {
  const std::vector<std::string> times = time_fields(request);
  smc::SampleCounts counts;
  engine.run(request, [&](const sim::Batch& views) -> sim::InOrder {
    const model::Trajectories& batch = views.front();
    return [&, text = rows(batch, times, true)] {
      if (counts.samples == 0) sink(header("sample,time", request));
      counts.add(batch);
      sink(text);
      return true;
    };
  });
  return counts;
}

smc::SampleCounts write_summary(const sim::Engine& engine, const sim::Request& request, const Sink& sink) {
  const std::size_t points = request.views.front().times.size();
  Moments total(request.views.front().columns.size() * points);
  smc::SampleCounts counts;
  engine.run(request, [&](const sim::Batch& views) -> sim::InOrder {
    const model::Trajectories& batch = views.front();
    return [&, moments = Moments(batch)] {
      counts.add(batch);
      total.merge(moments);
      return true;
    };
  });

  std::string text = header("time", request, {"-mean", "-sd"});
  for (std::size_t point = 0; point < points; ++point) {
    text += fmt::to_string(request.views.front().times[point]);
    for (std::size_t column = 0; column < request.views.front().columns.size(); ++column) {
      append(text, total.mean(column * points + point));
      append(text, total.standard_deviation(column * points + point));
    }
    text += '\n';
  }
  sink(text);
  return counts;
}

}  // namespace propsynth::report
