#include "propsynth/logic/parse.hpp"

#include <fmt/ranges.h>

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
      : holes_(holes), lexer_(text, !holes.empty()), token_(lexer_.next()) {
    if (text.size() > most_formula_bytes)
      throw InputError(fmt::format("the formula is longer than {} bytes", most_formula_bytes));
  }

  Formula whole() {
    Phrase phrase = implication();
    if (token_.kind != Token::Kind::end) expected("an operator or the end of the formula");
    return formula(std::move(phrase));
  }

  Term whole_term() {
    Phrase phrase = sum();
    if (token_.kind != Token::Kind::end) expected("an operator or the end of the expression");
    return term(std::move(phrase));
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
    if ((!at("F") && !at("G")) || is_followed_as_name()) return comparison();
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
    if (operand.kind == Term::Kind::number) return {Term{.number = -operand.number, .unit = operand.unit}, offset};
    Term result{.kind = Term::Kind::negation};
    result.operands.push_back(std::move(operand));
    return {std::move(result), offset};
  }

  Phrase power() {
    Phrase base = primary();
    if (!take("^")) return base;
    const std::size_t offset = base.offset;
    Term left = term(std::move(base));
    return {combined(std::move(left), '^', term(nested(&Parser::signed_power))), offset};
  }

  Phrase primary() {
    Phrase phrase = plain_primary();
    while (at("@")) {
      Term* measured = std::get_if<Term>(&phrase.value);
      if (measured == nullptr || measured->kind != Term::Kind::measurement)
        lexer_.fail(token_.offset, "only a measurement can be taken under a condition, as in max(x)@NAME");
      if (!measured->condition.empty()) lexer_.fail(token_.offset, "a measurement is taken under one condition only");
      advance();
      if (!at_name() && token_.kind != Token::Kind::number) expected("the name of a condition");
      measured->condition = advance().text;
    }
    return phrase;
  }

  Phrase plain_primary() {
    const std::size_t offset = token_.offset;
    if (take("(")) {
      Phrase inner = nested(&Parser::implication);
      if (token_.kind == Token::Kind::end) lexer_.fail(offset, "this parenthesis is never closed");
      expect(")");
      return {std::move(inner.value), offset};
    }
    if (take("true")) return {Formula{.kind = Formula::Kind::truth}, offset};
    if (take("false")) return {Formula{.kind = Formula::Kind::falsity}, offset};
    if (token_.kind == Token::Kind::number) {
      const Token value = advance();
      return {Term{.number = value.number, .unit = value.unit}, offset};
    }
    if (token_.kind == Token::Kind::hole) return {quantity(std::string(advance().text)), offset};
    return {named(), offset};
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

  [[nodiscard]] bool at_name() const {
    return token_.kind == Token::Kind::word || token_.kind == Token::Kind::quoted || at("F") || at("G") || at("U");
  }

  /// Whether the current `F` or `G` is followed by what no window and operand could be, as in `G > 1` or `G <= 1 & p`.
  [[nodiscard]] bool is_followed_as_name() const {
    Lexer ahead = lexer_;
    Token next = ahead.next();
    const auto is_among = [&](std::initializer_list<std::string_view> symbols) {
      return next.kind == Token::Kind::symbol && std::ranges::contains(symbols, next.text);
    };
    if (!is_among({"<", "<="})) return is_among({">", ">=", "+", "-", "*", "/", "^", ")"});
    next = ahead.next();
    if (next.kind != Token::Kind::number) return next.kind == Token::Kind::word || next.kind == Token::Kind::quoted;
    next = ahead.next();
    return next.kind == Token::Kind::end || is_among({"&", "|", "->", ")", "<", "<=", "+", "*", "/", "^"});
  }

  /// A quantity, or a call.
  Term named() {
    if (!at_name()) expected("a number, a name or '('");
    const Token name = advance();
    if (name.kind == Token::Kind::symbol && (at("(") || at("[") || (at("<=") && !is_comparing())))
      lexer_.fail(name.offset, "expected a number or a name; " + quoting_hint(name.text));
    if (name.kind != Token::Kind::word || (!at("(") && !at("["))) return quantity(std::string(name.text));
    if (const auto* found = std::ranges::find(measure_names, name.text); found != measure_names.end())
      return measured(static_cast<Measure>(found - measure_names.begin()));
    if (name.text == "amount" || name.text == "concentration") return in_form(name.text);
    const auto* function = std::ranges::find(function_names, name.text);
    if (function == function_names.end() && name.text != "rate") {
      lexer_.fail(name.offset, fmt::format("'{:.40}' is no function; there are amount, concentration, rate and {}, "
                                           "and the measurements {}",
                                           name.text, fmt::join(function_names, ", "), fmt::join(measure_names, ", ")));
    }
    Term result{.kind = Term::Kind::rate};
    if (name.text != "rate")
      result = {.kind = Term::Kind::function, .function = static_cast<Function>(function - function_names.begin())};
    expect("(");
    result.operands.push_back(term(nested(&Parser::sum)));
    expect(")");
    return result;
  }

  /// Whether the current `<=` is followed by something else than a window's end and an operand in parentheses.
  [[nodiscard]] bool is_comparing() const {
    Lexer ahead = lexer_;
    return ahead.next().kind != Token::Kind::number || ahead.next().text != "(";
  }

  Term in_form(std::string_view form) {
    expect("(");
    if (token_.kind != Token::Kind::quoted && !is_identifier(token_.text)) expected("the id of a species");
    const Token species = advance();
    expect(")");
    return quantity(fmt::format("{}({})", form, species.text));
  }

  Term measured(Measure measure) {
    Term result{.kind = Term::Kind::measurement, .measure = measure};
    if (const std::size_t offset = token_.offset; take("[")) {
      Formula windowed;
      interval(windowed);
      if (measure == Measure::at) lexer_.fail(offset, "at(x, T) takes a time, and no window");
      if (windowed.from_hole || windowed.to_hole) lexer_.fail(offset, "this hole cannot end a measurement's window");
      result.has_own_window = true;
      result.window = windowed.window;
    }
    expect("(");
    result.operands.push_back(term(nested(&Parser::sum)));
    if (measure == Measure::at || (measure == Measure::turns && at(","))) {
      if (!take(",")) expected("',' and a time, as in at(x, 10)");
      const std::size_t offset = token_.offset;
      const Term& second = result.operands.emplace_back(term(nested(&Parser::sum)));
      if (!is_constant(second) || second.number < 0)
        lexer_.fail(offset, "expected a number of 0 or more, or a measurement");
    }
    if (at(",")) lexer_.fail(token_.offset, fmt::format("{}(x) measures one curve over time", name(measure)));
    expect(")");
    return result;
  }

  /// Reads a temporal operator and its window.
  Formula temporal(Formula::Kind kind) {
    Formula result{.kind = kind};
    const Token op = advance();
    if (take("<=")) {
      result.window.to = bound(result.to_hole, result.window.to_unit);
      return result;
    }
    if (!take("[")) {
      lexer_.fail(op.offset,
                  fmt::format("{0} needs a window, as in {0}<=10 or {0}[2,10]; {1}", op.text, quoting_hint(op.text)));
    }
    interval(result);
    return result;
  }

  /// Reads what follows the bracket that opens a window.
  void interval(Formula& result) {
    const std::size_t offset = token_.offset;
    Window& window = result.window;
    window.from = bound(result.from_hole, window.from_unit);
    expect(",");
    window.to = bound(result.to_hole, window.to_unit);
    expect("]");
    if (result.to_hole || window.from_unit != window.to_unit) return;
    if (result.from_hole ? window.to == 0 : window.from > window.to)
      lexer_.fail(offset, "this window ends before it starts");
  }

  /// 0 for a hole.
  double bound(std::optional<std::uint32_t>& hole, double& unit) {
    if (token_.kind == Token::Kind::hole) {
      const auto found = std::ranges::find(holes_, token_.text.substr(1, token_.text.size() - 2));
      if (found == holes_.end()) expected("a time");
      hole = static_cast<std::uint32_t>(found - holes_.begin());
      advance();
      return 0;
    }
    if (token_.kind != Token::Kind::number) expected("a time of 0 or more");
    unit = token_.unit;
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
  return Parser(text, holes).whole();
}

Term parse_term(std::string_view text) { return Parser(text, {}).whole_term(); }

}  // namespace propsynth::logic
