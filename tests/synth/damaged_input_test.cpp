#include "io/net_model.hpp"
#include "propsynth/io/files.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/synth/template.hpp"
#include "support/mutations.hpp"

namespace propsynth::synth {
namespace {

using support::expect_only_input_errors;

TEST(DamagedInput, Formulas) {
  expect_only_input_errors("(0 <= \"F\" <= 1e3) & !G[0,50] (amount(A) > 2*B^-1 -> r.k < 1 U<=5 (C >= 0.4 | true))",
                           20'000, [](const std::string& text) {
                             const logic::Formula formula = logic::parse(text);
                             EXPECT_EQ(logic::parse(print(formula)), formula) << text;
                           });
}

TEST(DamagedInput, Templates) {
  for (const std::string name : {"damped", "levels", "responds", "split"}) {
    expect_only_input_errors(io::read_text(PROPSYNTH_SOURCE_DIR "/templates/" + name + ".json", 1), 4000,
                             [](const std::string& text) { parse_template(text, "t"); });
  }
}

TEST(DamagedInput, PropertiesFiles) {
  expect_only_input_errors(io::read_text(PROPSYNTH_SOURCE_DIR "/tests/properties/format-1.json", 1), 2000,
                           [](const std::string& text) { to_json(properties::from_json(text, "p")); });
}

TEST(DamagedInput, Networks) {
  expect_only_input_errors(
      "begin parameters\n1 k 2^2\nend parameters\nbegin functions\n1 f() if(A>1,min(k,time()),0)\nend functions\nbegin "
      "species\n1 A() k\n2 $B() 0\nend species\n"
      "begin reactions\n1 1,1 2 0.5*f\n2 1,2 0 MM k k\n3 1 2 Sat k k\n4 1 2 Hill k k k\nend reactions\nbegin groups\n1 "
      "A 1,2*2\nend groups\n",
      20'000, [](const std::string& text) { io::read_net(text, "n"); });
}

}  // namespace
}  // namespace propsynth::synth
