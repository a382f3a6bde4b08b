#include "propsynth/logic/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include "lexer.hpp"
#include "propsynth/error.hpp"

namespace propsynth::logic {
namespace {

/// A parenthesis can open either a term or a formula, so one grammar reads both and operators check what they get.
struct Phrase {
  std::variant<Term, Formula> value;
  std::size_t offset;
};

/// Recursive descent, with one method for each level of precedence from loosest to tightest.
class Parser {
 public:
  Parser(std::string_view text, std::span<const std::string> holes)
      : holes_(holes), lexer_(text, !holes.empty()), token_(lexer_.next()) {}

  Formula whole() {
    Phrase phrase = implication();
    if (token_.kind != Token::Kind::end) expected("an operator or the end of the formula");
    return formula(std::move(phrase));
  }

 private:
  using Level = Phrase (Parser::*)();

  Phrase implication() {
    Phrase left = disjunction();
    if (!take("->")) return left;
    Formula result{.kind = Formula::Kind::implication};
    const std::size_t offset = left.offset;
    result.operands.push_back(formula(std::move(left)));
    result.operands.push_back(formula(nested(&Parser::implication)));
    return {std::move(result), offset};
  }

  Phrase disjunction() { return junction("|", Formula::Kind::disjunction, &Parser::conjunction); }
  Phrase conjunction() { return junction("&", Formula::Kind::conjunction, &Parser::until); }

  Phrase until() {
    Phrase left = unary();
    if (!at("U")) return left;
    const std::size_t offset = left.offset;
    Formula hold = formula(std::move(left));
    Formula result = temporal(Formula::Kind::until);
    result.operands.push_back(std::move(hold));
    result.operands.push_back(formula(nested(&Parser::until)));
    return {std::move(result), offset};
  }

  Phrase unary() {
    const std::size_t offset = token_.offset;
    if (take("!")) return {negation(formula(nested(&Parser::unary))), offset};
    if (!at("F") && !at("G")) return comparison();
    Formula result = temporal(at("F") ? Formula::Kind::eventually : Formula::Kind::always);
    result.operands.push_back(formula(nested(&Parser::unary)));
    return {std::move(result), offset};
  }

  Phrase comparison() {
    Phrase left = sum();
    std::optional<Relation> next = relation();
    if (!next) return left;
    const std::size_t offset = left.offset;
    Formula result{.kind = Formula::Kind::comparison};
    result.terms.push_back(term(std::move(left)));
    for (; next; next = relation()) {
      result.relations.push_back(*next);
      result.terms.push_back(term(sum()));
    }
    return {std::move(result), offset};
  }

  Phrase sum() { return chain("+", "-", &Parser::product); }
  Phrase product() { return chain("*", "/", &Parser::signed_power); }

  Phrase signed_power() {
    const std::size_t offset = token_.offset;
    if (!take("-")) return power();
    Term operand = term(nested(&Parser::signed_power));
    if (operand.kind == Term::Kind::number) return {number(-operand.number), offset};
    Term result{.kind = Term::Kind::negation};
    result.operands.push_back(std::move(operand));
    return {std::move(result), offset};
  }

  Phrase power() {
    Phrase base = primary();
    if (!take("^")) return base;
    const std::size_t offset = base.offset;
    Term result{.kind = Term::Kind::chain, .operators = "^"};
    result.operands.push_back(term(std::move(base)));
    result.operands.push_back(term(nested(&Parser::signed_power)));
    return {std::move(result), offset};
  }

  Phrase primary() {
    const std::size_t offset = token_.offset;
    if (take("(")) {
      Phrase inner = nested(&Parser::implication);
      if (token_.kind == Token::Kind::end) lexer_.fail(offset, "this parenthesis is never closed");
      expect(")");
      return {std::move(inner.value), offset};
    }
    if (take("true")) return {Formula{.kind = Formula::Kind::truth}, offset};
    if (take("false")) return {Formula{.kind = Formula::Kind::falsity}, offset};
    if (token_.kind == Token::Kind::number) return {number(advance().number), offset};
    if (token_.kind == Token::Kind::hole) return {quantity(std::string(advance().text)), offset};
    return {quantity(column()), offset};
  }

  Phrase junction(std::string_view symbol, Formula::Kind kind, Level operand) {
    Phrase first = (this->*operand)();
    if (!at(symbol)) return first;
    const std::size_t offset = first.offset;
    Formula result{.kind = kind};
    result.operands.push_back(formula(std::move(first)));
    while (take(symbol)) result.operands.push_back(formula((this->*operand)()));
    return {std::move(result), offset};
  }

