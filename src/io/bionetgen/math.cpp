#include "math.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numbers>
#include <optional>

#include "io/limits.hpp"
#include "propsynth/error.hpp"

namespace propsynth::io {
namespace {

using expr::Expr;
using expr::Op;

struct Infix {
  std::string_view symbol;
  int precedence;
  Expr (*combine)(const Expr&, const Expr&);
};

constexpr int power_precedence = 6;

// A symbol comes before any that it starts with.
constexpr std::array<Infix, 14> infixes{{
    {"||", 1, [](const Expr& a, const Expr& b) { return select(a, 1, select(b, 1, 0)); }},
    {"&&", 2, [](const Expr& a, const Expr& b) { return select(a, select(b, 1, 0), 0); }},
    {"<=", 3, [](const Expr& a, const Expr& b) { return apply(Op::less_equal, a, b); }},
    {">=", 3, [](const Expr& a, const Expr& b) { return apply(Op::less_equal, b, a); }},
    {"==", 3, [](const Expr& a, const Expr& b) { return equal(a, b); }},
    {"!=", 3, [](const Expr& a, const Expr& b) { return is_false(equal(a, b)); }},
    {"<", 3, [](const Expr& a, const Expr& b) { return less(a, b); }},
    {">", 3, [](const Expr& a, const Expr& b) { return less(b, a); }},
    {"+", 4, [](const Expr& a, const Expr& b) { return a + b; }},
    {"-", 4, [](const Expr& a, const Expr& b) { return a - b; }},
    {"**", power_precedence, [](const Expr& a, const Expr& b) { return pow(a, b); }},
    {"^", power_precedence, [](const Expr& a, const Expr& b) { return pow(a, b); }},
    {"*", 5, [](const Expr& a, const Expr& b) { return a * b; }},
    {"/", 5, [](const Expr& a, const Expr& b) { return a / b; }},
}};

std::optional<Expr> call(const std::string& name, const std::vector<Expr>& arguments) {
  static const std::map<std::string, Op> unary{
      {"abs", Op::abs},     {"floor", Op::floor}, {"sqrt", Op::sqrt},  {"exp", Op::exp},   {"ln", Op::log},
      {"log10", Op::log10}, {"sin", Op::sin},     {"cos", Op::cos},    {"tan", Op::tan},   {"asin", Op::asin},
      {"acos", Op::acos},   {"atan", Op::atan},   {"sinh", Op::sinh},  {"cosh", Op::cosh}, {"tanh", Op::tanh},
      {"asinh", Op::asinh}, {"acosh", Op::acosh}, {"atanh", Op::atanh}};
  const Expr& first = arguments[0];
  if (arguments.size() == 3 && name == "if") return select(first, arguments[1], arguments[2]);
  if (arguments.size() == 1) {
    if (unary.contains(name)) return apply(unary.at(name), first);
    if (name == "log2") return apply(Op::log, first) / std::numbers::ln2;
    if (name == "rint") return apply(Op::floor, first + 0.5);
    if (name == "ceil") return -apply(Op::floor, -first);
    if (name == "sign") return less(0, first) - less(first, 0);
  }
  if (name != "min" && name != "max" && name != "sum" && name != "avg") return std::nullopt;
  Expr result = first;
  for (std::size_t i = 1; i < arguments.size(); ++i)
    result = apply(name == "min" ? Op::min : name == "max" ? Op::max : Op::add, result, arguments[i]);
  return name == "avg" ? result / static_cast<double>(arguments.size()) : result;
}

struct Parser {
  std::string_view rest;
  const Expr& time;
  const std::function<Expr(const std::string&)>& lookup;
  std::size_t depth = 0;

  [[noreturn]] void fail(std::string_view wanted) const {
    throw InputError(rest.empty() ? fmt::format("expected {} at the end", wanted)
                                  : fmt::format("expected {} at '{:.30}'", wanted, rest));
  }

  bool take(std::string_view symbol) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    if (!rest.starts_with(symbol)) return false;
    rest.remove_prefix(symbol.size());
    return true;
  }

  Expr expression(int least = 0) {
    if (++depth > limits::nesting)
      throw InputError(fmt::format("an expression is nested more than {} deep", limits::nesting));
    Expr value = operand();
    while (take("")) {
      const auto* infix =
          std::ranges::find_if(infixes, [&](const Infix& next) { return rest.starts_with(next.symbol); });
      if (infix == infixes.end() || infix->precedence < least) break;
      take(infix->symbol);
      value = infix->combine(value, expression(std::min(infix->precedence + 1, power_precedence)));
    }
    --depth;
    return value;
  }

  Expr operand() {
    if (take("-")) return -expression(power_precedence);
    if (take("+")) return expression(power_precedence);
    if (take("!")) return is_false(expression(power_precedence));
    if (take("(")) {
      const Expr inner = expression();
      if (!take(")")) fail("')'");
      return inner;
    }
    if (!rest.empty() && (std::isalpha(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '_')) return named();
    double number = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc{}) fail("a number, a name or '('");
    rest.remove_prefix(end - rest.data());
    return number;
  }

  Expr named() {
    const std::string name(
        rest.begin(), std::ranges::find_if(rest, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }));
    rest.remove_prefix(name.size());
    if (!take("(")) return name == "_pi" ? std::numbers::pi : name == "_e" ? std::numbers::e : lookup(name);
    if (take(")")) return name == "time" ? time : lookup(name);
    std::vector<Expr> arguments{expression()};
    while (take(",")) arguments.push_back(expression());
    if (!take(")")) fail("',' or ')'");
    if (const std::optional<Expr> value = call(name, arguments)) return *value;
    throw InputError(fmt::format("there is no function {} with {} argument{}", name, arguments.size(),
                                 arguments.size() == 1 ? "" : "s"));
  }
};

}  // namespace

Expr parse_net_math(std::string_view text, const Expr& time, const std::function<Expr(const std::string&)>& lookup) {
  Parser parser{text, time, lookup};
  const Expr value = parser.expression();
  if (!parser.rest.empty()) parser.fail("an operator");
  return value;
}

}  // namespace propsynth::io
