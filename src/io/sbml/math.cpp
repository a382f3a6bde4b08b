#include "math.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "io/limits.hpp"
#include "propsynth/error.hpp"

namespace propsynth::io {
namespace {

using expr::Expr;
using expr::Op;
using Operands = std::span<const Expr>;

Expr floor(const Expr& x) { return apply(Op::floor, x); }
Expr truncated(const Expr& x) { return select(less(x, 0), -floor(-x), floor(x)); }
Expr truth(const Expr& x) { return select(x, 1, 0); }

/// The double nearest to the decimal as written; libsbml multiplies by a rounded power of ten.
double scientific(const ASTNode& node) {
  const std::string mantissa = fmt::format("{}", node.getMantissa());
  if (mantissa.find('e') != std::string::npos) return node.getReal();
  return std::strtod(fmt::format("{}e{}", mantissa, node.getExponent()).c_str(), nullptr);
}

std::optional<double> literal(const ASTNode& node) {
  switch (node.getType()) {
    case AST_INTEGER: return static_cast<double>(node.getInteger());
    case AST_REAL_E: return scientific(node);
    case AST_REAL:
    case AST_RATIONAL: return node.getReal();
    case AST_NAME_AVOGADRO: return 6.02214179e23;  // The value that SBML fixes.
    case AST_CONSTANT_E: return std::numbers::e;
    case AST_CONSTANT_PI: return std::numbers::pi;
    case AST_CONSTANT_TRUE: return 1;
    case AST_CONSTANT_FALSE: return 0;
    default: return std::nullopt;
  }
}

std::optional<Expr> of_one(ASTNodeType_t type, const Expr& x) {
  switch (type) {
    case AST_MINUS: return -x;
    case AST_LOGICAL_NOT: return is_false(x);
    case AST_FUNCTION_ABS: return abs(x);
    case AST_FUNCTION_FLOOR: return floor(x);
    case AST_FUNCTION_CEILING: return -floor(-x);
    case AST_FUNCTION_FACTORIAL: return apply(Op::factorial, x);
    case AST_FUNCTION_ROOT: return sqrt(x);
    case AST_FUNCTION_EXP: return apply(Op::exp, x);
    case AST_FUNCTION_LN: return apply(Op::log, x);
    case AST_FUNCTION_LOG: return apply(Op::log10, x);
    case AST_FUNCTION_SIN: return apply(Op::sin, x);
    case AST_FUNCTION_COS: return apply(Op::cos, x);
    case AST_FUNCTION_TAN: return apply(Op::tan, x);
    case AST_FUNCTION_CSC: return 1 / apply(Op::sin, x);
    case AST_FUNCTION_SEC: return 1 / apply(Op::cos, x);
    case AST_FUNCTION_COT: return 1 / apply(Op::tan, x);
    case AST_FUNCTION_SINH: return apply(Op::sinh, x);
    case AST_FUNCTION_COSH: return apply(Op::cosh, x);
    case AST_FUNCTION_TANH: return apply(Op::tanh, x);
    case AST_FUNCTION_CSCH: return 1 / apply(Op::sinh, x);
    case AST_FUNCTION_SECH: return 1 / apply(Op::cosh, x);
    case AST_FUNCTION_COTH: return 1 / apply(Op::tanh, x);
    case AST_FUNCTION_ARCSIN: return apply(Op::asin, x);
    case AST_FUNCTION_ARCCOS: return apply(Op::acos, x);
    case AST_FUNCTION_ARCTAN: return apply(Op::atan, x);
    case AST_FUNCTION_ARCCSC: return apply(Op::asin, 1 / x);
    case AST_FUNCTION_ARCSEC: return apply(Op::acos, 1 / x);
    case AST_FUNCTION_ARCCOT: return apply(Op::atan, 1 / x);
    case AST_FUNCTION_ARCSINH: return apply(Op::asinh, x);
    case AST_FUNCTION_ARCCOSH: return apply(Op::acosh, x);
    case AST_FUNCTION_ARCTANH: return apply(Op::atanh, x);
    case AST_FUNCTION_ARCCSCH: return apply(Op::asinh, 1 / x);
    case AST_FUNCTION_ARCSECH: return apply(Op::acosh, 1 / x);
    case AST_FUNCTION_ARCCOTH: return apply(Op::atanh, 1 / x);
    case AST_FUNCTION_RATE_OF: return apply(Op::rate_of, x);
    default: return std::nullopt;
  }
}

std::optional<Expr> of_two(ASTNodeType_t type, const Expr& a, const Expr& b) {
  switch (type) {
    case AST_MINUS: return a - b;
    case AST_DIVIDE: return a / b;
    case AST_POWER:
    case AST_FUNCTION_POWER: return a.is(std::numbers::e) ? apply(Op::exp, b) : pow(a, b);
    case AST_FUNCTION_ROOT: return pow(b, 1 / a);
    case AST_FUNCTION_LOG: return a.is(10) ? apply(Op::log10, b) : apply(Op::log, b) / apply(Op::log, a);
    case AST_FUNCTION_QUOTIENT: return truncated(a / b);
    case AST_FUNCTION_REM: return a - b * truncated(a / b);
    case AST_FUNCTION_DELAY: return apply(Op::delay, a, b);
    case AST_LOGICAL_IMPLIES: return select(a, truth(b), 1);
    case AST_RELATIONAL_NEQ: return is_false(equal(a, b));
    default: return std::nullopt;
  }
}

Expr piecewise(Operands operands) {
  Expr result = operands.size() % 2 == 1 ? operands.back() : std::numeric_limits<double>::quiet_NaN();
  for (std::size_t piece = operands.size() / 2; piece-- > 0;) {
    result = select(operands[2 * piece + 1], operands[2 * piece], result);
  }
  return result;
}

std::optional<Expr> of_any_number(ASTNodeType_t type, Operands operands) {
  using Binary = Expr (*)(const Expr&, const Expr&);
  const auto fold = [&](const Expr& start, Binary combine) {
    return std::accumulate(operands.begin(), operands.end(), start, combine);
  };
  const auto chain = [&](Binary compare) {
    Expr all = 1;
    for (std::size_t i = 1; i < operands.size(); ++i) all = select(all, compare(operands[i - 1], operands[i]), 0);
    return all;
  };
  const auto extreme = [&](Binary pick) -> std::optional<Expr> {
    if (operands.empty()) return std::nullopt;
    return std::accumulate(operands.begin() + 1, operands.end(), operands.front(), pick);
  };
  switch (type) {
    case AST_PLUS: return fold(0, [](const Expr& a, const Expr& b) { return a + b; });
    case AST_TIMES: return fold(1, [](const Expr& a, const Expr& b) { return a * b; });
    case AST_LOGICAL_AND: return fold(1, [](const Expr& a, const Expr& b) { return select(b, a, 0); });
    case AST_LOGICAL_OR: return fold(0, [](const Expr& a, const Expr& b) { return select(b, 1, a); });
    case AST_LOGICAL_XOR: return fold(0, [](const Expr& a, const Expr& b) { return select(b, is_false(a), a); });
    case AST_FUNCTION_MIN: return extreme(expr::min);
    case AST_FUNCTION_MAX: return extreme(expr::max);
    case AST_RELATIONAL_EQ: return chain(expr::equal);
    case AST_RELATIONAL_LT: return chain(expr::less);
    case AST_RELATIONAL_GT: return chain([](const Expr& a, const Expr& b) { return less(b, a); });
    case AST_RELATIONAL_LEQ: return chain([](const Expr& a, const Expr& b) { return apply(Op::less_equal, a, b); });
    case AST_RELATIONAL_GEQ: return chain([](const Expr& a, const Expr& b) { return apply(Op::less_equal, b, a); });
    case AST_FUNCTION_PIECEWISE: return piecewise(operands);
    default: return std::nullopt;
  }
}

/// libsbml stores a sum or product of many terms as a chain of pairs, which is undone here.
std::vector<const ASTNode*> operands_of(const ASTNode& node) {
  const bool chained = node.getType() == AST_PLUS || node.getType() == AST_TIMES;
  std::vector<const ASTNode*> reversed;
  const ASTNode* link = &node;
  for (; chained && link->getNumChildren() == 2 && link->getChild(0)->getType() == node.getType();
       link = link->getChild(0)) {
    reversed.push_back(link->getChild(1));
  }
  for (unsigned i = link->getNumChildren(); i-- > 0;) reversed.push_back(link->getChild(i));
  return {reversed.rbegin(), reversed.rend()};
}

std::string node_name(const ASTNode& node) {
  const char* name = node.getName() != nullptr ? node.getName() : node.getOperatorName();
  return name != nullptr ? name : "an unknown operator";
}

}  // namespace

MathReader::MathReader(const Model& sbml, const model::Model& model, std::string label)
    : model_(&model), label_(std::move(label)) {
  for (unsigned i = 0; i < sbml.getNumFunctionDefinitions(); ++i) {
    owner_ = sbml.getFunctionDefinition(i);
    if (!functions_.emplace(owner_->getId(), sbml.getFunctionDefinition(i)).second) {
      fail(fmt::format("the function '{}' is defined twice", owner_->getId()));
    }
  }
}

Expr MathReader::read(const ASTNode& math, const SBase& owner, const Scope& scope) {
  owner_ = &owner;
  return convert(math, scope);
}

Expr MathReader::convert(const ASTNode& node, const Scope& scope) {
  if (++terms_ > limits::expanded_terms) {
    fail(fmt::format("with its functions expanded, the model has more terms than the limit of {}",
                     limits::expanded_terms));
  }
  if (const auto value = literal(node)) return *value;
  if (node.getType() == AST_NAME_TIME) return model_->time();
  if (node.getType() == AST_NAME) return lookup(node_name(node), scope);

  if (++depth_ > limits::nesting) {
    fail(
        fmt::format("a function calls itself, or expressions are nested deeper than the limit of {}", limits::nesting));
  }
  std::vector<Expr> operands;
  for (const ASTNode* operand : operands_of(node)) operands.push_back(convert(*operand, scope));
  const Expr result = node.getType() == AST_FUNCTION ? call(node_name(node), operands) : operation(node, operands);
  --depth_;
  return result;
}

Expr MathReader::lookup(const std::string& name, const Scope& scope) const {
  if (const auto local = scope.find(name); local != scope.end()) return local->second;
  if (const auto quantity = model_->find(name)) return model_->symbol(*quantity);
  fail(fmt::format("'{}' is not defined", name));
}

Expr MathReader::operation(const ASTNode& node, Operands operands) {
  std::optional<Expr> result = of_any_number(node.getType(), operands);
  if (!result && operands.size() == 1) result = of_one(node.getType(), operands[0]);
  if (!result && operands.size() == 2) result = of_two(node.getType(), operands[0], operands[1]);
  if (!result) fail(fmt::format("'{}' with {} operands is not valid here", node_name(node), operands.size()));
  return *result;
}

Expr MathReader::call(const std::string& name, Operands arguments) {
  const auto found = functions_.find(name);
  if (found == functions_.end() || found->second->getBody() == nullptr)
    fail(fmt::format("the function '{}' is not defined", name));
  const FunctionDefinition& function = *found->second;
  if (arguments.size() != function.getNumArguments()) {
    fail(fmt::format("the function '{}' takes {} arguments, not {}", name, function.getNumArguments(),
                     arguments.size()));
  }
  if (function.isSetAnnotation()) {
    const std::string meaning = function.getAnnotationString();
    if (boost::contains(meaning, "wiki/Derivative") && arguments.size() == 1) return apply(Op::rate_of, arguments[0]);
    if (boost::contains(meaning, "annotations/distribution")) random_functions_.insert(name);
  }
  Scope scope;
  for (unsigned i = 0; i < arguments.size(); ++i) scope[node_name(*function.getArgument(i))] = arguments[i];
  return convert(*function.getBody(), scope);
}

void MathReader::fail(const std::string& cause) const {
  throw InputError(fmt::format("{}:{}: in <{}>, {}", label_, owner_->getLine(), owner_->getElementName(), cause));
}

}  // namespace propsynth::io
