#include "assembler.hpp"

#include <asmjit/x86.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "functions.hpp"

namespace propsynth::expr::x86 {
namespace {

namespace isa = asmjit::x86;
namespace Inst = isa::Inst;

constexpr std::uint32_t parts = lanes / register_lanes;
constexpr std::uint32_t never = std::numeric_limits<std::uint32_t>::max();
/// An operand that is read again within this many instructions is worth a register.
constexpr std::uint32_t soon = 24;

/// One register's worth of a place, and the position of the next instruction that reads it.
struct Cell {
  Place place;
  std::uint32_t part;
  std::uint32_t next_read = never;

  [[nodiscard]] std::size_t key() const {
    return (place.index * parts + part) * 2 + (place.area == Place::shared ? 0 : 1);
  }
};

struct Step {
  Op op;
  Cell result;
  std::array<Cell, 3> args;
};

bool is_call(Op op) { return (op >= Op::exp && op <= Op::rate_of) || (op >= Op::pow && op <= Op::past_rate); }

struct Steps {
  std::vector<Step> list;
  std::size_t keys = 0;
};

/// Splits instructions by register, and notes when each value is next needed.
Steps plan(std::span<const Instruction> instructions) {
  Steps steps;
  steps.list.reserve(instructions.size() * parts);
  for (const auto& [op, result, args] : instructions) {
    for (std::uint32_t part = 0; part < parts; ++part) {
      const Step& step =
          steps.list.emplace_back(Step{op, {result, part}, {{{args[0], part}, {args[1], part}, {args[2], part}}}});
      for (const Cell& cell : {step.result, step.args[0], step.args[1], step.args[2]}) {
        steps.keys = std::max(steps.keys, cell.key() + 1);
      }
    }
  }
  std::vector<std::uint32_t> next_read(steps.keys, never);
  for (auto at = static_cast<std::uint32_t>(steps.list.size()); at-- > 0;) {
    Step& step = steps.list[at];
    const std::span args(step.args.data(), arity(step.op));
    step.result.next_read = std::exchange(next_read[step.result.key()], never);
    for (Cell& arg : args) arg.next_read = next_read[arg.key()];
    for (const Cell& arg : args) next_read[arg.key()] = at;
  }
  return steps;
}

/// Emits straight-line code. With the whole future known, the register to give up is the one needed last (Belady).
class Emitter {
 public:
  Emitter(asmjit::CodeHolder& code, std::size_t keys) : out_(&code), register_of_(keys, none) {}

  void run(std::span<const Step> steps) {
    for (const isa::Gp& saved : {shared, frame, past}) out_.push(saved);
    out_.mov(shared, isa::rdi);
    out_.mov(frame, isa::rsi);
    out_.mov(past, isa::rdx);
    for (const Step& step : steps) {
      in_use_ = 0;
      if (!is_call(step.op)) {
        compute(step);
      } else if (step.result.part == 0) {
        call(step);
      }
      ++position_;
    }
    for (const isa::Gp& saved : {past, frame, shared}) out_.pop(saved);
    out_.vzeroupper();
    out_.ret();
  }

 private:
  static constexpr isa::Gp shared = isa::rbx;
  static constexpr isa::Gp frame = isa::rbp;
  static constexpr isa::Gp past = isa::r12;
  static constexpr std::uint8_t registers = 16;
  static constexpr std::uint8_t none = registers;

  struct Content {
    Cell cell{};
    bool held = false;
    bool unsaved = false;
  };

  static isa::Mem address(const Cell& cell) {
    const std::size_t offset = cell.place.index * sizeof(Pack) + cell.part * register_lanes * sizeof(double);
    return isa::ptr(cell.place.area == Place::shared ? shared : frame, static_cast<std::int32_t>(offset));
  }
  static isa::Mem address(Program::Fixed constant) { return address({{Place::kept, constant}, 0}); }

  [[nodiscard]] bool is_held(const Cell& cell) const { return register_of_[cell.key()] != none; }
  [[nodiscard]] bool is_expiring(const Cell& cell) const { return is_held(cell) && cell.next_read == never; }

