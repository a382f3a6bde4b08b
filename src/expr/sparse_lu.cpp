#include "propsynth/expr/sparse_lu.hpp"

#include <set>

namespace propsynth::expr {
namespace {

/// At each stage takes the diagonal entry whose elimination updates the fewest others.
std::vector<std::size_t> pivot_order(const SparseMatrix& matrix) {
  const std::size_t size = matrix.size();
  std::vector<std::set<std::size_t>> in_row(size);
  std::vector<std::set<std::size_t>> in_column(size);
  const auto fill = [&](std::size_t row, std::size_t column) {
    if (row != column && in_row[row].insert(column).second) in_column[column].insert(row);
  };
  for (std::size_t row = 0; row < size; ++row) {
    for (const auto& entry : matrix[row]) fill(row, entry.first);
  }

  std::vector<std::size_t> costs(size);
  std::set<std::pair<std::size_t, std::size_t>> candidates;
  const auto rank = [&](std::size_t i) {
    candidates.erase({costs[i], i});
    costs[i] = in_row[i].size() * in_column[i].size();
    candidates.emplace(costs[i], i);
  };
  for (std::size_t i = 0; i < size; ++i) rank(i);

  std::vector<std::size_t> order;
  while (!candidates.empty()) {
    const std::size_t pivot = candidates.extract(candidates.begin()).value().second;
    order.push_back(pivot);
    for (const std::size_t column : in_row[pivot]) in_column[column].erase(pivot);
    for (const std::size_t row : in_column[pivot]) {
      in_row[row].erase(pivot);
      for (const std::size_t column : in_row[pivot]) fill(row, column);
    }
    for (const std::size_t row : in_column[pivot]) rank(row);
    for (const std::size_t column : in_row[pivot]) rank(column);
  }
  return order;
}

}  // namespace

SparseLu::SparseLu(const SparseMatrix& matrix) {
  const std::vector<std::size_t> order = pivot_order(matrix);
  std::vector<std::size_t> stage_of(order.size());
  for (std::size_t stage = 0; stage < order.size(); ++stage) stage_of[order[stage]] = stage;

  for (std::size_t stage = 0; stage < order.size(); ++stage) {
    std::map<std::size_t, Expr> by_stage{{stage, 0}};
    for (const auto& [column, value] : matrix[order[stage]]) by_stage[stage_of[column]] = value;

    Row row{.index = order[stage]};
    auto entry = by_stage.begin();
    for (; entry->first < stage; ++entry) {
      row.lower.push_back({order[entry->first], entry->second});
      for (const Entry& above : rows_[entry->first].upper)
        by_stage[stage_of[above.column]] -= entry->second * above.value;
    }
    row.inverse_pivot = 1 / entry->second;
    for (auto last = std::prev(by_stage.end()); last != entry; --last) {
      row.upper.push_back({order[last->first], last->second * row.inverse_pivot});
    }
    rows_.push_back(std::move(row));
  }
}

// Both halves list their entries so that the value computed last is needed last.
void SparseLu::solve(std::vector<Expr>& x) const {
  for (const Row& row : rows_) {
    for (const Entry& entry : row.lower) x[row.index] -= entry.value * x[entry.column];
    x[row.index] *= row.inverse_pivot;
  }
  for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) {
    for (const Entry& entry : row->upper) x[row->index] -= entry.value * x[entry.column];
  }
}

}  // namespace propsynth::expr
