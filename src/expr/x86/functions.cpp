#include "functions.hpp"

#include <immintrin.h>
#include <sleef.h>

// No library template is used here: the linker might hand its AVX2 instance to the rest of the program.
namespace propsynth::expr::x86 {
namespace {

template <auto function, bool binary = false>
void by_register(Vector& result, const Vector& a, const Vector& b, const Past* /*past*/, Op /*op*/) {
  const __m256d first = reinterpret_cast<const __m256d&>(a);
  if constexpr (binary) {
    reinterpret_cast<__m256d&>(result) = function(first, reinterpret_cast<const __m256d&>(b));
  } else {
    reinterpret_cast<__m256d&>(result) = function(first);
  }
}

}  // namespace

LaneFunction vectorised(Op op) {
  switch (op) {
    case Op::exp: return by_register<Sleef_expd4_u10avx2>;
    case Op::log: return by_register<Sleef_logd4_u35avx2>;
    case Op::sin: return by_register<Sleef_sind4_u10avx2>;
    case Op::cos: return by_register<Sleef_cosd4_u10avx2>;
    case Op::tanh: return by_register<Sleef_tanhd4_u35avx2>;
    case Op::pow: return by_register<Sleef_powd4_u10avx2, true>;
    default: return nullptr;
  }
}

}  // namespace propsynth::expr::x86
