#include "propsynth/logic/print.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "lexer.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::logic {
namespace {

/// From loosest to tightest.
enum Precedence : int { arrow, bar, ampersand, till, prefix, additive, multiplicative, sign, exponent, atom };

int precedence(const Term& term) {
  switch (term.kind) {
    case Term::Kind::number: return std::signbit(term.number) ? sign : atom;
    case Term::Kind::negation: return sign;
    case Term::Kind::chain: break;
    default: return atom;
  }
  const char op = term.operators.front();
  return op == '^' ? exponent : op == '*' || op == '/' ? multiplicative : additive;
}

int precedence(const Formula& formula) {
  switch (formula.kind) {
    case Formula::Kind::implication: return arrow;
    case Formula::Kind::disjunction: return bar;
    case Formula::Kind::conjunction: return ampersand;
    case Formula::Kind::until: return till;
    default: return prefix;
  }
}

std::string with_unit(double value, double unit) {
  return fmt::format("{}{}", value, unit == 0 ? "" : model::unit_symbol(unit));
}

std::string bracketed(Window window) {
  return fmt::format("[{},{}]", with_unit(window.from, window.from_unit), with_unit(window.to, window.to_unit));
}

std::string temporal(char op, Window window) {
  return window.from == 0 && window.from_unit == 0 ? fmt::format("{}<={} ", op, with_unit(window.to, window.to_unit))
                                                   : fmt::format("{}{} ", op, bracketed(window));
}

class Printer {
 public:
  /// Appends a term or formula, in parentheses if it binds less tightly than `least`.
  template <class Node>
  void operand(const Node& node, int least) {
    const bool wrap = precedence(node) < least;
    if (wrap) text += '(';
    append(node);
    if (wrap) text += ')';
  }

  std::string text;

 private:
  void append(const Term& term) {
    switch (term.kind) {
      case Term::Kind::number: text += with_unit(term.number, term.unit); return;
      case Term::Kind::quantity: text += print_name(term.column); return;
      case Term::Kind::negation: return prefixed("-", term.operands[0], sign);
      case Term::Kind::chain: return chain(term);
      case Term::Kind::time: text += "time"; return;
      case Term::Kind::rate: return call("rate", term);
      case Term::Kind::function: return call(function_names.at(static_cast<std::size_t>(term.function)), term);
      case Term::Kind::measurement: return call(name(term.measure), term);
    }
  }

  void call(std::string_view callee, const Term& term) {
    text += callee;
    if (term.has_own_window) text += bracketed(term.window);
    for (const Term& argument : term.operands)
      prefixed(&argument == term.operands.data() ? "(" : ", ", argument, additive);
    text += ')';
    if (!term.condition.empty()) text += '@' + print_name(term.condition);
  }

  void append(const Formula& formula) {
    const auto& operands = formula.operands;
    switch (formula.kind) {
      case Formula::Kind::truth: text += "true"; return;
      case Formula::Kind::falsity: text += "false"; return;
      case Formula::Kind::comparison: return comparison(formula);
      case Formula::Kind::negation: return prefixed("!", operands[0], prefix);
      case Formula::Kind::eventually: return prefixed(temporal('F', formula.window), operands[0], prefix);
      case Formula::Kind::always: return prefixed(temporal('G', formula.window), operands[0], prefix);
      case Formula::Kind::conjunction: return junction(formula, " & ");
      case Formula::Kind::disjunction: return junction(formula, " | ");
      case Formula::Kind::implication: return right_associative(formula, " -> ");
      case Formula::Kind::until: return right_associative(formula, ' ' + temporal('U', formula.window));
    }
  }

  template <class Node>
  void prefixed(std::string_view symbol, const Node& node, int least) {
    text += symbol;
    operand(node, least);
  }

  void chain(const Term& term) {
    const int level = precedence(term);
    operand(term.operands[0], level + 1);
    for (std::size_t i = 0; i < term.operators.size(); ++i) {
      const char op = term.operators[i];
      prefixed(level == additive ? std::string{' ', op, ' '} : std::string{op}, term.operands[i + 1],
               level == exponent ? sign : level + 1);
    }
  }

  void comparison(const Formula& formula) {
    constexpr std::array<std::string_view, 4> symbols{" < ", " <= ", " > ", " >= "};
    prefixed("(", formula.terms[0], additive);
    for (std::size_t i = 0; i < formula.relations.size(); ++i) {
      prefixed(symbols.at(static_cast<std::size_t>(formula.relations[i])), formula.terms[i + 1], additive);
    }
    text += ')';
  }

  void junction(const Formula& formula, std::string_view symbol) {
    for (std::size_t i = 0; i < formula.operands.size(); ++i) {
      prefixed(i == 0 ? "" : symbol, formula.operands[i], precedence(formula) + 1);
    }
  }

  void right_associative(const Formula& formula, std::string_view symbol) {
    operand(formula.operands[0], precedence(formula) + 1);
    prefixed(symbol, formula.operands[1], precedence(formula));
  }
};

bool is_call(std::string_view column, std::string_view opening) {
  return column.starts_with(opening) && column.ends_with(')') &&
         is_identifier(column.substr(opening.size(), column.size() - opening.size() - 1));
}

}  // namespace

std::string print(const Formula& formula) {
  Printer printer;
  printer.operand(formula, arrow);
  return std::move(printer.text);
}

std::string print(const Term& term) {
  Printer printer;
  printer.operand(term, additive);
  return std::move(printer.text);
}

std::string print_name(std::string_view column) {
  const bool plain = is_identifier(column) && !is_reserved(column);
  if (plain || is_call(column, "amount(") || is_call(column, "concentration(")) return std::string(column);
  return fmt::format("\"{}\"", column);
}

}  // namespace propsynth::logic
