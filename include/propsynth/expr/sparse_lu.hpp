#pragma once

#include <map>
#include <vector>

#include "propsynth/expr/graph.hpp"

namespace propsynth::expr {

/// Rows, each from column to entry.
using SparseMatrix = std::vector<std::map<std::size_t, Expr>>;

/// Gaussian elimination on expressions, so that it compiles to straight-line code. Pivots are the diagonal entries, in
/// an order fixed by the pattern alone (Markowitz, 1957), so a pivot that is zero at run time gives infinities.
class SparseLu {
 public:
  explicit SparseLu(const SparseMatrix& matrix);

  /// Replaces the right-hand side with the solution.
  void solve(std::vector<Expr>& x) const;

 private:
  struct Entry {
    std::size_t column;
    Expr value;
  };
  struct Row {
    std::size_t index;
    std::vector<Entry> lower;
    Expr inverse_pivot;
    std::vector<Entry> upper;  ///< Divided by the pivot.
  };

  std::vector<Row> rows_;  ///< In pivot order.
};

}  // namespace propsynth::expr
