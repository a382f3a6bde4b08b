#include "linear_algebra.hpp"

#include <Eigen/LU>
#include <algorithm>

namespace propsynth::sim {
namespace {

Eigen::MatrixXd dense(std::size_t rows, std::size_t columns, std::span<const MatrixEntry> entries) {
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(columns));
  for (const MatrixEntry& entry : entries) {
    matrix(static_cast<Eigen::Index>(entry.row), static_cast<Eigen::Index>(entry.column)) += entry.value;
  }
  return matrix;
}

}  // namespace

struct PivotedLu::Factors {
  Eigen::PartialPivLU<Eigen::MatrixXd> lu;
};

PivotedLu::PivotedLu(std::size_t size, std::span<const MatrixEntry> entries)
    : factors_(std::make_shared<Factors>(Factors{dense(size, size, entries).partialPivLu()})) {}

void PivotedLu::solve(std::vector<double>& x) const {
  Eigen::Map<Eigen::VectorXd> vector(x.data(), static_cast<Eigen::Index>(x.size()));
  vector = factors_->lu.solve(vector).eval();
}

std::vector<BasisColumn> column_basis(std::span<const MatrixEntry> entries) {
  if (entries.empty()) return {};
  const std::size_t rows = std::ranges::max(entries, {}, &MatrixEntry::row).row + 1;
  const std::size_t columns = std::ranges::max(entries, {}, &MatrixEntry::column).column + 1;
  const Eigen::MatrixXd matrix = dense(rows, columns, entries);
  const Eigen::FullPivLU<Eigen::MatrixXd> lu(matrix);
  // The solution uses the pivot columns alone.
  const Eigen::MatrixXd weights = lu.solve(matrix);
  std::vector<BasisColumn> basis;
  for (const int column : lu.permutationQ().indices().head(lu.rank())) {
    basis.push_back({static_cast<std::size_t>(column), {weights.row(column).begin(), weights.row(column).end()}});
  }
  return basis;
}

}  // namespace propsynth::sim
