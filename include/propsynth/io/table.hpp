// Tables as spreadsheets and simulators save them.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace propsynth::io {

struct Table {
  struct Row {
    std::size_t line = 0;
    std::vector<std::string> cells;  ///< Trimmed, and one for each column.
  };

  std::string file;
  char separator = ',';
  std::vector<std::string> header;
  std::vector<Row> rows;  ///< Without empty ones.

  /// In any letter case.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view column) const;
  /// Throws InputError if the table lacks it.
  [[nodiscard]] std::size_t column(std::string_view name) const;
  [[nodiscard]] std::optional<double> to_number(const std::string& cell) const;
  /// Throws InputError unless the cell holds one.
  [[nodiscard]] double number(const Row& row, std::size_t column) const;
  /// Throws InputError, which names the file, the line and the column.
  [[noreturn]] void fail(const Row& row, std::size_t column, std::string_view cause) const;
};

/// A column with such a cell holds values and not remarks, even if the cell is mistyped.
inline bool starts_like_number(std::string_view cell) { return cell.find_first_of("0123456789") < 2; }

/// A line of CSV in which a spreadsheet takes no cell for a formula.
std::string csv_line(std::span<const std::string> cells);

/// The header is the first row with a cell that reads `key`, in any letter case, between tabs, commas, semicolons or
/// spaces. What is above it is passed over. Throws InputError.
Table read_table(const std::filesystem::path& file, std::string_view key);

}  // namespace propsynth::io
