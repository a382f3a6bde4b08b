#include "propsynth/expr/kernel.hpp"

#include <cmath>

#include "functions.hpp"
#include "program.hpp"

#ifdef PROPSYNTH_X86
#include "x86/assembler.hpp"
#endif

namespace propsynth::expr {
namespace {

/// Calls the function that machine code would, on one vector's worth of lanes at a time.
Pack call_by_vector(Op op, const Pack& a, const Pack& b, std::size_t lanes) {
  Pack result{};
  for (std::size_t first = 0; first < lanes; first += vector_lanes) {
    std::array<Vector, 3> vectors{};
    std::copy_n(&a[first], vector_lanes, vectors[1].begin());
    std::copy_n(&b[first], vector_lanes, vectors[2].begin());
    lane_function(op)(vectors[0], vectors[1], vectors[2], nullptr, op);
    std::ranges::copy(vectors[0], &result[first]);
  }
  return result;
}

void interpret(std::span<const Instruction> instructions, Memory& shared, Memory& frame) {
  const std::size_t lanes = shared.lanes();
  const auto area_of = [&](Place place) -> Memory& { return place.area == Place::shared ? shared : frame; };
  const auto load = [&](Place place) { return area_of(place).load(place.index); };
  for (const Instruction& instruction : instructions) {
    const Op op = instruction.op;
    const Pack a = load(instruction.args[0]);
    const Pack b = load(instruction.args[1]);
    const Pack c = load(instruction.args[2]);
    Pack result{};
    const auto each = [&](auto operation) {
      for (std::size_t lane = 0; lane < lanes; ++lane) result[lane] = operation(a[lane], b[lane], c[lane]);
    };
    switch (op) {
      case Op::add: each([](double x, double y, double) { return x + y; }); break;
      case Op::subtract: each([](double x, double y, double) { return x - y; }); break;
      case Op::multiply: each([](double x, double y, double) { return x * y; }); break;
      case Op::divide: each([](double x, double y, double) { return x / y; }); break;
      case Op::multiply_add: each([](double x, double y, double z) { return std::fma(x, y, z); }); break;
      case Op::negated_multiply_add: each([](double x, double y, double z) { return std::fma(-x, y, z); }); break;
      case Op::multiply_subtract:
      case Op::select: each([op](double x, double y, double z) { return evaluate(op, x, y, z); }); break;
      case Op::past:
      case Op::past_rate:
        for (std::size_t lane = 0; lane < lanes; ++lane)
          result[lane] = read_past(*shared.past, op, lane, a[lane], b[lane]);
        break;
      default: result = call_by_vector(op, a, b, lanes);
    }
    area_of(instruction.result).store(instruction.result.index, result);
  }
}

}  // namespace

class Routine {
 public:
  Routine(std::vector<Instruction> instructions, [[maybe_unused]] Backend backend) : size_(instructions.size()) {
#ifdef PROPSYNTH_X86
    if (!backend.is_interpreted && backend.lanes == vector_lanes && has_avx2() && size_ > 0)
      machine_code_ = x86::assemble(instructions);
#endif
    if (!machine_code_) instructions_ = std::move(instructions);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  void operator()(Memory& memory, Memory& frame) const {
    if (machine_code_) {
      machine_code_.get()(memory[0], frame[0], memory.past);
    } else {
      interpret(instructions_, memory, frame);
    }
  }

 private:
  std::size_t size_;
  std::vector<Instruction> instructions_;
  std::shared_ptr<void(double*, double*, const Past*)> machine_code_;
};

std::size_t native_lanes() { return vector_lanes; }

struct Kernel::Code {
  Routine hoisted;
  Routine body;
  std::vector<Constant> constants;
  std::size_t frame_size;
};

Kernel::Kernel(std::span<const Store> stores, const KernelOptions& options) {
  Program program = compile(stores, {.invariant = options.invariant, .fuse = options.fuse && has_fused_multiply_add()});
  code_ = std::make_shared<Code>(Code{{std::move(program.hoisted), options.backend},
                                      {std::move(program.body), options.backend},
                                      std::move(program.constants),
                                      program.frame_size});
}

std::size_t Kernel::size() const { return code_->body.size(); }

Frame::Frame(const Kernel& kernel, Memory& memory)
    : code_(kernel.code_), memory_(&memory), own_(code_->frame_size, memory.lanes()) {
  for (const Constant& constant : code_->constants) own_.fill(constant.index, constant.value);
}

void Frame::prepare() { code_->hoisted(*memory_, own_); }

void Frame::operator()() { code_->body(*memory_, own_); }

}  // namespace propsynth::expr
