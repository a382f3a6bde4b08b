#include "lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "propsynth/error.hpp"
#include "propsynth/model/time_unit.hpp"

namespace propsynth::logic {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool is_id_character(char c) { return is_letter(c) || is_digit(c); }
bool continues_utf8(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_utf8));
}

std::size_t character_boundary(std::string_view text, std::size_t offset) {
  while (offset < text.size() && continues_utf8(text[offset])) ++offset;
  return std::min(offset, text.size());
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_id_character);
}

bool is_reserved(std::string_view word) {
  return word == "F" || word == "G" || word == "U" || word == "true" || word == "false";
}

Token Lexer::next() {
  offset_ = std::min(text_.find_first_not_of(" \t\r\n", offset_), text_.size());
  if (offset_ == text_.size()) return take(Token::Kind::end, 0);
  const char first = text_[offset_];
  if (is_digit(first) || first == '.') return number();
  if (is_letter(first)) return word();
  if (const std::size_t close = first == '{' && has_holes_ ? text_.find('}', offset_) : std::string_view::npos;
      close != std::string_view::npos)
    return take(Token::Kind::hole, close + 1 - offset_);
  return first == '"' ? quoted() : symbol();
}

void Lexer::fail(std::size_t offset, std::string_view cause) const {
  constexpr std::size_t context = 50;
  const std::size_t from = character_boundary(text_, offset - std::min(offset, context));
  const std::size_t to = character_boundary(text_, offset + context);
  const std::string_view lead = from > 0 ? "..." : "";
  std::string excerpt(text_.substr(from, to - from));
  std::ranges::replace_if(
      excerpt, [](unsigned char c) { return c < ' '; }, ' ');
  throw InputError(fmt::format("column {}: {}\n  {}{}{}\n  {:>{}}", count_characters(text_.substr(0, offset)) + 1,
                               cause, lead, excerpt, to < text_.size() ? "..." : "", '^',
                               lead.size() + count_characters(text_.substr(from, offset - from)) + 1));
}

Token Lexer::take(Token::Kind kind, std::size_t length) {
  const Token token{.kind = kind, .text = text_.substr(offset_, length), .offset = offset_};
  offset_ += length;
  return token;
}

Token Lexer::number() {
  const std::string_view rest = text_.substr(offset_);
  double value = 0;
  const auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
  if (error == std::errc::result_out_of_range) fail(offset_, "this number is out of range");
  if (error != std::errc{} || (end != rest.end() && *end == '.')) fail(offset_, "this is not a number");
  const std::string_view suffix(end, std::find_if_not(end, rest.end(), is_id_character));
  const std::optional<double> unit = model::seconds_in(suffix);
  if (!suffix.empty() && !unit) {
    fail(offset_ + static_cast<std::size_t>(end - rest.begin()),
         fmt::format("'{:.40}' is not a unit of time, which is {}; a product needs '*'", suffix, model::known_units));
  }
  Token token = take(Token::Kind::number, static_cast<std::size_t>(suffix.end() - rest.begin()));
  token.number = value;
  token.unit = unit.value_or(0);
  return token;
}

Token Lexer::word() {
  const std::string_view rest = text_.substr(offset_);
  const auto* end = std::ranges::find_if_not(rest, [](char c) { return is_id_character(c) || c == '.'; });
  const std::string_view text(rest.begin(), end);
  return take(is_reserved(text) ? Token::Kind::symbol : Token::Kind::word, text.size());
}

Token Lexer::quoted() {
  const std::size_t close = text_.find('"', offset_ + 1);
  if (close == std::string_view::npos) fail(offset_, "this quote is never closed");
  if (close == offset_ + 1) fail(offset_, "this name is empty");
  Token token = take(Token::Kind::quoted, close + 1 - offset_);
  token.text = token.text.substr(1, token.text.size() - 2);
  return token;
}

Token Lexer::symbol() {
  const std::string_view pair = text_.substr(offset_, 2);
  if (pair == "<=" || pair == ">=" || pair == "->") return take(Token::Kind::symbol, 2);
  if (pair == "&&" || pair == "||") fail(offset_, fmt::format("write a single '{}'", pair.front()));
  if (pair == "=>") fail(offset_, "write '->' for implication and '>=' for comparison");
  if (pair.front() == '=' && text_.substr(0, offset_).contains('@'))
    fail(offset_, R"(there is no test of equality; a condition with '=' in its name needs quotes, as in @"k=2")");
  if (pair.front() == '=' || pair == "!=") fail(offset_, "there is no test of equality; write a band, lo <= x <= hi");
  if (std::string_view("<>+-*/^!&|()[],@").find(pair.front()) == std::string_view::npos) {
    const std::size_t end = character_boundary(text_, offset_ + 1);
    fail(offset_, fmt::format("'{}' is not part of the formula language", text_.substr(offset_, end - offset_)));
  }
  return take(Token::Kind::symbol, 1);
}

}  // namespace propsynth::logic
