#include "propsynth/io/table.hpp"

#include <csv.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <set>

#include "io/limits.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"

namespace propsynth::io {
namespace {

constexpr std::size_t most_title_lines = 50;

using Rows = std::vector<Table::Row>;

/// Up to `most` rows that are not empty. Sets `unclosed` to the line of a quote that never ends.
Rows split(std::string_view text, char separator, std::size_t most, std::size_t& unclosed) {
  struct State {
    Rows rows;
    Table::Row row{.line = 1};
    std::size_t line = 1;
    bool skip_empty;
  } state{.skip_empty = separator == ' '};
  const auto take_cell = [](void* bytes, std::size_t size, void* data) {
    State& seen = *static_cast<State*>(data);
    std::string cell = boost::trim_copy(size == 0 ? std::string() : std::string(static_cast<const char*>(bytes), size));
    if (!(seen.skip_empty && cell.empty())) seen.row.cells.push_back(std::move(cell));
  };
  const auto end_row = [](int, void* data) {
    State& seen = *static_cast<State*>(data);
    if (!std::ranges::all_of(seen.row.cells, &std::string::empty)) seen.rows.push_back(std::move(seen.row));
    seen.row = {.line = seen.line};
  };

  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  std::size_t quotes = 0;
  // A line at a time, so that each row knows where it starts.
  for (; !text.empty() && state.rows.size() < most;) {
    std::size_t size = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    if (text.substr(size - 1, 2) == "\r\n") ++size;
    ++state.line;
    quotes += std::ranges::count(text.substr(0, size), '"');
    csv_parse(&parser, text.data(), size, take_cell, end_row, &state);
    text.remove_prefix(size);
  }
  unclosed = quotes % 2 == 1 && state.row.line + 1 < state.line ? state.row.line : 0;
  csv_fini(&parser, take_cell, end_row, &state);
  csv_free(&parser);
  return std::move(state.rows);
}

/// "Condition ID" is the heading conditionId.
bool is_heading(const std::string& cell, std::string_view name) {
  return boost::iequals(cell, name) ||
         boost::iequals(boost::erase_all_copy(boost::erase_all_copy(cell, " "), "_"), name);
}

/// BioNetGen and others mark the header as a comment.
void unmark(std::vector<std::string>& header) {
  if (header[0] == "#") header.erase(header.begin());
  if (!header.empty()) boost::trim_left_if(header[0], boost::is_any_of("# "));
}

/// The separator and line of the widest row that has the key, since a title may have it too.
std::optional<std::pair<char, std::size_t>> find_header(std::string_view text, std::string_view key) {
  std::optional<std::pair<char, std::size_t>> best;
  std::size_t widest = 0;
  std::size_t unclosed = 0;
  for (const char separator : {'\t', ',', ';', ' '}) {
    if (separator == ' ' && widest > 1) break;
    for (Table::Row& row : split(text, separator, most_title_lines, unclosed)) {
      unmark(row.cells);
      const auto width = row.cells.size() - std::ranges::count(row.cells, "");
      if (width < widest ||
          std::ranges::none_of(row.cells, [&](const std::string& cell) { return is_heading(cell, key); }))
        continue;
      if (width > widest || (best && best->first == separator && separator == ' ')) best = {separator, row.line};
      widest = width;
    }
  }
  return best;
}

}  // namespace

std::optional<std::size_t> Table::find(std::string_view column) const {
  const auto found = std::ranges::find_if(header, [&](const std::string& name) { return is_heading(name, column); });
  return found == header.end() ? std::nullopt : std::optional<std::size_t>(found - header.begin());
}

std::size_t Table::column(std::string_view name) const {
  if (const std::optional<std::size_t> found = find(name)) return *found;
  throw InputError(fmt::format("{}: there is no column '{}'; there are {:.300}", file, name,
                               fmt::to_string(fmt::join(header, ", "))));
}

std::optional<double> Table::to_number(const std::string& cell) const {
  // Semicolons separate cells where the comma is the decimal mark.
  const std::string plain = separator == ';' ? boost::replace_first_copy(cell, ",", ".") : cell;
  double value = 0;
  const auto [end, error] =
      std::from_chars(plain.data() + (plain.starts_with('+') ? 1 : 0), plain.data() + plain.size(), value);
  return error == std::errc{} && end == plain.data() + plain.size() ? std::optional(value) : std::nullopt;
}

double Table::number(const Row& row, std::size_t column) const {
  const std::string& cell = row.cells[column];
  if (const std::optional<double> value = to_number(cell)) return *value;
  fail(row, column,
       fmt::format("expected a number{}, found '{:.60}'",
                   cell.find(',') != std::string::npos ? " with a decimal point and no comma" : "", cell));
}

void Table::fail(const Row& row, std::size_t column, std::string_view cause) const {
  throw InputError(fmt::format("{}: line {}, column '{:.60}': {}", file, row.line, header[column], cause));
}

std::string csv_line(std::span<const std::string> cells) {
  std::string line;
  for (std::string cell : cells) {
    if (cell.find_first_of("=+-@\t\r") == 0) cell.insert(0, "'");
    std::string quoted(2 * cell.size() + 2, 0);
    quoted.resize(csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
    line += (cell.find_first_of(",;\"\r\n") == std::string::npos ? cell : quoted) + ',';
  }
  line.back() = '\n';
  return line;
}

Table read_table(const std::filesystem::path& file, std::string_view key) {
  const std::string text = read_text(file, limits::file_megabytes);
  const auto found = find_header(text, key);
  Table table{.file = file.string()};
  const auto refuse = [&](std::size_t line, std::string_view cause) {
    return InputError(fmt::format("{}: line {}: {}", table.file, line, cause));
  };
  if (!found) throw InputError(fmt::format("{}: there is no header row with a column '{}'", table.file, key));
  table.separator = found->first;
  std::size_t unclosed = 0;
  table.rows = split(text, table.separator, text.size(), unclosed);
  if (unclosed > 0) throw refuse(unclosed, "a quote is never closed");
  const auto first = std::ranges::find(table.rows, found->second, &Table::Row::line);
  std::vector<std::string> header = std::move(first->cells);
  unmark(header);
  table.rows.erase(table.rows.begin(), first + 1);

  std::set<std::string> names;
  for (const std::string& name : header) {
    if (!name.empty() && !names.insert(name).second)
      throw refuse(found->second, fmt::format("two columns are called '{:.60}'", name));
  }
  std::erase_if(table.rows, [](const Table::Row& row) { return row.cells[0].starts_with('#'); });
  for (Table::Row& row : table.rows) {
    std::vector<std::string> cells;
    row.cells.resize(std::max(row.cells.size(), header.size()));
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (i < header.size() && !header[i].empty()) {
        cells.push_back(std::move(row.cells[i]));
      } else if (!row.cells[i].empty()) {
        throw refuse(row.line, fmt::format("cell {}, '{:.60}', has no heading", i + 1, row.cells[i]));
      }
    }
    row.cells = std::move(cells);
  }
  std::erase(header, "");
  table.header = std::move(header);
  return table;
}

}  // namespace propsynth::io
