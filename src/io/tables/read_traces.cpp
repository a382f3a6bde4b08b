#include "propsynth/io/read_traces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <map>
#include <set>

#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"
#include "propsynth/io/table.hpp"

namespace propsynth::io {
namespace {

/// Not those of remarks, which have no number in any row.
std::vector<std::size_t> value_columns(const Table& table) {
  const std::array keys{table.find("time"), table.find("sample"), table.find("condition")};
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < table.header.size(); ++i) {
    const auto has_number = [&](const Table::Row& row) {
      return starts_like_number(row.cells[i]) || table.to_number(row.cells[i]);
    };
    if (std::ranges::any_of(table.rows, has_number) && !std::ranges::contains(keys, i)) columns.push_back(i);
  }
  if (columns.empty() || table.rows.empty()) throw InputError(table.file + ": it has no values");
  return columns;
}

model::Model model_for(const Table& table) {
  model::Model model;
  model.id = model.file = "traces";
  for (const std::size_t column : value_columns(table)) {
    const std::string& name = table.header[column];
    if (name.find_first_of("\"\r\n") != std::string::npos)
      throw InputError(fmt::format("{}: no formula could name the column {:?}", table.file, name));
    model.add({.id = name, .kind = model::Kind::species, .is_amount = true});
    model.observables.push_back(name);
  }
  return model;
}

void add_runs(const Table& table, model::Traces& traces) {
  std::vector<std::size_t> columns;
  for (const std::string& name : traces.model.observables) {
    const auto exact = std::ranges::find(table.header, name);
    columns.push_back(exact != table.header.end() ? exact - table.header.begin() : table.column(name));
  }
  if (value_columns(table).size() != columns.size())
    throw InputError(table.file + ": it has columns that the first file lacks");
  const std::size_t time = table.column("time");
  const std::optional<std::size_t> sample = table.find("sample");
  const std::optional<std::size_t> condition = table.find("condition");

  std::map<std::pair<std::string, std::string>, std::size_t> known;
  for (const Table::Row& row : table.rows) {
    if (sample && row.cells[*sample].empty()) table.fail(row, *sample, "it is empty");
    const std::pair key(condition ? row.cells[*condition] : "", sample ? row.cells[*sample] : "");
    const auto [found, is_new] = known.try_emplace(key, traces.runs.size());
    if (is_new)
      traces.runs.push_back({sample ? fmt::format("{}, sample {}", table.file, key.second) : table.file,
                             key.first,
                             {},
                             std::vector<std::vector<double>>(columns.size())});
    model::Trace& run = traces.runs[found->second];
    const double now = table.number(row, time);
    if (!std::isfinite(now)) table.fail(row, time, "expected a finite number");
    if (!run.times.empty() && now < run.times.back())
      table.fail(row, time, "time goes back; give each run a file of its own, or a number in a column 'sample'");
    run.times.push_back(now);
    for (std::size_t i = 0; i < columns.size(); ++i) run.curves[i].push_back(table.number(row, columns[i]));
  }
}

}  // namespace

model::Traces read_traces(std::span<const std::filesystem::path> files) {
  model::Traces traces;
  std::set<std::filesystem::path> seen;
  for (const std::filesystem::path& file : files) {
    // It would count as more evidence, and could be both fitted to and certified on.
    if (std::error_code ignored; !seen.insert(weakly_canonical(absolute(file), ignored)).second)
      throw InputError(file.string() + ": it is given twice");
    const Table table = read_table(file, "time");
    if (traces.runs.empty()) traces.model = model_for(table);
    add_runs(table, traces);
  }
  std::string digests;
  for (model::Trace& run : traces.runs) {
    if (run.times.back() == run.times.front())
      throw InputError(run.origin + ": it has only one time (columns called sample or condition tell the runs apart)");
    const double start = run.times.front();
    for (double& time : run.times) time -= start;
    const auto digest = [&](const std::vector<double>& values) {
      digests += sha256({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
    };
    digest(run.times);
    std::ranges::for_each(run.curves, digest);
  }
  traces.model.sha256 = sha256(digests);
  return traces;
}

}  // namespace propsynth::io
