#pragma once

#include <memory>
#include <span>

#include "../program.hpp"

namespace propsynth::expr::x86 {

using Entry = void(Pack* shared, Pack* frame, const Past* past);

/// AVX2 machine code for the instructions, or null if the system gives no executable memory.
std::shared_ptr<Entry> assemble(std::span<const Instruction> instructions);

}  // namespace propsynth::expr::x86