  Phrase chain(std::string_view symbol, std::string_view inverse, Level operand) {
    Phrase first = (this->*operand)();
    if (!at(symbol) && !at(inverse)) return first;
    const std::size_t offset = first.offset;
    Term result{.kind = Term::Kind::chain};
    result.operands.push_back(term(std::move(first)));
    while (at(symbol) || at(inverse)) {
      result.operators += advance().text;
      result.operands.push_back(term((this->*operand)()));
    }
    return {std::move(result), offset};
  }

  Phrase nested(Level level) {
    if (++depth_ > most_nesting) {
      lexer_.fail(token_.offset, fmt::format("the formula is nested more than {} deep", most_nesting));
    }
    Phrase phrase = (this->*level)();
    --depth_;
    return phrase;
  }

  std::string column() {
    if (token_.kind == Token::Kind::symbol && is_reserved(token_.text)) {
      lexer_.fail(token_.offset, "expected a number or a name; " + quoting_hint(token_.text));
    }
    if (token_.kind != Token::Kind::word && token_.kind != Token::Kind::quoted) expected("a number, a name or '('");
    const Token name = advance();
    if (name.kind == Token::Kind::quoted || !take("(")) return std::string(name.text);
    if (name.text != "amount" && name.text != "concentration") {
      lexer_.fail(name.offset, "the only functions are amount(ID) and concentration(ID)");
    }
    if (token_.kind != Token::Kind::quoted && !is_identifier(token_.text)) expected("the id of a species");
    const Token species = advance();
    expect(")");
    return fmt::format("{}({})", name.text, species.text);
  }

  /// Reads a temporal operator and its window.
  Formula temporal(Formula::Kind kind) {
    Formula result{.kind = kind};
    const Token op = advance();
    if (take("<=")) {
      result.window.to = bound(result.to_hole);
      return result;
    }
    if (!take("[")) {
      lexer_.fail(op.offset,
                  fmt::format("{0} needs a window, as in {0}<=10 or {0}[2,10]; {1}", op.text, quoting_hint(op.text)));
    }
    const std::size_t offset = token_.offset;
    result.window.from = bound(result.from_hole);
    expect(",");
    result.window.to = bound(result.to_hole);
    expect("]");
    if (!result.to_hole && (result.from_hole ? result.window.to == 0 : result.window.from > result.window.to))
      lexer_.fail(offset, "this window ends before it starts");
    return result;
  }

  /// 0 for a hole.
  double bound(std::optional<std::uint32_t>& hole) {
    if (token_.kind == Token::Kind::hole) {
      const auto found = std::ranges::find(holes_, token_.text.substr(1, token_.text.size() - 2));
      if (found == holes_.end()) expected("a time");
      hole = static_cast<std::uint32_t>(found - holes_.begin());
      advance();
      return 0;
    }
    if (token_.kind != Token::Kind::number) expected("a time of 0 or more");
    return advance().number;
  }

  std::optional<Relation> relation() {
    if (take("<")) return Relation::less;
    if (take("<=")) return Relation::less_equal;
    if (take(">")) return Relation::greater;
    if (take(">=")) return Relation::greater_equal;
    return std::nullopt;
  }

  [[nodiscard]] Formula formula(Phrase phrase) const {
    if (auto* found = std::get_if<Formula>(&phrase.value)) return std::move(*found);
    lexer_.fail(phrase.offset, "this is a value, not a condition; compare it with <, <=, > or >=");
  }

  [[nodiscard]] Term term(Phrase phrase) const {
    if (auto* found = std::get_if<Term>(&phrase.value)) return std::move(*found);
    lexer_.fail(phrase.offset, "this is a condition, not a value");
  }

  static std::string quoting_hint(std::string_view word) {
    return fmt::format("a quantity called {0} is written \"{0}\"", word);
  }

  Token advance() { return std::exchange(token_, lexer_.next()); }
  [[nodiscard]] bool at(std::string_view symbol) const {
    return token_.kind == Token::Kind::symbol && token_.text == symbol;
  }
  bool take(std::string_view symbol) {
    const bool found = at(symbol);
    if (found) advance();
    return found;
  }
  void expect(std::string_view symbol) {
    if (!take(symbol)) expected(fmt::format("'{}'", symbol));
  }
  [[noreturn]] void expected(std::string_view what) const {
    lexer_.fail(token_.offset, token_.kind == Token::Kind::end
                                   ? fmt::format("expected {}, but the formula ends", what)
                                   : fmt::format("expected {}, found '{:.40}'", what, token_.text));
  }

  std::span<const std::string> holes_;
  Lexer lexer_;
  Token token_;
  std::size_t depth_ = 0;
};

}  // namespace

Formula parse(std::string_view text) { return parse_template(text, {}); }

Formula parse_template(std::string_view text, std::span<const std::string> holes) {
  if (text.size() > most_formula_bytes) {
    throw InputError(fmt::format("the formula is longer than {} bytes", most_formula_bytes));
  }
  return Parser(text, holes).whole();
}

}  // namespace propsynth::logic