  void drop(std::uint8_t reg) {
    if (contents_[reg].held) register_of_[contents_[reg].cell.key()] = none;
    contents_[reg] = {};
  }

  void spill(std::uint8_t reg) {
    if (contents_[reg].unsaved) out_.vmovaps(address(contents_[reg].cell), isa::ymm(reg));
    drop(reg);
  }

  isa::Ymm take_register() {
    std::uint8_t best = none;
    for (std::uint8_t reg = 0; reg < registers; ++reg) {
      if ((in_use_ >> reg & 1U) != 0) continue;
      if (best == none || contents_[reg].cell.next_read > contents_[best].cell.next_read) best = reg;
      if (!contents_[best].held) break;
    }
    spill(best);
    in_use_ |= 1U << best;
    return isa::ymm(best);
  }

  void hold(const isa::Ymm& reg, const Cell& cell, bool unsaved) {
    contents_[reg.id()] = {cell, true, unsaved};
    register_of_[cell.key()] = static_cast<std::uint8_t>(reg.id());
  }

  isa::Ymm in_register(const Cell& cell) {
    if (is_held(cell)) return isa::ymm(register_of_[cell.key()]);
    const isa::Ymm reg = take_register();
    out_.vmovaps(reg, address(cell));
    hold(reg, cell, false);
    return reg;
  }

  asmjit::Operand anywhere(const Cell& cell) {
    if (is_held(cell) || cell.next_read - position_ < soon * parts) return in_register(cell);
    return address(cell);
  }

  /// Whether `a` has more claim to a register than `b`.
  [[nodiscard]] bool precedes(const Cell& a, const Cell& b) const {
    return is_held(a) != is_held(b) ? is_held(a) : a.next_read < b.next_read;
  }

  /// A register for the result, which may be that of an operand read for the last time.
  isa::Ymm result_register(const Step& step) {
    for (std::size_t i = 0; i < arity(step.op); ++i) {
      if (is_expiring(step.args[i])) return in_register(step.args[i]);
    }
    return take_register();
  }

  void compute(const Step& step) {
    const std::span args(step.args.data(), arity(step.op));
    for (const Cell& arg : args) {
      if (is_held(arg)) in_use_ |= 1U << register_of_[arg.key()];
    }
    const isa::Ymm result = step.op == Op::select ? choice(step)
                            : args.size() == 3    ? fused(step)
                            : args.size() == 2    ? binary(step)
                                                  : unary(step);
    for (const Cell& arg : args) {
      if (is_expiring(arg)) drop(register_of_[arg.key()]);
      if (is_held(arg)) contents_[register_of_[arg.key()]].cell.next_read = arg.next_read;
    }
    const bool lasting = step.result.place.area != Place::scratch;
    if (lasting) out_.vmovaps(address(step.result), result);
    if (step.result.next_read != never) hold(result, step.result, !lasting);
  }

  isa::Ymm unary(const Step& step) {
    const isa::Ymm a = in_register(step.args[0]);
    const isa::Ymm result = result_register(step);
    switch (step.op) {
      case Op::negate: out_.vxorpd(result, a, address(Program::sign_bit)); break;
      case Op::abs: out_.vandpd(result, a, address(Program::magnitude)); break;
      case Op::floor: out_.vroundpd(result, a, isa::RoundImm::kDown); break;
      case Op::sqrt: out_.vsqrtpd(result, a); break;
      default: out_.vmovaps(result, a);
    }
    return result;
  }

