#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace propsynth::logic {

struct Token {
  /// A `word` is an id, possibly with dots. A `symbol` is punctuation or a reserved word.
  enum class Kind : std::uint8_t { number, word, quoted, hole, symbol, end };
  Kind kind = Kind::end;
  std::string_view text;  ///< Without its quotes.
  std::size_t offset = 0;
  double number = 0;
  double unit = 0;  ///< In seconds, if the number has one.
};

/// An id with no dots.
bool is_identifier(std::string_view text);
bool is_reserved(std::string_view word);

class Lexer {
 public:
  Lexer(std::string_view text, bool has_holes) : text_(text), has_holes_(has_holes) {}

  Token next();

  /// Throws InputError with a caret under the byte at `offset`.
  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const;

 private:
  Token take(Token::Kind kind, std::size_t length);
  Token number();
  Token word();
  Token quoted();
  Token symbol();

  std::string_view text_;
  bool has_holes_;
  std::size_t offset_ = 0;
};

}  // namespace propsynth::logic
