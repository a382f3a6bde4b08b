// Usage: example MODEL             writes what the model does, as a properties file
//        example MODEL PROPERTIES  checks the model against one, and writes the verdicts
#include <propsynth/properties/file.hpp>
#include <propsynth/study/study.hpp>

#include <iostream>

int main(int argc, char** argv) {
  using namespace propsynth;
  const study::Study study(argv[1]);
  if (argc == 2) {
    std::cout << properties::to_json(study.synthesize(study::Synthesizer({.home = PROPSYNTH_HOME})).document());
    return 0;
  }
  const study::Verdicts verdicts = study.check(study::read_properties(argv[2]));
  std::cout << report::check_json(verdicts.report());
  return verdicts.all_hold() ? 0 : 1;
}
