#pragma once

#include <memory>
#include <span>
#include <vector>

// All of the engines' use of Eigen, which is slow to compile.
namespace propsynth::sim {

struct MatrixEntry {
  std::size_t row;
  std::size_t column;
  double value;
};

/// LU with row exchanges, of a square matrix. Entries at one position add up.
class PivotedLu {
 public:
  PivotedLu(std::size_t size, std::span<const MatrixEntry> entries);

  /// Replaces the right-hand side with the solution, which is not finite if the matrix is singular.
  void solve(std::vector<double>& x) const;

 private:
  struct Factors;
  std::shared_ptr<const Factors> factors_;
};

struct BasisColumn {
  std::size_t column;
  std::vector<double> weights;  ///< How much of it each column holds.
};

/// A largest set of linearly independent columns.
std::vector<BasisColumn> column_basis(std::span<const MatrixEntry> entries);

}  // namespace propsynth::sim
