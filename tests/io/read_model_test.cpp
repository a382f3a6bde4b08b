#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "propsynth/error.hpp"
#include "support/sbml_text.hpp"

namespace propsynth::io {
namespace {

using support::Folder;
using support::Sbml;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string decay() {
  return Sbml().species("A", 3, {.name = "caf\xc3\xa9"}).reaction({{"A", 1}}, {}, "k * A", {{"k", 2}}).text();
}
std::string replaced(const std::string& text, const std::string& old, const std::string& with) {
  EXPECT_THAT(text, HasSubstr(old));
  return boost::replace_all_copy(text, old, with);
}
model::Model read(const std::string& bytes) { return read_model(Folder().write("a b/mod\xc3\xa8le.xml", bytes)); }

template <class Error = InputError>
void expect_refusal(const std::string& bytes, const std::string& message) {
  EXPECT_THAT([&] { read(bytes); }, ThrowsMessage<Error>(HasSubstr(message)));
}

std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

TEST(ReadModel, TakesFilesAsEditorsSaveThem) {
  const std::string latin = replaced(decay(), "\xc3\xa9", "\xe9");
  std::string utf16 = "\xff\xfe";
  for (const char letter : replaced(latin, "UTF-8", "UTF-16")) utf16 += std::string{letter, '\0'};
  for (const std::string& bytes :
       {decay(), "\xef\xbb\xbf" + decay(), replaced(decay(), "\n", "\r\n"), decay().substr(decay().find("<sbml")),
        "\n  " + decay(), replaced(latin, "UTF-8", "ISO-8859-1"), utf16}) {
    const model::Model model = read(bytes);
    const model::Quantity& species = model.quantities[model.find("A").value()];
    EXPECT_EQ(species.name, "caf\xc3\xa9");
    EXPECT_TRUE(species.initial.value().is(3));
    EXPECT_EQ(model.sha256.size(), 64);
  }
}

TEST(ReadModel, ToleratesErrorsThatDoNotTouchTheMathematics) {
  const std::string noted =
      replaced(decay(), "<listOfCompartments>",
               "<notes><b>no XHTML</b></notes><annotation><x/><x/></annotation><listOfCompartments>");
  EXPECT_EQ(
      read(replaced(noted, R"(id="A")", R"(id="A" sboTerm="?" metaid="1" substanceUnits="furlong")")).reactions.size(),
      1);
}

TEST(ReadModel, ReadsOldLevels) {
  const model::Model model =
      read(R"(<sbml xmlns="http://www.sbml.org/sbml/level1" level="1" version="2"><model name="m">
    <listOfCompartments><compartment name="c"/></listOfCompartments>
    <listOfSpecies><species name="A" compartment="c" initialAmount="1"/></listOfSpecies>
    <listOfReactions><reaction name="r"><listOfReactants><speciesReference species="A" stoichiometry="3" denominator="2"/></listOfReactants>
    <kineticLaw formula="2 * A"/></reaction></listOfReactions></model></sbml>)");
  EXPECT_TRUE(model.reactions.at(0).participants.at(0).stoichiometry.is(-1.5));
  EXPECT_NO_THROW(
      read(R"(<sbml xmlns="http://www.sbml.org/sbml/level2/version4" level="2" version="4" layout:required="false"
    xmlns:layout="http://www.sbml.org/sbml/level3/version1/layout/version1"><model/></sbml>)"));
}

TEST(ReadModel, SaysWhatIsWrongWithAFile) {
  EXPECT_THAT([] { read_model("absent.xml"); },
              ThrowsMessage<InputError>(HasSubstr("absent.xml: cannot read the file: No such file")));
  expect_refusal("", "is empty");
  expect_refusal("time,A\n0,1\n", "not an XML file");
  expect_refusal(decay().substr(0, 400), "truncated");
  expect_refusal("\n\n<!doctype html>\n<html><body>404</body></html>", "HTML page, not SBML");
  expect_refusal("<cellml/>", "its root element is <cellml>");
}

TEST(ReadModel, CitesTheLineOfAnErrorInTheMathematics) {
  const std::string text =
      replaced(decay(), "<listOfCompartments>", "<notes>\n<p\n/></notes><!--\n--><listOfCompartments>");
  expect_refusal(replaced(text, "<ci> k </ci>", "<ci> q </ci>"), ".xml:11: in <kineticLaw>, 'q' is not defined");
  expect_refusal(replaced(text, "<times/>", "<multiply/>"), ".xml:11: ");
  expect_refusal(replaced(text, R"(value="2")", R"(value="2,5")"), ".xml:11: ");
  expect_refusal(replaced(text, "listOfReactions", "listOfReactons"), "'listOfReactons' is not part of");
  expect_refusal(Sbml().variable("x", 0, "1").rule("x", "2").text(), "'x' has a second rule");
  expect_refusal(Sbml().parameter("x", 0).parameter("x", 1).text(), "'x' is used twice");
  expect_refusal(Sbml().function("f", "lambda(a, a)").variable("x", 0, "f(1, 2)").text(), "takes 1 arguments, not 2");
}

TEST(ReadModel, NamesOtherKindsOfModel) {
  expect_refusal<AnalysisError>(
      Sbml().species("A", 1).reaction({{"A", 1}}, {}, "FLUX_VALUE", {{"FLUX_VALUE", 0}}).text(), "flux-balance");
  expect_refusal<AnalysisError>(Sbml().add("QualitativeSpecies", "<x/>").text(), "logical");
  expect_refusal<AnalysisError>(Sbml().add("Reactions", R"(<reaction id="r" reversible="false"/>)").text(),
                                "no kinetics");
  expect_refusal<AnalysisError>(
      replaced(decay(), "level=",
               R"(xmlns:d="http://www.sbml.org/sbml/level3/version1/distrib/version1" d:required="true" level=)"),
      "distrib");
}

TEST(ReadModel, RefusesEntitiesAndWhatIsPastTheLimits) {
  expect_refusal(replaced(decay(), "<sbml", R"(<!DOCTYPE sbml [<!ENTITY e SYSTEM "other.xml">]><sbml)"),
                 "entities are not read");
  expect_refusal(
      replaced(decay(), "<ci> k </ci>", repeated("<apply><minus/>", 2000) + "<cn>1</cn>" + repeated("</apply>", 2000)),
      "limit of 1000");
  expect_refusal(replaced(decay(), "<ci> k </ci>", repeated("<cn>1</cn>", 20000)), "limit of 10000");
  expect_refusal(Sbml().function("f", "lambda(a, f(a))").variable("x", 0, "f(1)").text(), "calls itself");
  Sbml doubling = Sbml().function("f0", "lambda(a, a)");
  for (int i = 1; i < 40; ++i)
    doubling.function(fmt::format("f{}", i), fmt::format("lambda(a, f{0}(a) + f{0}(a + 1))", i - 1));
  expect_refusal(doubling.variable("x", 0, "f39(1)").text(), "more terms than the limit");
}

TEST(ReadModel, TrustsOnlyAnExplicitAndConsistentTimeUnit) {
  const auto unit = [](const std::string& id, double seconds, int exponent) {
    return fmt::format(
        R"(<unitDefinition id="{}"><listOfUnits><unit kind="second" exponent="{}" scale="0" multiplier="{}"/></listOfUnits></unitDefinition>)",
        id, exponent, seconds);
  };
  EXPECT_FALSE(read(decay()).time_unit);
  Sbml sbml = Sbml().add("UnitDefinitions", unit("t", 60, 1) + unit("hour", 1, 1) + unit("per_day", 86400, -1));
  EXPECT_EQ(read(sbml.text(R"(timeUnits="t")")).time_unit.value().name, "minute");
  EXPECT_FALSE(read(sbml.text(R"(timeUnits="hour")")).time_unit);
  sbml.add("Parameters", R"(<parameter id="k" value="1" units="per_day" constant="true"/>)");
  EXPECT_FALSE(read(sbml.text(R"(timeUnits="t")")).time_unit);
}

TEST(ReadModel, StartsASpeciesWithoutAValueAtZeroAndSaysSo) {
  EXPECT_THAT(read(replaced(decay(), R"(initialConcentration="3")", "")).warnings,
              ::testing::ElementsAre(HasSubstr("for A, so 0 is used")));
}

std::string parent_of(const std::string& source) {
  return fmt::format(R"(<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1"
    xmlns:comp="http://www.sbml.org/sbml/level3/version1/comp/version1" comp:required="true">
    <model id="m"><comp:listOfSubmodels><comp:submodel comp:id="sub" comp:modelRef="part"/></comp:listOfSubmodels></model>
    <comp:listOfExternalModelDefinitions><comp:externalModelDefinition comp:id="part" comp:source="{}" comp:modelRef="m"/>
    </comp:listOfExternalModelDefinitions></sbml>)",
                     source);
}

TEST(ReadModel, FindsSubmodelsBesideTheirParent) {
  const Folder folder;
  std::ignore = folder.write("a b/parts/leaf.xml", Sbml(1, 1).species("A", 1).text());
  std::ignore = folder.write("a b/parts/sub.xml", parent_of("leaf.xml"));
  EXPECT_TRUE(read_model(folder.write("a b/top.xml", parent_of("./parts/sub.xml"))).find("sub__sub__A"));
  EXPECT_THAT([&] { read_model(folder.write("loop.xml", parent_of("loop.xml"))); },
              ThrowsMessage<InputError>(HasSubstr("contain themselves")));
  expect_refusal(parent_of("absent.xml"), "absent.xml: cannot read the file");
  expect_refusal(parent_of("urn:miriam:biomodels.db:BIOMD1"), "nothing is downloaded");
}

TEST(ReadModel, ANumberIsReadWholeOrNotAtAll) {
  const auto with = [](const std::string& number) {
    return replaced(Sbml().variable("x", 0, "q").text(), "<ci> q </ci>", number);
  };
  for (const char* number : {"<cn>0,5</cn>", "<cn>0.1 s</cn>", R"(<cn type="rational">1.5<sep/>2</cn>)",
                             R"(<cn type="e-notation">1<sep/>2.5</cn>)"})
    expect_refusal(with(number), "is not a valid number");
  for (const char* number :
       {R"(<cn type="integer">1.5</cn>)", "<cn> +15e-1 </cn>", R"(<cn type="e-notation">0.15<sep/>1</cn>)"})
    EXPECT_TRUE(read(with(number)).quantities.back().rate.value_or(0).is(1.5)) << number;
}

TEST(ReadModel, APackageThatIsRequiredInEitherSpellingIsRefused) {
  expect_refusal<AnalysisError>(
      replaced(decay(), "<sbml ",
               R"(<sbml xmlns:m="http://www.sbml.org/sbml/level3/version1/multi/version1" m:required="1" )"),
      "not supported");
}

TEST(ReadModel, SaysWhatItHadToGuessOrLeaveOut) {
  EXPECT_THAT(read(Sbml().parameter("a", 1).parameter("b", 1).algebraic("a + b - time").text()).warnings,
              testing::ElementsAre(HasSubstr("could determine a or b")));
  EXPECT_THAT(
      read("begin species\n1 A() 1\nend species\nbegin reactions\n1 1 0 2\nend reactions\nbegin group\nend group\n")
          .warnings,
      testing::ElementsAre(HasSubstr("block 'group'")));
}

}  // namespace
}  // namespace propsynth::io
