#pragma once

#include <memory>
#include <span>
#include <vector>

// All of the program's use of Eigen, which is slow to compile.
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

/// A largest set of linearly independent columns, in increasing order.
std::vector<std::size_t> independent_columns(std::span<const MatrixEntry> entries);

}  // namespace propsynth::sim
