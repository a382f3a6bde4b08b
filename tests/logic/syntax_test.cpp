#include <gmock/gmock.h>

#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "random_formula.hpp"
#include "support/input_error.hpp"

namespace propsynth::logic {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string error_in(std::string_view text) {
  return support::input_error([&] { parse(text); });
}

TEST(Syntax, PrintsTheDocumentedForms) {
  for (const char* text : {"(0 <= ErkActive <= 0) & F<=4.5 G<=55.5 (452000 <= ErkActive <= 560000)",
                           "G[1,50] ((A > 2*B) -> F[1,5] (C >= 0.4))", R"((-1e-07 <= "F" <= "R1.k"))",
                           "true U<=2 !(amount(S) < concentration(G))"}) {
    EXPECT_EQ(print(parse(text)), text);
  }
}

TEST(Syntax, OperatorsBindAsDocumented) {
  EXPECT_EQ(parse("!a>0 U<=1 F<=2 b>0 & c>0 | d>0 -> e>0 -> f>0"),
            parse("((((!(a>0)) U[0,1] (F[0,2] (b>0))) & (c>0)) | (d>0)) -> ((e>0) -> (f>0))"));
  EXPECT_EQ(parse("a>0 U<=1 b>0 U<=2 c>0"), parse("a>0 U<=1 (b>0 U<=2 c>0)"));
  EXPECT_EQ(parse("-a^b^-c*d+e < 0"), parse("((-(a^(b^(-c))))*d)+e < 0"));
  EXPECT_EQ(parse("-2^2 < 0"), parse("-(2^2) < 0"));
}

TEST(Syntax, ReadsEveryKindOfName) {
  EXPECT_THAT(columns(parse(R"(R1.k + "G" * amount( "F" ) < concentration(S) - amount / Fx + R1.k + time)")),
              ElementsAre("R1.k", "G", "amount(F)", "concentration(S)", "amount", "Fx", "time"));
}

TEST(Syntax, ReachAddsNestedWindows) { EXPECT_EQ(reach(parse("F<=2 G[1,3] a>0 & a>0 U<=4 a<1")), 5); }

TEST(Syntax, RandomFormulasRoundTrip) {
  RandomFormulas random(1);
  for (int i = 0; i < 2000; ++i) {
    const Formula formula = random.formula(3);
    ASSERT_EQ(parse(print(formula)), formula) << print(formula);
  }
}

TEST(Syntax, NumbersRoundTrip) {
  for (const double x : {0.1 + 0.2, 5e-324, 1.7976931348623157e308, 1e22, 123456789012345680.0}) {
    const Formula formula = always({x, x}, band(-x, "A", x));
    EXPECT_EQ(parse(print(formula)), formula) << x;
  }
}

TEST(Syntax, ErrorsPointAtThePlace) {
  EXPECT_EQ(error_in("F<=5 (A > )"),
            "column 11: expected a number, a name or '(', found ')'\n"
            "  F<=5 (A > )\n"
            "            ^");
  EXPECT_EQ(error_in("\"é\" ≤ 2"),
            "column 5: '≤' is not part of the formula language\n"
            "  \"é\" ≤ 2\n"
            "      ^");
}

TEST(Syntax, ErrorsNameTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "the formula ends"},
      {"A", "a value, not a condition"},
      {"(A > 1) + 2 < 3", "a condition, not a value"},
      {"(A > 1", "column 1: this parenthesis is never closed"},
      {"A > 1)", "found ')'"},
      {"F (A > 2)", "written \"F\""},
      {"A > G<=2 (B > 1)", "written \"G\""},
      {"F[5,2] A > 1", "ends before it starts"},
      {"F<=-1 A > 1", "a time of 0 or more"},
      {"F<=5B A > 1", "a product needs"},
      {"A == 1", "write a band"},
      {"A > 1 && B > 1", "a single '&'"},
      {"A > 1e999", "out of range"},
      {"A > 1.2.3", "not a number"},
      {"sin(A) > 1", "is no function"},
      {"\"A > 1", "quote is never closed"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(error_in(text), HasSubstr(cause)) << text;
}

TEST(Syntax, LimitsNestingAndLengthButNotLongChains) {
  EXPECT_NO_THROW(parse(std::string(most_nesting, '(') + "A > 1" + std::string(most_nesting, ')')));
  for (const char opener : {'(', '!', '-'}) {
    const std::string error = error_in(std::string(100'000, opener) + "A > 1");
    EXPECT_THAT(error, HasSubstr("nested more than 200 deep"));
    EXPECT_LT(error.size(), 300U);
  }
  EXPECT_THAT(error_in(std::string(most_formula_bytes + 1, ' ')), HasSubstr("longer than"));
  std::string sum = "(A";
  for (int i = 0; i < 20'000; ++i) sum += " + A";
  EXPECT_EQ(print(parse(sum + " > 1)")), sum + " > 1)");
}

}  // namespace
}  // namespace propsynth::logic
