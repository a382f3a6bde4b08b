#include "propsynth/properties/file.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/input_error.hpp"

#include <fstream>

namespace propsynth::properties {
namespace {

using testing::HasSubstr;

constexpr std::string_view full = R"json({
  "format": "propsynth/1",
  "model": {
    "id": "m",
    "file": "m.xml",
    "sha256": "00ff"
  },
  "setup": {
    "time": 60,
    "points": 401,
    "time_unit": "minute",
    "seed": 18446744073709551615,
    "probability": 0.95,
    "threshold": 1000,
    "vary": 0.1,
    "vary_parameters": 0.02,
    "spreads": {
      "A": 0.2,
      "R1.k": {
        "low": -1,
        "high": 2.5
      }
    },
    "set": {
      "k": 0.30000000000000004
    },
    "rtol": 1e-08,
    "atol": 1e-20,
    "varied_parameters": [
      "R1.k"
    ]
  },
  "properties": [
    {
      "id": "A.sustained",
      "species": [
        "A"
      ],
      "kind": "shape",
      "template": "sustained",
      "formula": "F<=1 (\"A\" > 0)",
      "description": "A rises to 5 µM",
      "time": 0.5,
      "points": 11,
      "classifier": [
        {
          "template": "sustained",
          "votes": 20,
          "confidence": 0.998
        }
      ],
      "evidence": {
        "verdict": "holds",
        "samples": 320,
        "satisfied": 318,
        "log10_bayes_factor": 12.82
      }
    },
    {
      "id": "mine",
      "formula": "A > 0"
    }
  ],
  "skipped": [
    {
      "species": "X",
      "reason": "it is noise"
    }
  ]
}
)json";

std::string error_in(const std::string& text) {
  return support::input_error([&] { from_json(text, "p.json"); });
}

std::string with(std::string_view old, std::string_view replacement) {
  return std::string(full).replace(full.find(old), old.size(), replacement);
}

TEST(PropertiesFile, EveryFieldSurvivesReadingAndWriting) {
  const Document document = from_json(full, "p.json");
  EXPECT_EQ(nlohmann::json::parse(to_json(document)), nlohmann::json::parse(full));
  EXPECT_EQ(document.setup.population.vary_parameters, 0.02);
  EXPECT_EQ(document.setup.population.spreads.at("R1.k"), sim::Spread(sim::Range{-1, 2.5}));
  EXPECT_EQ(document.properties[0].points, 11U);
}

TEST(PropertiesFile, AFileWrittenByHandGetsTheDefaults) {
  const Document document = from_json(
      "\xEF\xBB\xBF{\"format\": \"propsynth/1\",\r\n\"properties\": [{\"id\": \"a\", \"formula\": \"true\"}]}", "p");
  EXPECT_FALSE(document.setup.time);
  EXPECT_EQ(document.setup.points, std::nullopt);
  EXPECT_EQ(document.setup.population.vary, 0.05);
  EXPECT_EQ(document.properties.at(0).formula, "true");
}

TEST(PropertiesFile, AUsersOwnFieldIsListedAndAWholeNumberMayHaveAPoint) {
  EXPECT_THAT(from_json(with(R"("id": "mine")", R"("id": "mine", "why": "figure 2")"), "p").unknown_fields,
              testing::ElementsAre("properties[1].why"));
  EXPECT_EQ(from_json(with("18446744073709551615", "7.0"), "p").setup.population.seed, 7U);
}

TEST(PropertiesFile, ErrorsNameThePlaceAndTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "p.json: the file is empty"},
      {std::string(full.substr(0, 60)), "line 5"},
      {"[]", "p.json: expected an object, found an array"},
      {"{}", "not a properties file"},
      {std::string(100'000, '['), "nested more than 64 deep"},
      {with("propsynth/1", "propsynth/2"), R"(format: unknown format "propsynth/2")"},
      {with("\"skipped\"", "\"results\""), "the output of a check"},
      {with("\"time\": 60", "\"time\": \"60\""), R"(setup.time: expected a number over 0, found "60")"},
      {with("\"time\": 60", "\"tme\": 60"), "setup.tme: unknown field"},
      {with("\"time\": 60", "\"time\": 60, \"time\": 6"), R"("time" appears twice)"},
      {with("401", "1"), "setup.points: expected a whole number from 2"},
      {with("0.95", "95"), "setup.probability: expected a probability"},
      {with("2.5", "-2"), "setup.spreads.R1.k: low is above high"},
      {with("\"A > 0\"", "\"A >\""), "properties[1].formula: column 4"},
      {with("\"A > 0\"", "null"), R"(properties[1]: "formula" is missing)"},
      {with("mine", "A.sustained"), "properties[1]: an earlier property also has the id"},
  };
  for (const auto& [text, cause] : cases) EXPECT_THAT(error_in(text), HasSubstr(cause));
}

TEST(PropertiesFile, UnreadableFilesAreNamed) {
  EXPECT_EQ(support::input_error([] { read("absent.json"); }),
            "absent.json: cannot read the file: No such file or directory");
  EXPECT_EQ(support::input_error([] { read("."); }), ".: cannot read the file: Is a directory");
}

TEST(PropertiesFile, AStoredFileOfFormatOneIsReadWhole) {
  const std::filesystem::path file = PROPSYNTH_SOURCE_DIR "/tests/properties/format-1.json";
  const Document document = read(file);
  // The points that synthesis chose move to the properties that it synthesized.
  nlohmann::json expected = nlohmann::json::parse(std::ifstream(file));
  expected["setup"].erase("points");
  for (std::size_t i = 0; i < document.properties.size(); ++i) {
    if (is_generated(document.properties[i])) expected["properties"][i]["points"] = 201;
  }
  EXPECT_EQ(nlohmann::json::parse(to_json(document)), expected);
  EXPECT_TRUE(is_generated(document.properties.front()));
  EXPECT_FALSE(is_generated(document.properties.back()));
}

TEST(PropertiesFile, OnlyTheCommentsOfAFormulaFileMayBeInAnotherEncoding) {
  EXPECT_EQ(from_lines("x < 1 # caf\xe9\n", "f").properties.size(), 1U);
  EXPECT_THAT([] { from_lines("caf\xe9: x < 1\n", "f"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("f: line 1: this is not UTF-8")));
}

}  // namespace
}  // namespace propsynth::properties