  isa::Ymm binary(const Step& step) {
    const bool swapped = (step.op == Op::add || step.op == Op::multiply) && precedes(step.args[1], step.args[0]);
    const isa::Ymm a = in_register(step.args[swapped ? 1 : 0]);
    const asmjit::Operand b = anywhere(step.args[swapped ? 0 : 1]);
    const isa::Ymm result = result_register(step);
    const auto compare = [&](isa::VCmpImm predicate) {
      out_.emit(Inst::kIdVcmppd, result, a, b, asmjit::Imm(predicate));
      out_.vandpd(result, result, address(Program::one));
    };
    switch (step.op) {
      case Op::add: out_.emit(Inst::kIdVaddpd, result, a, b); break;
      case Op::subtract: out_.emit(Inst::kIdVsubpd, result, a, b); break;
      case Op::multiply: out_.emit(Inst::kIdVmulpd, result, a, b); break;
      case Op::divide: out_.emit(Inst::kIdVdivpd, result, a, b); break;
      case Op::min: out_.emit(Inst::kIdVminpd, result, a, b); break;
      case Op::max: out_.emit(Inst::kIdVmaxpd, result, a, b); break;
      case Op::less: compare(isa::VCmpImm::kLT_OQ); break;
      case Op::less_equal: compare(isa::VCmpImm::kLE_OQ); break;
      default: compare(isa::VCmpImm::kEQ_OQ);
    }
    return result;
  }

  isa::Ymm choice(const Step& step) {
    const isa::Ymm condition = in_register(step.args[0]);
    const isa::Ymm no = in_register(step.args[2]);
    const asmjit::Operand yes = anywhere(step.args[1]);
    const isa::Ymm result = take_register();
    out_.vcmppd(result, condition, address(Program::zero), isa::VCmpImm::kNEQ_UQ);
    out_.emit(Inst::kIdVblendvpd, result, no, yes, result);
    return result;
  }

  /// A fused instruction overwrites one of its operands: the addend (form 231) or a factor (form 213).
  isa::Ymm fused(const Step& step) {
    struct Forms {
      Inst::Id onto_addend, onto_factor;
    };
    const Forms forms = step.op == Op::multiply_add        ? Forms{Inst::kIdVfmadd231pd, Inst::kIdVfmadd213pd}
                        : step.op == Op::multiply_subtract ? Forms{Inst::kIdVfmsub231pd, Inst::kIdVfmsub213pd}
                                                           : Forms{Inst::kIdVfnmadd231pd, Inst::kIdVfnmadd213pd};
    auto [a, b, addend] = step.args;
    if (!is_expiring(addend) && (is_expiring(a) || is_expiring(b))) {
      if (!is_expiring(a)) std::swap(a, b);
      const isa::Ymm result = in_register(a);
      const isa::Ymm factor = in_register(b);
      out_.emit(forms.onto_factor, result, factor, anywhere(addend));
      return result;
    }
    if (precedes(b, a)) std::swap(a, b);
    const isa::Ymm first = in_register(a);
    const asmjit::Operand second = anywhere(b);
    const isa::Ymm result = is_expiring(addend) ? in_register(addend) : take_register();
    if (!is_expiring(addend)) out_.emit(Inst::kIdVmovaps, result, anywhere(addend));
    out_.emit(forms.onto_addend, result, first, second);
    return result;
  }

  /// A call takes whole packs from memory, and preserves no vector register.
  void call(const Step& step) {
    for (std::uint8_t reg = 0; reg < registers; ++reg) spill(reg);
    out_.lea(isa::rdi, address(step.result));
    out_.lea(isa::rsi, address(step.args[0]));
    out_.lea(isa::rdx, address(step.args[arity(step.op) - 1]));
    out_.mov(isa::rcx, past);
    out_.mov(isa::r8d, static_cast<int>(step.op));
    if (vectorised(step.op) == nullptr) out_.vzeroupper();
    out_.call(asmjit::imm(lane_function(step.op)));
  }

  isa::Assembler out_;
  std::array<Content, registers> contents_{};
  std::vector<std::uint8_t> register_of_;
  std::uint32_t in_use_ = 0;
  std::uint32_t position_ = 0;
};

}  // namespace

std::shared_ptr<Entry> assemble(std::span<const Instruction> instructions) {
  static const auto runtime = std::make_shared<asmjit::JitRuntime>();
  asmjit::CodeHolder code;
  code.init(runtime->environment());
  const Steps steps = plan(instructions);
  Emitter(code, steps.keys).run(steps.list);

  Entry* entry = nullptr;
  if (runtime->add(&entry, &code) != asmjit::kErrorOk) return nullptr;
  return {entry, [owner = runtime](Entry* finished) { owner->release(finished); }};
}

}  // namespace propsynth::expr::x86
