#include "moments.hpp"

#include <algorithm>
#include <array>
#include <cmath>

// A second copy of a function, chosen at run time. Cells are independent and nothing is fused, so both agree exactly.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define PROPSYNTH_ALSO_FOR_AVX2 [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define PROPSYNTH_ALSO_FOR_AVX2
#endif

namespace propsynth::report {
namespace {

/// Sums for a run of cells that is short enough to stay in the fastest cache while the samples pass through.
/// Distances are from the first sample, which avoids cancellation and leaves a constant cell exact.
struct Tile {
  static constexpr std::size_t most_cells = 512;
  std::array<double, most_cells> origin{};
  std::array<double, most_cells> sum{};
  std::array<double, most_cells> squares{};

  /// Several samples at once, so that the sums are loaded and stored less often.
  template <std::size_t Samples>
  void add(const double* values, std::size_t stride, std::size_t cells) {
#pragma omp simd
    for (std::size_t cell = 0; cell < cells; ++cell) {
      double cell_sum = sum[cell];
      double cell_squares = squares[cell];
#pragma GCC unroll 4
      for (std::size_t sample = 0; sample < Samples; ++sample) {
        const double distance = values[sample * stride + cell] - origin[cell];
        cell_sum += distance;
        cell_squares += distance * distance;
      }
      sum[cell] = cell_sum;
      squares[cell] = cell_squares;
    }
  }
};

PROPSYNTH_ALSO_FOR_AVX2 void measure(const model::Trajectories& batch, double* means, double* squares) {
  const std::size_t stride = batch.columns * batch.points;
  const double share = 1 / static_cast<double>(batch.samples);
  for (std::size_t start = 0; start < stride; start += Tile::most_cells) {
    const std::size_t cells = std::min(Tile::most_cells, stride - start);
    const double* values = batch.values.data() + start;
    Tile tile;
#pragma omp simd
    for (std::size_t cell = 0; cell < cells; ++cell) tile.origin[cell] = std::isfinite(values[cell]) ? values[cell] : 0;
    std::size_t sample = 0;
    for (; sample + 4 <= batch.samples; sample += 4) tile.add<4>(values + sample * stride, stride, cells);
    for (; sample < batch.samples; ++sample) tile.add<1>(values + sample * stride, stride, cells);
#pragma omp simd
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const double offset = tile.sum[cell] * share;
      means[start + cell] = tile.origin[cell] + offset;
      squares[start + cell] = tile.squares[cell] - offset * tile.sum[cell];
    }
  }
}

}  // namespace

Moments::Moments(const model::Trajectories& batch) : Moments(batch.columns * batch.points) {
  count_ = static_cast<double>(batch.samples);
  measure(batch, means_.data(), squares_.data());
}

void Moments::merge(const Moments& other) {
  const double share = other.count_ / (count_ + other.count_);
  const double weight = count_ * share;
  double* means = means_.data();
  double* squares = squares_.data();
  const double* other_means = other.means_.data();
  const double* other_squares = other.squares_.data();
  const std::size_t cells = means_.size();
#pragma omp simd
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const double gap = other_means[cell] - means[cell];
    // An infinite mean stays infinite, as a plain sum would.
    means[cell] += std::isfinite(gap) ? gap * share : other_means[cell];
    squares[cell] += other_squares[cell] + gap * weight * gap;
  }
  count_ += other.count_;
}

double Moments::standard_deviation(std::size_t cell) const {
  return std::sqrt(std::max(squares_[cell], 0.0) / (count_ - 1));
}

}  // namespace propsynth::report
