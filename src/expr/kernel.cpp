#include "propsynth/expr/kernel.hpp"

#include <cmath>

#include "functions.hpp"
#include "program.hpp"

#ifdef PROPSYNTH_X86
#include "x86/assembler.hpp"
#endif

namespace propsynth::expr {
namespace {

void interpret(std::span<const Instruction> instructions, Pack* shared, Pack* frame, const Past* past) {
  const auto at = [&](Place place) -> Pack& { return (place.area == Place::shared ? shared : frame)[place.index]; };
  for (const Instruction& instruction : instructions) {
    const Op op = instruction.op;
    const Pack& a = at(instruction.args[0]);
    const Pack& b = at(instruction.args[1]);
    const Pack& c = at(instruction.args[2]);
    Pack result;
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
      default: lane_function(op)(result, a, b, past, op);
    }
    at(instruction.result) = result;
  }
}

class Routine {
 public:
  Routine(std::vector<Instruction> instructions, [[maybe_unused]] Backend backend) : size_(instructions.size()) {
#ifdef PROPSYNTH_X86
    if (backend == Backend::fastest && has_avx2() && size_ > 0) machine_code_ = x86::assemble(instructions);
#endif
    if (!machine_code_) instructions_ = std::move(instructions);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  void operator()(Memory& memory, Pack* frame) const {
    if (machine_code_) {
      machine_code_.get()(memory.slots.data(), frame, memory.past);
    } else {
      interpret(instructions_, memory.slots.data(), frame, memory.past);
    }
  }

 private:
  std::size_t size_;
  std::vector<Instruction> instructions_;
  std::shared_ptr<void(Pack*, Pack*, const Past*)> machine_code_;
};

}  // namespace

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

Frame::Frame(const Kernel& kernel, Memory& memory) : code_(kernel.code_), memory_(&memory), own_(code_->frame_size) {
  for (const Constant& constant : code_->constants) own_[constant.index].fill(constant.value);
}

void Frame::prepare() { code_->hoisted(*memory_, own_.data()); }

void Frame::operator()() { code_->body(*memory_, own_.data()); }

}  // namespace propsynth::expr
