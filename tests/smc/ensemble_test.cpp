#include "propsynth/smc/ensemble.hpp"

#include <gmock/gmock.h>

#include "propsynth/logic/parse.hpp"
#include "support/fake_engine.hpp"

namespace propsynth::smc {
namespace {

using testing::ElementsAre;

/// Column t is the time, and n the sample's number.
support::FakeEngine clock() {
  return support::FakeEngine([](std::uint64_t sample, const std::string& column, double time) {
    return column == "t" ? time : static_cast<double>(sample);
  });
}

Claim claim(std::string_view formula, model::Horizon horizon, const Settings& test = {}) {
  return {logic::parse(formula), horizon, test};
}

TEST(Ensemble, OneRunServesEveryGridAndExtendsPastAHorizon) {
  const auto engine = clock();
  const std::vector claims{claim("F<=4 (4 <= t <= 4)", {2, 3}), claim("F<=3 (1.5 <= t <= 1.5)", {3, 3}),
                           claim("F<=2 (1.5 <= t <= 1.5) & n >= 0", {2, 3})};
  const TestResults findings = test_claims(engine, sim::Purpose::certify, 0, claims);
  EXPECT_THAT(findings.evidence, ElementsAre(weigh({}, 64, 64), weigh({}, 64, 64), weigh({}, 64, 0)));
  ASSERT_EQ(engine.requests.size(), 1U);
  EXPECT_EQ(engine.requests[0].purpose, sim::Purpose::certify);
  EXPECT_THAT(engine.requests[0].views.at(0).times, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(engine.requests[0].views.at(1).times, ElementsAre(0, 1.5, 3));
  EXPECT_EQ(findings.counts.samples, 64U);
}

TEST(Ensemble, EachTestStopsOnItsOwnWhateverTheBatchSize) {
  const std::vector claims{claim("n < 1070", {1, 2}), claim("n < 1070", {1, 2}, {.fixed_samples = 101})};
  for (const std::size_t batch_size : {1, 7, 500}) {
    auto engine = clock();
    engine.batch_size = batch_size;
    EXPECT_THAT(test_claims(engine, sim::Purpose::check, 1000, claims).evidence,
                ElementsAre(weigh({}, 64, 64), weigh({}, 101, 70)));
  }
}

TEST(Ensemble, AFailureCountsOnlyAgainstTheClaimsThatReachIt) {
  auto engine = clock();
  engine.fails_at = [](std::uint64_t sample) { return sample % 2 == 1 ? 5.0 : 99.0; };
  const std::vector claims{claim("t >= 0", {1, 2}), claim("t >= 0", {10, 2}), claim("G<=4 t >= 0", {10}),
                           claim("!F<=6 t < 0", {10})};
  const TestResults findings = test_claims(engine, sim::Purpose::check, 0, claims);
  EXPECT_THAT(findings.evidence,
              ElementsAre(weigh({}, 64, 64), weigh({}, 64, 32), weigh({}, 64, 64), weigh({}, 64, 32)));
  EXPECT_EQ(findings.counts.failed, 32U);
  EXPECT_EQ(findings.counts.first_failed, 1U);
  EXPECT_EQ(findings.counts.first_failure, "it blew up");
}

}  // namespace
}  // namespace propsynth::smc
