#include "assembler.hpp"

#include <xbyak/xbyak.h>

#include <algorithm>
#include <limits>
#include <utility>
#include <variant>

#include "functions.hpp"

namespace propsynth::expr::x86 {
namespace {

namespace isa = Xbyak::util;
using Xbyak::Ymm;

constexpr std::uint32_t never = std::numeric_limits<std::uint32_t>::max();
/// An operand that is read again within this many instructions is worth a register.
constexpr std::uint32_t soon = 24;

/// A place, and the position of the next instruction that reads it.
struct Cell {
  Place place;
  std::uint32_t next_read = never;

  [[nodiscard]] std::size_t key() const { return std::size_t{place.index} * 2 + (place.area == Place::shared ? 0 : 1); }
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

/// Notes when each value is next needed.
Steps plan(std::span<const Instruction> instructions) {
  Steps steps;
  steps.list.reserve(instructions.size());
  for (const auto& [op, result, args] : instructions) {
    const Step& step = steps.list.emplace_back(Step{op, {result}, {{{args[0]}, {args[1]}, {args[2]}}}});
    for (const Cell& cell : {step.result, step.args[0], step.args[1], step.args[2]})
      steps.keys = std::max(steps.keys, cell.key() + 1);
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

/// The immediates of vcmppd and vroundpd.
struct Compare {
  enum : std::uint8_t { equal = 0x00, unequal = 0x04, less = 0x11, less_equal = 0x12 };
};
constexpr std::uint8_t round_down = 1;

/// An operand in a register or in memory.
struct Source {
  std::variant<Ymm, Xbyak::Address> where;

  operator const Xbyak::Operand&() const {
    return *std::visit([](const Xbyak::Operand& operand) { return &operand; }, where);
  }
};

/// Emits straight-line code. With the whole future known, the register to give up is the one needed last (Belady).
class Emitter {
 public:
  Emitter(Xbyak::CodeGenerator& out, std::size_t keys) : out_(out), register_of_(keys, none) {}

  void run(std::span<const Step> steps) {
    for (const Xbyak::Reg64& saved : {shared, frame, past}) out_.push(saved);
    out_.mov(shared, isa::rdi);
    out_.mov(frame, isa::rsi);
    out_.mov(past, isa::rdx);
    for (const Step& step : steps) {
      in_use_ = 0;
      is_call(step.op) ? call(step) : compute(step);
      ++position_;
    }
    for (const Xbyak::Reg64& saved : {past, frame, shared}) out_.pop(saved);
    out_.vzeroupper();
    out_.ret();
  }

 private:
  static inline const Xbyak::Reg64 shared = isa::rbx;
  static inline const Xbyak::Reg64 frame = isa::rbp;
  static inline const Xbyak::Reg64 past = isa::r12;
  static constexpr std::uint8_t registers = 16;
  static constexpr std::uint8_t none = registers;

  struct Content {
    Cell cell{};
    bool held = false;
    bool unsaved = false;
  };

  static Xbyak::Address address(const Cell& cell) {
    const std::size_t offset = cell.place.index * sizeof(Vector);
    return isa::ptr[(cell.place.area == Place::shared ? shared : frame) + offset];
  }
  static Xbyak::Address address(Program::Fixed constant) { return address(Cell{{Place::kept, constant}}); }

  [[nodiscard]] bool is_held(const Cell& cell) const { return register_of_[cell.key()] != none; }
  [[nodiscard]] bool is_expiring(const Cell& cell) const { return is_held(cell) && cell.next_read == never; }

  void drop(std::uint8_t reg) {
    if (contents_[reg].held) register_of_[contents_[reg].cell.key()] = none;
    contents_[reg] = {};
  }

  void spill(std::uint8_t reg) {
    if (contents_[reg].unsaved) out_.vmovaps(address(contents_[reg].cell), Ymm(reg));
    drop(reg);
  }

  Ymm take_register() {
    std::uint8_t best = none;
    for (std::uint8_t reg = 0; reg < registers; ++reg) {
      if ((in_use_ >> reg & 1U) != 0) continue;
      if (best == none || contents_[reg].cell.next_read > contents_[best].cell.next_read) best = reg;
      if (!contents_[best].held) break;
    }
    spill(best);
    in_use_ |= 1U << best;
    return Ymm(best);
  }

  void hold(const Ymm& reg, const Cell& cell, bool unsaved) {
    contents_[reg.getIdx()] = {cell, true, unsaved};
    register_of_[cell.key()] = static_cast<std::uint8_t>(reg.getIdx());
  }

  Ymm in_register(const Cell& cell) {
    if (is_held(cell)) return Ymm(register_of_[cell.key()]);
    const Ymm reg = take_register();
    out_.vmovaps(reg, address(cell));
    hold(reg, cell, false);
    return reg;
  }

  Source anywhere(const Cell& cell) {
    if (is_held(cell) || cell.next_read - position_ < soon) return {in_register(cell)};
    return {address(cell)};
  }

  /// Whether `a` has more claim to a register than `b`.
  [[nodiscard]] bool precedes(const Cell& a, const Cell& b) const {
    return is_held(a) != is_held(b) ? is_held(a) : a.next_read < b.next_read;
  }

  /// A register for the result, which may be that of an operand read for the last time.
  Ymm result_register(const Step& step) {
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
    const Ymm result = step.op == Op::select ? choice(step)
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

  Ymm unary(const Step& step) {
    const Ymm a = in_register(step.args[0]);
    const Ymm result = result_register(step);
    switch (step.op) {
      case Op::negate: out_.vxorpd(result, a, address(Program::sign_bit)); break;
      case Op::abs: out_.vandpd(result, a, address(Program::magnitude)); break;
      case Op::floor: out_.vroundpd(result, a, round_down); break;
      case Op::sqrt: out_.vsqrtpd(result, a); break;
      default: out_.vmovaps(result, a);
    }
    return result;
  }

  Ymm binary(const Step& step) {
    const bool swapped = (step.op == Op::add || step.op == Op::multiply) && precedes(step.args[1], step.args[0]);
    const Ymm a = in_register(step.args[swapped ? 1 : 0]);
    const Source b = anywhere(step.args[swapped ? 0 : 1]);
    const Ymm result = result_register(step);
    const auto compare = [&](std::uint8_t predicate) {
      out_.vcmppd(result, a, b, predicate);
      out_.vandpd(result, result, address(Program::one));
    };
    switch (step.op) {
      case Op::add: out_.vaddpd(result, a, b); break;
      case Op::subtract: out_.vsubpd(result, a, b); break;
      case Op::multiply: out_.vmulpd(result, a, b); break;
      case Op::divide: out_.vdivpd(result, a, b); break;
      case Op::min: out_.vminpd(result, a, b); break;
      case Op::max: out_.vmaxpd(result, a, b); break;
      case Op::less: compare(Compare::less); break;
      case Op::less_equal: compare(Compare::less_equal); break;
      default: compare(Compare::equal);
    }
    return result;
  }

  Ymm choice(const Step& step) {
    const Ymm condition = in_register(step.args[0]);
    const Ymm no = in_register(step.args[2]);
    const Source yes = anywhere(step.args[1]);
    const Ymm result = take_register();
    out_.vcmppd(result, condition, address(Program::zero), Compare::unequal);
    out_.vblendvpd(result, no, yes, result);
    return result;
  }

  /// A fused instruction overwrites one of its operands: the addend (form 231) or a factor (form 213).
  Ymm fused(const Step& step) {
    using Out = Xbyak::CodeGenerator;
    using Form = void (Out::*)(const Xbyak::Xmm&, const Xbyak::Xmm&, const Xbyak::Operand&);
    struct Forms {
      Form onto_addend, onto_factor;
    };
    const Forms forms = step.op == Op::multiply_add        ? Forms{&Out::vfmadd231pd, &Out::vfmadd213pd}
                        : step.op == Op::multiply_subtract ? Forms{&Out::vfmsub231pd, &Out::vfmsub213pd}
                                                           : Forms{&Out::vfnmadd231pd, &Out::vfnmadd213pd};
    auto [a, b, addend] = step.args;
    if (!is_expiring(addend) && (is_expiring(a) || is_expiring(b))) {
      if (!is_expiring(a)) std::swap(a, b);
      const Ymm result = in_register(a);
      const Ymm factor = in_register(b);
      (out_.*forms.onto_factor)(result, factor, anywhere(addend));
      return result;
    }
    if (precedes(b, a)) std::swap(a, b);
    const Ymm first = in_register(a);
    const Source second = anywhere(b);
    const Ymm result = is_expiring(addend) ? in_register(addend) : take_register();
    if (!is_expiring(addend)) out_.vmovaps(result, anywhere(addend));
    (out_.*forms.onto_addend)(result, first, second);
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
    out_.mov(isa::rax, reinterpret_cast<std::uintptr_t>(lane_function(step.op)));
    out_.call(isa::rax);
  }

  Xbyak::CodeGenerator& out_;
  std::array<Content, registers> contents_{};
  std::vector<std::uint8_t> register_of_;
  std::uint32_t in_use_ = 0;
  std::uint32_t position_ = 0;
};

}  // namespace

std::shared_ptr<Entry> assemble(std::span<const Instruction> instructions) {
  const auto code = std::make_shared<Xbyak::CodeGenerator>(Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::AutoGrow);
  const Steps steps = plan(instructions);
  Emitter(*code, steps.keys).run(steps.list);
  if (!code->setProtectModeRE(false)) return nullptr;
  return {code, code->getCode<Entry*>()};
}

}  // namespace propsynth::expr::x86
