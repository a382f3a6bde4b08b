#include "propsynth/properties/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <set>

#include "propsynth/error_context.hpp"
#include "propsynth/io/table.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::properties {
namespace {

/// A spreadsheet's headings may have lost their letter case.
std::string quantity_for(const std::string& heading, const model::Model& model) {
  std::vector<std::string> ids;
  for (const model::Quantity& quantity : model.quantities) {
    if (boost::iequals(quantity.id, heading)) ids.push_back(quantity.id);
  }
  if (ids.size() == 1) return ids[0];
  model::observable(model, heading);
  return heading;
}

/// Neither its heading nor any of its cells could belong to a value.
bool holds_remarks(const io::Table& table, std::size_t column, const model::Model& model) {
  const auto is_value = [&](const io::Table::Row& row) {
    const std::string& cell = row.cells[column];
    return io::starts_like_number(cell) || (!cell.empty() && model.find(cell));
  };
  const auto is_heading = [&](const model::Quantity& quantity) {
    return boost::iequals(quantity.id, table.header[column]);
  };
  return std::ranges::none_of(table.rows, is_value) && std::ranges::none_of(model.quantities, is_heading);
}

/// PEtab allows NaN for the model's own value.
std::optional<double> value_in(const io::Table& table, const io::Table::Row& row, std::size_t column) {
  const std::string& cell = row.cells[column];
  if (cell.empty()) return std::nullopt;
  if (!table.to_number(cell) && std::isalpha(static_cast<unsigned char>(cell[0])) != 0)
    table.fail(row, column, fmt::format("'{:.60}' is neither a number nor one of the model's parameters", cell));
  const double value = table.number(row, column);
  if (std::isinf(value)) table.fail(row, column, "expected a finite number");
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

}  // namespace

bool is_condition_name(std::string_view name) {
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const auto allowed = [&](char c) {
    return is_word(c) || std::string_view(".=+-()").find(c) != std::string_view::npos;
  };
  return !name.empty() && is_word(name[0]) && std::ranges::all_of(name, allowed);
}

void require_condition_name(std::string_view name) {
  if (!is_condition_name(name))
    throw InputError(fmt::format(
        "'{:.60}' cannot name a condition; use letters, digits and _, and after the first also . = + - ( )", name));
}

std::vector<sim::Condition> read_conditions(const std::filesystem::path& file, const model::Model& model) {
  const io::Table table = io::read_table(file, "conditionId");
  if (table.rows.empty() || table.rows.size() > most_conditions)
    throw InputError(
        fmt::format("{}: expected 1 to {} conditions, found {}", table.file, most_conditions, table.rows.size()));
  const std::size_t names = table.column("conditionId");
  std::vector<sim::Condition> conditions;
  for (const io::Table::Row& row : table.rows) {
    in_context(fmt::format("{}: line {}", table.file, row.line), [&] { require_condition_name(row.cells[names]); });
    if (std::ranges::contains(conditions, row.cells[names], &sim::Condition::name))
      table.fail(row, names, "an earlier row has the same id");
    conditions.push_back({.name = row.cells[names]});
  }
  std::set<std::string> ids;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    if (column == names || column == table.find("conditionName") || holds_remarks(table, column, model)) continue;
    const std::string id = in_context(table.file, [&] { return quantity_for(table.header[column], model); });
    if (!ids.insert(id).second) throw InputError(fmt::format("{}: two columns stand for {}", table.file, id));
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      if (const std::string& cell = table.rows[i].cells[column]; !cell.empty() && model.find(cell)) {
        if (cell != id) conditions[i].follow[id] = cell;
      } else if (const std::optional<double> value = value_in(table, table.rows[i], column)) {
        conditions[i].set[id] = *value;
      }
    }
  }
  return conditions;
}

}  // namespace propsynth::properties
