#pragma once

#include <set>
#include <span>
#include <string>
#include <unordered_map>

#include "document.hpp"
#include "propsynth/model/model.hpp"

namespace propsynth::io {

/// Names that hide the model's own: a reaction's local parameters, or a function's arguments.
using Scope = std::unordered_map<std::string, expr::Expr>;

/// Turns MathML into expressions over a model's quantities, expanding function definitions.
class MathReader {
 public:
  MathReader(const Model& sbml, const model::Model& model, std::string label);

  /// Throws InputError, citing the line of `owner`, for an unknown name or a wrong number of operands.
  expr::Expr read(const ASTNode& math, const SBase& owner, const Scope& scope = {});

  /// The functions used that stand for a random draw, and so gave their fixed stand-in value.
  [[nodiscard]] const std::set<std::string>& random_functions() const { return random_functions_; }

 private:
  using Operands = std::span<const expr::Expr>;

  expr::Expr convert(const ASTNode& node, const Scope& scope);
  expr::Expr lookup(const std::string& name, const Scope& scope) const;
  expr::Expr operation(const ASTNode& node, Operands operands);
  expr::Expr call(const std::string& name, Operands arguments);
  [[noreturn]] void fail(const std::string& cause) const;

  const model::Model* model_;
  std::string label_;
  std::unordered_map<std::string, const FunctionDefinition*> functions_;
  std::set<std::string> random_functions_;
  const SBase* owner_ = nullptr;
  std::size_t depth_ = 0;
  std::size_t terms_ = 0;
};

}  // namespace propsynth::io
