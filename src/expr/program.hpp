#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "propsynth/expr/kernel.hpp"

namespace propsynth::expr {

/// Where a value lives.
struct Place {
  enum Area : std::uint32_t {
    shared,   ///< A slot of the memory.
    kept,     ///< In the frame: a constant or a hoisted term.
    scratch,  ///< In the frame, and of no use after the call.
  };
  Area area : 2;
  std::uint32_t index : 30;
};

struct Instruction {
  Op op;
  Place result;
  std::array<Place, 3> args;
};

struct Constant {
  std::uint32_t index;
  double value;
};

struct Program {
  /// Constants that every frame starts with, for the instructions that need masks.
  enum Fixed : std::uint32_t { zero, one, sign_bit, magnitude };

  std::vector<Instruction> hoisted;
  std::vector<Instruction> body;
  std::vector<Constant> constants{
      {zero, 0.0}, {one, 1.0}, {sign_bit, -0.0}, {magnitude, std::bit_cast<double>(~std::uint64_t{0} >> 1U)}};
  std::uint32_t frame_size = 4;
};

/// Orders the work that the stores need, and gives each value a place.
Program compile(std::span<const Store> stores, const KernelOptions& options);

}  // namespace propsynth::expr
