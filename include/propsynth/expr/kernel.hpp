#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "propsynth/expr/graph.hpp"

namespace propsynth::expr {

/// Samples computed at once. No operation mixes lanes, so a sample's result never depends on its neighbours.
constexpr std::size_t lanes = 4;

struct alignas(lanes * sizeof(double)) Pack : std::array<double, lanes> {};

/// Answers `Op::past` and `Op::past_rate`.
class Past {
 public:
  virtual ~Past() = default;
  [[nodiscard]] virtual double value(std::size_t lane, std::size_t signal, double time) const = 0;
  [[nodiscard]] virtual double rate(std::size_t lane, std::size_t signal, double time) const = 0;
};

/// The variables that kernels read and write: variable i is slot i.
struct Memory {
  std::vector<Pack> slots;
  const Past* past = nullptr;

  Pack& operator[](std::size_t slot) { return slots[slot]; }
  const Pack& operator[](std::size_t slot) const { return slots[slot]; }
};

struct Store {
  std::size_t slot;
  Expr value;
};

/// Both give the same bits.
enum class Backend { fastest, interpreter };

struct KernelOptions {
  /// Variables that stay the same between calls of `Frame::prepare`. Terms made only of them are computed there.
  std::function<bool(std::size_t variable)> invariant;
  /// Whether a product and a sum may be rounded once. If not, an expression has the same value in every kernel.
  bool fuse = true;
  Backend backend = Backend::fastest;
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

/// A kernel bound to a memory, with room for its intermediate values. For one thread at a time.
class Frame {
 public:
  Frame(const Kernel& kernel, Memory& memory);

  void prepare();
  void operator()();

 private:
  std::shared_ptr<const Kernel::Code> code_;
  Memory* memory_;
  std::vector<Pack> own_;
};

}  // namespace propsynth::expr
