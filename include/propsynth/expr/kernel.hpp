#pragma once

#include <boost/align/aligned_allocator.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "propsynth/expr/graph.hpp"

namespace propsynth::expr {

/// The most samples that a kernel computes at once, each in a lane of its own. No operation mixes lanes, so a sample's
/// result depends neither on its neighbours nor on how many there are.
inline constexpr std::size_t most_lanes = 8;

/// A value for each lane. Those past a memory's `lanes()` mean nothing.
using Pack = std::array<double, most_lanes>;

/// The number of lanes that is fastest on this processor.
std::size_t native_lanes();

/// How kernels run. On one processor, every choice gives the same bits.
struct Backend {
  std::size_t lanes = native_lanes();  ///< From 1 to `most_lanes`.
  bool is_interpreted = false;         ///< Even where there could be machine code.
};

/// Answers `Op::past` and `Op::past_rate`.
class Past {
 public:
  virtual ~Past() = default;
  [[nodiscard]] virtual double value(std::size_t lane, std::size_t signal, double time) const = 0;
  [[nodiscard]] virtual double rate(std::size_t lane, std::size_t signal, double time) const = 0;
};

/// The variables that kernels read and write: variable i is slot i, which has a value for each lane.
class Memory {
 public:
  Memory() = default;
  Memory(std::size_t slots, std::size_t lanes) : lanes_(lanes), values_(slots * lanes) {}

  [[nodiscard]] std::size_t lanes() const { return lanes_; }
  void grow_to(std::size_t slots) { values_.resize(std::max(values_.size(), slots * lanes_)); }

  /// The lanes of a slot, which those of the next slot follow.
  double* operator[](std::size_t slot) { return values_.data() + slot * lanes_; }
  const double* operator[](std::size_t slot) const { return values_.data() + slot * lanes_; }

  [[nodiscard]] Pack load(std::size_t slot) const {
    Pack values{};
    copy_lanes((*this)[slot], values.data());
    return values;
  }
  void store(std::size_t slot, const Pack& values) { copy_lanes(values.data(), (*this)[slot]); }
  void fill(std::size_t slot, double value) { std::fill_n((*this)[slot], lanes_, value); }

  const Past* past = nullptr;

 private:
  /// A known bound lets the compiler unroll the loop, where it would otherwise call `memcpy` several times a step.
  void copy_lanes(const double* from, double* to) const {
    for (std::size_t lane = 0; lane < most_lanes && lane < lanes_; ++lane) to[lane] = from[lane];
  }

  std::size_t lanes_ = 0;
  std::vector<double, boost::alignment::aligned_allocator<double, sizeof(Pack)>> values_;
};

struct Store {
  std::size_t slot;
  Expr value;
};

struct KernelOptions {
  /// Variables that stay the same between calls of `Frame::prepare`. Terms made only of them are computed there.
  std::function<bool(std::size_t variable)> invariant;
  /// Whether a product and a sum may be rounded once. If not, an expression has the same value in every kernel.
  bool fuse = true;
  Backend backend;
};

/// Simultaneous stores, compiled to a straight-line program: machine code on x86-64 with AVX2, else interpreted.
class Kernel {
 public:
  Kernel() : Kernel({}, {}) {}
  Kernel(std::span<const Store> stores, const KernelOptions& options);

  /// Instructions per call, as a measure of cost that is the same on every run.
  [[nodiscard]] std::size_t size() const;

 private:
  friend class Frame;
  struct Code;
  std::shared_ptr<const Code> code_;
};

/// A kernel bound to a memory with as many lanes, and room for its intermediate values. For one thread at a time.
class Frame {
 public:
  Frame(const Kernel& kernel, Memory& memory);

  void prepare();
  void operator()();

 private:
  std::shared_ptr<const Kernel::Code> code_;
  Memory* memory_;
  Memory own_;
};

}  // namespace propsynth::expr
