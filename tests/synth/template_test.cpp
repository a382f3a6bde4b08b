#include "propsynth/synth/template.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "propsynth/logic/print.hpp"
#include "support/input_error.hpp"
#include "synth/templates/skeleton.hpp"
#include "synth/templates/wording.hpp"

namespace propsynth::synth {
namespace {

namespace fs = std::filesystem;
using support::input_error;
using ::testing::HasSubstr;

const std::string valid = R"json({
  "id": "rise", "formula": "({a.low} <= {x} <= {a.high}) & F[{from},{to}] !G<={held} ({x} < 2 * {b.low})",
  "bands": {"a": ["start"], "b": ["end"]}, "times": {"from": {}, "held": {}, "to": {}},
  "constraints": ["b > a"], "description": "{x} {a->b} from {a} to {b} by {to}"})json";

std::string with(const std::string& old_text, const std::string& new_text) {
  return std::string(valid).replace(valid.find(old_text), old_text.size(), new_text);
}

TEST(Template, FillsHolesInFormulaAndWording) {
  const Template rise = parse_template(valid, "t.json");
  const model::Grid grid{.time = 60};
  Bounds bounds{.bands = {{1, 2}, {5, 9}}, .steps = {1, 3, 15}};
  EXPECT_EQ(logic::print(fill(rise, bounds, "F", grid)), R"((1 <= "F" <= 2) & F[0.3,4.5] !G<=0.9 ("F" < 2*5))");
  EXPECT_EQ(last_step(rise, bounds, grid), 18);
  EXPECT_EQ(describe(rise, bounds, {"F", grid, "minute"}), "F rises from 1–2 to 5 or more by 4.5 min");
  bounds.bands[1].low = 2;
  EXPECT_THAT(describe(rise, bounds, {"F", grid, ""}), HasSubstr("F goes from"));
}

TEST(Template, KnowsWhichWayEachTimeIsStronger) {
  const Template rise = parse_template(valid, "t.json");
  EXPECT_TRUE(rise.times[0].later_is_stronger);
  EXPECT_FALSE(rise.times[1].later_is_stronger);
  EXPECT_FALSE(rise.times[2].later_is_stronger);
}

TEST(Template, NamesThePlaceAndCauseOfAFault) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {valid.substr(0, 40), "t.json: not valid JSON"},
      {"[]", "t.json: expected an object"},
      {with("\"id\"", "\"name\""), "name: unknown field"},
      {with("\"start\"", "\"begin\""), "bands.a[0]: unknown landmark \"begin\"; there are start, end"},
      {with("{a.high}", "{a.top}"), "formula: {a.top} is not"},
      {with("{a.high}", "{a.high"), "formula: the { at column 20 is never closed"},
      {with("{a.high}", "Erk"), "formula: \"Erk\" is neither"},
      {with("{a.high}", "{to}"), "formula: a time is used as a level"},
      {with("{a.high}", "-{to}"), "formula: a time is used as a level"},
      {with("({a.low} <=", "!({a.low} <="), "{a.low} makes it stronger"},
      {R"json({"id": "g", "kind": "guard", "formula": "x <= {highest.high}", "description": "{x}"})json",
       "\"x\" is neither"},
      {R"json({"id": "g", "kind": "guard", "formula": "G[6,5] ({x} > {horizon})", "description": "{x}"})json",
       "ends before it starts"},
      {R"json({"id": "g", "kind": "guard", "formula": "G[{horizon},0] ({x} > 0)", "description": "{x}"})json",
       "ends before it starts"},
      {with("&", "& &"), "formula: "},
      {with("{b.low}", "3"), "never uses the band \"b\""},
      {with("{held}", "3"), "never uses \"held\" as a time"},
      {with("b > a", "b > c"), "constraints[0]: there is no band \"c\""},
      {with("\"b > a\"", R"("b > a", "a > b")"), "constraints[1]: this closes a loop"},
      {with("[\"end\"]", "[]"), "needs a landmark"},
      {with("by {to}", "by {t}"), "description: {t} is not"},
      {with("\"held\": {}", "\"a\": {}"), "times.a: this name is taken"}};
  for (const auto& next : cases) {
    EXPECT_THAT(input_error([&] { parse_template(next.first, "t.json"); }), HasSubstr(next.second));
  }
}

TEST(Template, AUsersFolderAddsAndReplaces) {
  const fs::path own = fs::path(::testing::TempDir()) / fmt::format("propsynth-templates-{}", getpid());
  const std::vector<fs::path> folders{shipped_templates(), own};
  EXPECT_THAT(input_error([&] { read_templates(folders); }), HasSubstr("cannot read templates"));
  fs::create_directories(own);
  EXPECT_THAT(input_error([&] { read_templates(folders); }), HasSubstr("no templates"));
  std::ofstream(own / "a.json") << "\xEF\xBB\xBF" << valid;
  std::ofstream(own / "b.JSON") << with("rise", "ramp");
  const std::vector<Template> templates = read_templates(folders);
  EXPECT_EQ(std::ranges::count_if(templates, &Template::is_shape), 11);
  EXPECT_EQ(templates[0].id, "rise");
  EXPECT_EQ(find_template(templates, "ramp").times.size(), 3);
  EXPECT_THAT(input_error([&] { find_template(templates, "x"); }),
              HasSubstr("there are rise, ramp, adapts, amplitude"));
  std::ofstream(own / "c.json") << valid;
  EXPECT_THAT(input_error([&] { read_templates(folders); }), HasSubstr("c.json: another template"));
  fs::remove_all(own);
}

}  // namespace
}  // namespace propsynth::synth
