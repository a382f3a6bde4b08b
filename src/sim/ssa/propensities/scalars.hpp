#pragma once

#include <cstdint>
#include <unordered_map>

#include "intervals.hpp"
#include "propsynth/expr/rewrite.hpp"

namespace propsynth::sim {

/// Expressions of one graph, each of which can be evaluated alone on plain numbers. A jump changes only a few rates,
/// so a kernel that computed them all would be slower. Variable i is register i.
class Scalars {
 public:
  using Register = std::uint32_t;

  struct Piece {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    Register result = 0;
  };

  /// Takes registers from `first` on. A part that reads no variable that `moves` is computed once, by `prepare`.
  Scalars(std::size_t first, const std::function<bool(std::size_t variable)>& moves)
      : end_(first), moves_(expr::dependence_on(moves)) {}

  Piece add(const expr::Expr& expression);
  [[nodiscard]] bool moves(const expr::Expr& expression) { return moves_(expression); }
  /// One past the last register.
  [[nodiscard]] std::size_t end() const { return end_; }

  void prepare(double* registers) const;
  double operator()(Piece piece, double* registers) const {
    for (std::uint32_t i = piece.begin; i < piece.end; ++i) execute(code_[i], registers);
    return registers[piece.result];
  }
  /// The range of a piece while one variable goes over `span`. `scratch` has room for each register.
  Interval enclose(Piece piece, const double* registers, Register variable, Interval span,
                   std::span<Interval> scratch) const;

 private:
  struct Instruction {
    expr::Op op;
    Register result;
    std::array<Register, 3> operands;
  };

  static void execute(const Instruction& next, double* registers) {
    const double a = registers[next.operands[0]];
    const double b = registers[next.operands[1]];
    registers[next.result] = next.op == expr::Op::multiply   ? a * b
                             : next.op == expr::Op::add      ? a + b
                             : next.op == expr::Op::divide   ? a / b
                             : next.op == expr::Op::subtract ? a - b
                                                             : evaluate(next.op, a, b, registers[next.operands[2]]);
  }
  Register register_of(const expr::Expr& expression);

  std::size_t end_;
  expr::PartFinder moves_;
  std::unordered_map<expr::NodeId, Register> registers_;
  std::vector<std::pair<Register, double>> constants_;
  std::vector<Instruction> prologue_;
  std::vector<Instruction> code_;
};

}  // namespace propsynth::sim
