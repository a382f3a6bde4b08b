// The foot of each command's help.
#pragma once

namespace propsynth::cli {

inline constexpr const char* program_examples =
    R"(Without a command, synth is meant. `propsynth COMMAND --help` lists a command's options.

Examples:
  propsynth model.xml --species Erk                    what does Erk do?
  propsynth model.xml -o properties.json               store what every species does
  propsynth check revised.xml properties.json          does a revision still do it?
  propsynth check model.xml --formula 'F<=60 (A > 2)'  does A pass 2 by time 60?
  propsynth coverage model.xml properties.json         what would they not notice?
  propsynth diff old.xml new.xml                       what changed, and which edit did it?
  propsynth batch models/ -o results                   many models
  propsynth calibrate model.xml properties.json --parameter k=0.01:100
                                                       for which k do they hold?
  propsynth simulate model.xml --time 60 -o run.csv    the curves themselves

Exit status: 0 done; 1 a property is violated or undecided; 2 bad usage or input; 3 the model cannot be analysed.)";

inline constexpr const char* synth_examples = R"(Examples:
  propsynth model.xml --species Erk
  propsynth model.xml --time 60min --vary 10% -o properties.json
  propsynth model.xml --condition control --condition 'ko: clamp MEK=0'
  propsynth model.xml --species Erk --equilibrate --before EGF=0 --scan EGF=0.01:100:9
  propsynth model.xml --species A --templates my-templates --template overshoot)";

inline constexpr const char* check_examples = R"(Examples:
  propsynth check revised.xml properties.json
  propsynth check revised.xml properties.json --junit results.xml --markdown summary.md
  propsynth check revised.xml properties.json --rename Erk=ERK --update
  propsynth check model.xml properties.json --set k1=0.2
  propsynth check model.xml --formula 'G[0,50] (A > 2*B -> F[1,5] (C >= 0.4))' --samples 1000)";

inline constexpr const char* coverage_examples = R"(Examples:
  propsynth coverage model.xml properties.json
  propsynth coverage model.xml properties.json --least 90% --markdown coverage.md)";

inline constexpr const char* diff_examples = R"(Examples:
  propsynth diff old.xml new.xml
  propsynth diff old.xml new.xml --species Erk --markdown summary.md
  propsynth diff HEAD~1:model.xml model.xml
  propsynth diff model.xml --set-new NGF=0)";

inline constexpr const char* batch_examples = R"(Examples:
  propsynth batch models/ -o results
  propsynth batch models/ more.xml --species Erk -o results --strict
  propsynth batch models/ -o results --shard 3/20)";

inline constexpr const char* calibrate_examples = R"(Examples:
  propsynth calibrate model.xml properties.json --parameter k1=0.01:100 --parameter r2.K=1:1e4
  propsynth calibrate model.xml claims.txt --parameters parameters.tsv --write-model fitted.xml --max-seconds 60)";

inline constexpr const char* simulate_examples = R"(Examples:
  propsynth simulate model.xml --species A --species B --time 60
  propsynth simulate model.xml --samples 1000 --summary -o spread.csv
  propsynth simulate model.xml --time 72 --at '0 every 24: Drug+=100'
  propsynth simulate model.xml --sample 17)";

}  // namespace propsynth::cli
