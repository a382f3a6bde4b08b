#include <gmock/gmock.h>

#include <numbers>

#include "propsynth/analysis/diff.hpp"
#include "propsynth/analysis/scope.hpp"
#include "propsynth/analysis/update.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/sim/experiment.hpp"
#include "support/sbml_text.hpp"

namespace propsynth::analysis {
namespace {

using properties::Document;
using properties::Property;
using Status = Change::Status;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;

/// Each species rises from 0 as supply / loss * (1 - exp(-loss * time)).
struct Rises {
  struct Species {
    std::string id;
    double supply = 1;
    double loss = 1;
  };

  Rises(std::initializer_list<Species> all) {
    support::Sbml sbml;
    for (const auto& [id, supply, loss] : all) {
      sbml.species(id, 0).reaction({}, {{id, 1}}, fmt::format("{} - {} * {}", supply, loss, id));
      ids.push_back(id);
    }
    model = sbml.read();
    arms = sim::set_up(model, {}, {});
  }

  [[nodiscard]] synth::Options options() const {
    const std::vector<std::filesystem::path> folders{PROPSYNTH_SOURCE_DIR "/templates"};
    static const synth::Template shape = synth::find_template(synth::read_templates(folders), "sustained");
    return {.species = ids, .grid = {.time = 10}, .templates = {shape}, .forced = true};
  }
  [[nodiscard]] std::vector<Change> changes_to(const Rises& after, const Renames& renames = {}) const {
    return diff({model, arms}, {after.model, after.arms}, options(), {.terms = {renames}}).changes;
  }
  [[nodiscard]] Document synthesized() const {
    Document document{.model = {.sha256 = "0"}, .setup = {.recipe = {.time_given = true}}};
    store(synthesize(arms, options()), document);
    return document;
  }
  [[nodiscard]] Check checked(const Document& document) const {
    return analysis::check(arms, document, {.absence = absence_from(model)});
  }
  Update updated(Document& document) const {
    return update(document, checked(document), model, arms, [&] { return options(); });
  }

  std::vector<std::string> ids;
  model::Model model;
  sim::Arms arms;
};

auto is(const std::string& species, Status status) {
  return ::testing::AllOf(::testing::Field(&Change::species, species), ::testing::Field(&Change::status, status));
}

auto near(double value) { return ::testing::DoubleNear(value, 0.01 * value); }

TEST(Diff, MeasuresEachChangeAndPutsTheLargestFirst) {
  const auto changes = Rises{{"A"}, {"B"}, {"C"}}.changes_to({{"A"}, {"B", 2}, {"C", 0.6, 0.6}});
  ASSERT_THAT(changes, ElementsAre(is("B", Status::changed), is("C", Status::changed), is("A", Status::unchanged)));
  EXPECT_THAT(changes[0].differences, ElementsAre(FieldsAre("final", near(1), near(2), near(0.5))));
  EXPECT_EQ(changes[0].description, "higher final level 1 → 2 (+100%)");
  EXPECT_THAT(changes[1].differences,
              ElementsAre(FieldsAre("half_time", near(std::numbers::ln2), near(std::numbers::ln2 / 0.6), near(0.4))));
  EXPECT_THAT(changes[2].differences, IsEmpty());
}

TEST(Diff, TakesARenamedSpeciesForAnotherUntilItIsMapped) {
  const Rises before{{"A"}, {"B", 2}};
  const Rises after{{"A"}, {"Z", 2}};
  EXPECT_THAT(before.changes_to(after),
              ElementsAre(is("B", Status::removed), is("Z", Status::added), is("A", Status::unchanged)));
  EXPECT_THAT(before.changes_to(after, {{"B", "Z"}}),
              ElementsAre(is("A", Status::unchanged), is("Z", Status::unchanged)));
}

TEST(Update, FitsNothingIfNothingChanged) {
  const Rises rises{{"A"}};
  Document document = rises.synthesized();
  const std::string text = to_json(document);
  ::testing::StrictMock<::testing::MockFunction<synth::Options()>> options;
  EXPECT_TRUE(update(document, rises.checked(document), rises.model, rises.arms, options.AsStdFunction()).empty());
  EXPECT_EQ(to_json(document), text);
}

TEST(Update, RefitsOnlyWhatFailsAndIsNotTheUsersOwn) {
  Document document = Rises{{"A"}, {"B"}, {"C"}}.synthesized();
  document.properties.at(1).extra = R"({"owner":"Ada"})";
  document.properties.at(2).formula = "G<=10 (C < 1.5)";
  document.properties.push_back({.id = "mine", .formula = "G<=10 (B < 1.5)"});
  Document expected = document;
  // A fresh fit of A would differ, though the old one still holds.
  const Rises after{{"A", 1.002}, {"B", 2}, {"C", 2}};
  EXPECT_THAT(after.updated(document),
              FieldsAre(ElementsAre("B.sustained"), IsEmpty(), IsEmpty(), IsEmpty(), testing::_));
  EXPECT_EQ(document.properties.at(1).extra, expected.properties[1].extra);
  expected.properties[1] = document.properties[1];
  expected.measurements[1] = document.measurements[1];
  expected.setup = document.setup;
  EXPECT_EQ(to_json(document), to_json(expected));
  const auto holds = [](bool verdict) { return ::testing::Property(&Result::holds, verdict); };
  EXPECT_THAT(after.checked(document).results, ElementsAre(holds(true), holds(true), holds(false), holds(false)));
}

TEST(Update, FollowsAddedAndRemovedSpeciesButLeavesADeletedPropertyOut) {
  Document document = Rises{{"A"}, {"B"}, {"C"}}.synthesized();
  std::erase_if(document.properties, [](const Property& property) { return property.id == "C.sustained"; });
  const Rises after{{"A"}, {"C"}, {"D", 3}};
  EXPECT_THAT(after.updated(document),
              FieldsAre(IsEmpty(), ElementsAre("D.sustained"), ElementsAre("B.sustained"), IsEmpty(), testing::_));
  EXPECT_THAT(document.setup.recipe.analysed, ElementsAre("A", "C", "D"));
  EXPECT_EQ(after.checked(document).count(properties::Verdict::holds), 2);
  EXPECT_TRUE(after.updated(document).empty());
}

}  // namespace
}  // namespace propsynth::analysis
