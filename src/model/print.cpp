#include "propsynth/model/print.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace propsynth::model {
namespace {

using expr::Op;

/// Shared parts can make the text exponentially longer than the expression.
constexpr std::size_t longest_text = 2000;

/// In the order of `Op`, from `copy` on.
constexpr std::array operation_names{
    "",     "-",    "abs",  "floor", "sqrt", "exp",   "ln",    "log10", "sin",       "cos",    "tan",       "asin",
    "acos", "atan", "sinh", "cosh",  "tanh", "asinh", "acosh", "atanh", "factorial", "rateOf", " + ",       " - ",
    "*",    "/",    "min",  "max",   " < ",  " <= ",  " == ",  "^",     "delay",     "past",   "past_rate", "if"};
static_assert(operation_names.size() == std::to_underlying(Op::select) - std::to_underlying(Op::copy) + 1);

enum class Binding : std::uint8_t { any, comparison, sum, product, power, atom };

Binding binding_of(const Expr& part) {
  if (part.is_number()) return part.number() < 0 ? Binding::sum : Binding::atom;
  switch (part.op()) {
    case Op::less:
    case Op::less_equal:
    case Op::equal: return Binding::comparison;
    case Op::add:
    case Op::subtract:
    case Op::negate: return Binding::sum;
    case Op::multiply:
    case Op::divide: return Binding::product;
    case Op::pow: return Binding::power;
    default: return Binding::atom;
  }
}

/// Appends a part, in parentheses if it binds less tightly than `least`.
void append_part(const Model& model, const Expr& part, Binding least, std::size_t depth, std::string& text) {
  if (text.size() > longest_text) return;
  if (depth > longest_text) return void(text += "…");
  const Binding own = binding_of(part);
  const auto operand = [&](std::size_t i, Binding needed) {
    append_part(model, part.operand(i), needed, depth + 1, text);
  };
  const auto name = [&] { return operation_names.at(std::to_underlying(part.op()) - std::to_underlying(Op::copy)); };
  if (own < least) text += '(';
  if (part.is_number()) {
    text += fmt::to_string(part.number());
  } else if (part.op() == Op::variable) {
    text += part.index() == 0 ? "time" : model.quantities[part.index()].id;
  } else if (part.op() == Op::negate) {
    text += name();
    operand(0, Binding::product);
  } else if (own == Binding::atom) {
    text += name();
    for (std::size_t i = 0; i < arity(part.op()); ++i) {
      text += i == 0 ? "(" : ", ";
      operand(i, Binding::any);
    }
    text += ')';
  } else {
    const auto tighter = static_cast<Binding>(std::to_underlying(own) + 1);
    operand(0, own == Binding::sum || own == Binding::product ? own : tighter);
    text += name();
    operand(1, part.op() == Op::multiply || part.op() == Op::add ? own : tighter);
  }
  if (own < least) text += ')';
}

}  // namespace

std::string print(const Model& model, const Expr& expression) {
  std::string text;
  append_part(model, expression, Binding::any, 0, text);
  return text.size() > longest_text ? fmt::format("{:.{}}…", text, longest_text) : text;
}

}  // namespace propsynth::model
