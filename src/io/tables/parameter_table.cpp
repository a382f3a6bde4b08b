#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <cmath>
#include <set>

#include "propsynth/error_context.hpp"
#include "propsynth/io/parameters.hpp"
#include "propsynth/io/table.hpp"

namespace propsynth::io {
namespace {

/// A near miss is refused, since a table means something else without the column.
std::optional<std::size_t> optional_column(const Table& table, std::string_view name) {
  const auto is_near = [&](const std::string& heading) { return boost::istarts_with(heading, name.substr(0, 3)); };
  return std::ranges::any_of(table.header, is_near) ? table.column(name) : table.find(name);
}

bool is_estimated(const Table& table, const Table::Row& row) {
  const std::optional<std::size_t> column = optional_column(table, "estimate");
  if (!column) return true;
  const std::string& cell = row.cells[*column];
  if (table.to_number(cell) == 1 || boost::iequals(cell, "true")) return true;
  if (table.to_number(cell) == 0 || boost::iequals(cell, "false")) return false;
  table.fail(row, *column, fmt::format("expected 1 or 0, found '{:.60}'", cell));
}

}  // namespace

ParameterTable read_parameters(const std::filesystem::path& file, const model::Model& model) {
  const Table table = read_table(file, "parameterId");
  const std::size_t ids = table.column("parameterId");
  const std::optional<std::size_t> nominal = optional_column(table, "nominalValue");
  ParameterTable result;
  std::set<std::string> seen;
  for (const Table::Row& row : table.rows) {
    const std::string& id = row.cells[ids];
    if (id.empty() || !seen.insert(id).second)
      table.fail(row, ids, id.empty() ? "it is empty" : "an earlier row has the same id");
    if (!model.find(id)) {
      result.foreign.push_back(id);
    } else if (is_estimated(table, row)) {
      result.unknowns.push_back(
          {id, table.number(row, table.column("lowerBound")), table.number(row, table.column("upperBound"))});
      in_context(fmt::format("{}: line {}", table.file, row.line), [&] { result.unknowns.back().validate(model); });
    } else if (nominal && !row.cells[*nominal].empty() && std::isfinite(table.number(row, *nominal))) {
      result.fixed[id] = table.number(row, *nominal);
    }
  }
  if (result.unknowns.empty())
    throw InputError(fmt::format("{}: none of the model's parameters is to be estimated", table.file));
  return result;
}

}  // namespace propsynth::io
