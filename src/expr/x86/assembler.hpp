#pragma once

#include <memory>
#include <span>

#include "../program.hpp"

namespace propsynth::expr::x86 {

using Entry = void(double* shared, double* frame, const Past* past);

/// AVX2 machine code for the instructions on `vector_lanes` lanes, or null if the system gives no executable memory.
std::shared_ptr<Entry> assemble(std::span<const Instruction> instructions);

}  // namespace propsynth::expr::x86
