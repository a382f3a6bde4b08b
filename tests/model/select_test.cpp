#include "propsynth/model/select.hpp"

#include <gmock/gmock.h>

#include "propsynth/error.hpp"

namespace propsynth::model {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Model cascade() {
  Model model;
  const std::size_t cell = model.add({.id = "cell", .kind = Kind::compartment, .initial = 1});
  const auto species = [&](const char* id, const char* name, std::optional<Expr> rate) {
    return model.add({.id = id, .name = name, .kind = Kind::species, .initial = 1, .rate = rate, .compartment = cell});
  };
  const std::size_t erk = species("ERK", "kinase", 1);
  species("ppERK", "kinase", 1);
  species("s3", "ErkActive", 1);
  species("Ligand", "", std::nullopt);
  const std::size_t k = model.add({.id = "k", .initial = 1});
  model.add({.id = "fixed", .rule = 2 * model.symbol(k)});
  model.add({.id = "total", .rule = 2 * model.symbol(erk)});
  model.add({.id = "voltage", .initial = 0, .rate = 1});
  return model;
}

Selection selecting(const std::vector<std::string>& patterns) { return select(cascade(), patterns); }

TEST(Select, ByDefaultTakesWhatCanChange) {
  EXPECT_THAT(selecting({}).columns, ElementsAre("ERK", "ppERK", "s3", "total", "voltage"));
}

TEST(Select, TakesWhatOnlyEventsChangeIfItIsAnOutputOrAllThereIs) {
  Model model;
  const std::size_t dose = model.add({.id = "dose", .initial = 0});
  const std::size_t tally = model.add({.id = "tally", .initial = 0});
  model.events.push_back({.trigger = less(model.symbol(dose), model.time()),
                          .assignments = {{dose, 1}, {tally, model.symbol(tally) + 1}}});
  EXPECT_THAT(changing_quantities(model), ElementsAre("dose", "tally"));
  model.add({.id = "level", .initial = 0, .rate = model.symbol(dose)});
  EXPECT_THAT(changing_quantities(model), ElementsAre("tally", "level"));
}

TEST(Select, AnExactIdWinsAndSaysWhatAStarWouldAdd) {
  EXPECT_THAT(selecting({"ERK"}).columns, ElementsAre("ERK"));
  EXPECT_THAT(selecting({"ERK"}).notes, ElementsAre(HasSubstr("'*ERK*' would add ppERK, s3")));
  EXPECT_THAT(selecting({"*ERK*"}).columns, ElementsAre("ERK", "ppERK", "s3"));
}

TEST(Select, PartOfAnIdOrNameMatchesInAnyCase) {
  EXPECT_THAT(selecting({"Erk"}).columns, ElementsAre("ERK", "ppERK", "s3"));
  EXPECT_THAT(selecting({"Volt"}).columns, ElementsAre("voltage"));
}

TEST(Select, TwoSpeciesWithOneNameAreBothTaken) {
  EXPECT_THAT(selecting({"kinase"}).columns, ElementsAre("ERK", "ppERK"));
}

TEST(Select, KeepsTheOrderAskedWithoutRepeats) {
  EXPECT_THAT(selecting({"k", "amount(ERK)", "cell", "k"}).columns, ElementsAre("k", "amount(ERK)", "cell"));
}

TEST(Select, SuggestsASpelling) {
  EXPECT_THAT([] { selecting({"Lignd"}); }, testing::ThrowsMessage<InputError>(HasSubstr("did you mean Ligand?")));
}

}  // namespace
}  // namespace propsynth::model
