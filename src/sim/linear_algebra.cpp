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

std::vector<std::size_t> independent_columns(std::span<const MatrixEntry> entries) {
  if (entries.empty()) return {};
  const std::size_t rows = std::ranges::max(entries, {}, &MatrixEntry::row).row + 1;
  const std::size_t columns = std::ranges::max(entries, {}, &MatrixEntry::column).column + 1;
  const Eigen::FullPivLU<Eigen::MatrixXd> lu(dense(rows, columns, entries));
  const auto& order = lu.permutationQ().indices();
  std::vector<std::size_t> independent(order.data(), order.data() + lu.rank());
  std::ranges::sort(independent);
  return independent;
}

}  // namespace propsynth::sim
