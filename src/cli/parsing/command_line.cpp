#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <array>
#include <limits>

#include "cli/commands.hpp"
#include "combinations.hpp"
#include "declarations.hpp"
#include "examples.hpp"
#include "reference.hpp"

namespace propsynth::cli {
namespace {

constexpr std::uint64_t most_samples = 1'000'000'000'000;
constexpr std::uint64_t most_threads = 4096;

/// Takes `X` for `overall`, or `ID=X` or `ID=LO:HI`.
Take spread(std::optional<double>& overall, std::map<std::string, sim::Spread>& spreads) {
  return [&overall, &spreads](Text text) {
    if (text.contains('=')) {
      const auto [id, value] = study::parse_assignment(text);
      return study::insert_once(spreads, id, study::parse_spread(value));
    }
    if (text.contains('('))
      throw InputError(fmt::format("a distribution is for one quantity, as in 'ID={:.60}'", text));
    const double fraction = study::parse_fraction(text);
    if (overall && *overall != fraction) throw InputError("the overall spread is given two values");
    overall = fraction;
  };
}

Declarations add_command(CLI::App& program, Text name, Text summary, Text examples, Options& options) {
  Declarations add(*program.add_subcommand(name, summary)->footer(examples)->group("Commands"));
  add.once("MODEL", "", store(options.model), "SBML, a COMBINE archive or a BioNetGen network.");
  return add;
}

void add_shared(Declarations& add, Options& options, bool has_report = true) {
  add.heading("What to observe");
  add.repeatable("--species", "S", append(options.species),
                 "An id, a name, part of one, or an expression. Default: all that change.");
  add.once(
      "--time", "T", [&](Text text) { std::tie(options.start, options.time) = study::parse_times(text); },
      "Horizon, as in 60 or 60min, or A:B for a part. Default: chosen from the model.");
  add.once("--points", "N", number(options.points, limits::points),
           "Evenly spaced observations, with 0 and T. Default: formulas read the whole curve.");
  add.once("--sedml", "FILE", store(options.sedml), "A simulation experiment that gives the horizon and changes.");

  add.heading("Population");
  add.repeatable("--vary", "X", spread(options.vary, options.spreads),
                 "Spread of initial values: 5% (default), ID=20%, ID=LO:HI, ID=lognormal(S), ID=normal(S) or "
                 "ID=loguniform(LO:HI).");
  add.repeatable("--vary-parameters", "X", spread(options.vary_parameters, options.spreads),
                 "The same for constants in rate laws. Default: 0%.");
  add.once("--seed", "N", count(options.seed, 0, std::numeric_limits<std::uint64_t>::max()), "Default: 1.");

  add.heading("Experiment");
  add.repeatable("--set", "ID=VALUE", values(options.interventions.set), "Replace a nominal value.");
  add.repeatable("--clamp", "ID=VALUE", values(options.interventions.clamp), "Hold a value for the whole run.");
  add.repeatable("--disable", "REACTION", insert(options.interventions.disable), "Stop a reaction.");
  add.repeatable(
      "--at", "T:CHANGE", [&](Text text) { options.interventions.at.append_range(study::parse_timed_changes(text)); },
      "As in '5: k=0', '12: A+=100' or '0 every 24: A+=100'.");
  add.flag("--equilibrate", options.equilibrate, "Run each sample to its steady state before values are set.");
  add.repeatable("--before", "ID=VALUE", values(options.before), "A value while it does.");
  add.repeatable(
      "--condition", "NAME[:ITEMS]", [&](Text text) { options.conditions.push_back(study::parse_condition(text)); },
      "As in 'ko: clamp A=0, disable r1, k=2, at 5: k=0'.");
  add.once("--conditions", "FILE", store(options.condition_table), "A PEtab condition table.");
  add.repeatable(
      "--scan", "ID=DOSES", [&](Text text) { options.scans.push_back(study::parse_scan(text)); },
      "A condition for each of A,B,C, or for N on a log scale in LO:HI:N.");

  add.heading("Statistical test");
  add.once("--probability", "R", number(options.probability, limits::probability),
           "A property claims P >= R. Default: 0.9.");
  add.once("--threshold", "H", number(options.threshold, limits::threshold),
           "Evidence needed for a verdict. Default: 100.");

  add.heading("Running");
  add.once("-o,--output", "FILE", store(options.output),
           "Replaced only by a complete result. Default: standard output.");
  if (has_report) add.once("--report", "FILE", store(options.report), "Also write an HTML page, with plots.");
  add.flag("-q,--quiet", options.quiet, "Print only warnings and errors.");
  add.once("--threads", "N", count(options.threads, 1, most_threads), "Default: the cores available.");
  add.once("--rtol", "X", number(options.rtol, limits::relative_tolerance), "Relative integration tolerance.");
  add.once("--atol", "X", number(options.atol, limits::positive), "Absolute tolerance. Default: scaled to the model.");
  add.once(
      "--engine", "ode|ssa",
      [&](Text text) {
        options.stochastic = choice(text, std::array<std::string_view, 2>{"ode", "ssa"}) == 1;
      },
      "Deterministic (default), or exact stochastic simulation.");
  add.once("--molecules", "N", number(options.molecules, limits::positive), "In one unit of amount, for ssa.");
}

/// For the commands that describe one model.
void add_details(Declarations& add, Options& options) {
  add.once("--table", "FILE", store(options.table), "Also write each species' measurements as CSV.");
  add.flag("--all", options.shows_all, "Print every row, and not only a screenful.");
}

Take kind(std::vector<std::string>& kinds, bool or_user) {
  return [&kinds, or_user](Text text) {
    if (!std::ranges::contains(properties::kinds, text) && !(or_user && text == "user"))
      throw InputError(fmt::format("expected one of {}{}, found '{}'", fmt::join(properties::kinds, ", "),
                                   or_user ? ", user" : "", text));
    kinds.push_back(text);
  };
}

void add_traces(Declarations& add, Options& options) {
  add.several("--traces", "FILE", append(options.traces), "Recorded runs, as CSV or .gdat, in place of a model.");
}

void add_methods(Declarations& add, smc::Settings& test) {
  add.heading("Method");
  add.once("--samples", "N", count(test.fixed_samples, 1, most_samples), "Decide once, on exactly N samples.");
  add.once(
      "--method", "M", [&](Text text) { test.method = static_cast<smc::Method>(choice(text, smc::method_names)); },
      "A test: bayes (default), sprt, fixed or cost. An estimate: interval or chernoff.");
  add.flag("--estimate", "Estimate the probability, by default with --method interval.");
  const auto prior = [&](Text text) {
    const std::size_t comma = text.find(',');
    if (comma == std::string::npos) throw InputError(fmt::format("expected A,B, as in 0.5,0.5, found '{:.60}'", text));
    test.prior = {study::parse_number(text.substr(0, comma), limits::prior),
                  study::parse_number(text.substr(comma + 1), limits::prior)};
  };
  add.once("--prior", "A,B", prior, "A beta distribution. Default: 1,1.");
  add.once("--alpha", "P", number(test.alpha, limits::error_rate), "Chance of rejecting a true claim. Default: 0.01.");
  add.once("--beta", "P", number(test.beta, limits::error_rate), "Chance of accepting a false one. Default: 0.01.");
  add.once("--indifference", "D", number(test.indifference, limits::width),
           "Either verdict will do within D of R. Default: 0.02.");
  add.once("--width", "W", number(test.width, limits::width), "Of an estimate's interval. Default: 0.02.");
  add.once("--confidence", "C", number(test.confidence, limits::probability), "Of any interval. Default: 0.95.");
  add.once(
      "--sample-cost", "X", [&](Text text) { test.cost_ratio /= study::parse_number(text, limits::positive); },
      "Default: 1.");
  add.once(
      "--error-cost", "X",
      [&](Text text) { test.cost_ratio *= study::parse_number(text, limits::positive) / smc::Settings{}.cost_ratio; },
      "Of a wrong verdict. Default: 10000.");
}

void add_template_sources(Declarations& add, study::SynthesisSettings& flags) {
  add.repeatable("--templates", "DIR", append(flags.template_folders), "Add a folder of your own templates.");
  add.once("--classifier", "FILE", store(flags.classifier), "Use another TorchScript network.");
}

void add_synthesis(Declarations& add, study::SynthesisSettings& flags) {
  add.heading("Synthesis");
  add.repeatable("--kind", "K", kind(flags.kinds, false), "Only shape, guard, relation or qualitative properties.");
  add.once(
      "--slack", "X", [&](Text text) { flags.slack = study::parse_fraction(text); },
      "Widen bands and times, as in 20%.");
  add.once(
      "--stimuli", "auto|none",
      [&](Text text) {
        flags.finds_stimuli = choice(text, std::array<std::string_view, 2>{"auto", "none"}) == 0;
      },
      "Add conditions that exercise the rest of the model (default), or none.");
  add.once("--template", "ID", store(flags.forced_template), "Fit only this template, without classifying.");
  add_template_sources(add, flags);
}

void add_comparison(Declarations& add, std::map<std::string, std::string>& renames, ReportFiles& reports) {
  const auto rename = [&](Text text) {
    const auto [old_id, new_id] = study::parse_assignment(text);
    study::insert_once(renames, old_id, std::string(new_id));
  };
  add.repeatable("--rename", "OLD=NEW", rename, "A quantity has another id in this revision, or is an expression.");
  add.once("--junit", "FILE", store(reports.junit), "Also write JUnit XML.");
  add.once("--markdown", "FILE", store(reports.markdown), "Also write a summary in Markdown.");
}

void declare(CLI::App& program, SynthCommand& command) {
  Declarations add = add_command(program, "synth", "Write what a model does as certified properties.", synth_examples,
                                 command.options);
  add_traces(add, command.options);
  add_synthesis(add, command.synthesis);
  add_shared(add, command.options);
  add_details(add, command.options);
}

void declare(CLI::App& program, CheckCommand& command) {
  Declarations add =
      add_command(program, "check", "Test stored properties or formulas on a model.", check_examples, command.options);
  add.once("PROPERTIES", "", store(command.properties),
           "A properties file, whose setup replaces the defaults below, or a text file of formulas.");
  add.repeatable("--formula", "F", append(command.formulas), "A formula to check.");
  add.repeatable("--kind", "K", kind(command.kinds, true),
                 "Only shape, guard, relation, qualitative or user properties.");
  add_traces(add, command.options);
  add_comparison(add, command.renames, command.reports);
  add_methods(add, command.test);
  add.heading("Accepting a change");
  add.flag("--update", command.update, "Refit the synthesized properties that fail, and rewrite the file.");
  add_template_sources(add, command.synthesis);
  add_shared(add, command.options);
  add_details(add, command.options);
}

void declare(CLI::App& program, CoverageCommand& command) {
  Declarations add = add_command(program, "coverage", "Find which changes to a model its properties would notice.",
                                 coverage_examples, command.options);
  add.once("PROPERTIES", "", store(command.properties), "A properties file, or a text file of formulas.")->required();
  add.once(
      "--least", "X", [&](Text text) { command.least = study::parse_fraction(text, "a share such as 90% or 0.9"); },
      "Exit with status 1 if a smaller share is guarded, as in 90%.");
  add.repeatable("--kind", "K", kind(command.kinds, true),
                 "Only shape, guard, relation, qualitative or user properties.");
  add.once("--markdown", "FILE", store(command.markdown), "Also write a summary in Markdown.");
  add_shared(add, command.options);
  add.flag("--all", command.options.shows_all, "Print every row, and not only a screenful.");
}

void declare(CLI::App& program, DiffCommand& command) {
  Declarations add =
      add_command(program, "diff", "Say how behaviour changed between two revisions.", diff_examples, command.options);
  add.once("NEW", "", store(command.revised),
           "The new revision. Either may be in git, as HEAD~1:model.xml. Default: MODEL again.");
  for (const auto& [side, changes] : {std::pair("old", &command.old_side), std::pair("new", &command.new_side)}) {
    const std::string help = fmt::format("On the {} side only.", side);
    add.repeatable(fmt::format("--set-{}", side), "ID=VALUE", values(changes->set), help);
    add.repeatable(fmt::format("--clamp-{}", side), "ID=VALUE", values(changes->clamp), help);
    add.repeatable(fmt::format("--disable-{}", side), "REACTION", insert(changes->disable), help);
  }
  add_comparison(add, command.renames, command.reports);
  add_synthesis(add, command.synthesis);
  add_shared(add, command.options);
  add_details(add, command.options);
}

void declare(CLI::App& program, SimulateCommand& command) {
  Declarations add = add_command(program, "simulate", "Write trajectories as CSV.", simulate_examples, command.options);
  add.once("--samples", "N", count(command.samples, 1, most_samples), "N samples, in place of the unperturbed model.");
  add.once("--sample", "K", count(command.sample, 0, most_samples), "Only sample K, counted from 0.");
  add.flag("--summary", command.summary, "The mean and standard deviation of the samples.");
  add_shared(add, command.options, false);
}

void declare(CLI::App& program, BatchCommand& command) {
  Declarations add(*program.add_subcommand("batch", "Synthesize for many models, and continue where a run stopped.")
                        ->footer(batch_examples)
                        ->group("Commands"));
  add.several("PATHS", "", append(command.paths), "Models, and folders of them.");
  const auto shard = [&](Text text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) throw InputError(fmt::format("expected I/N, as in 3/20, found '{}'", text));
    const std::uint64_t shards = study::parse_count(text.substr(slash + 1), 1, most_samples);
    command.shard = {study::parse_count(text.substr(0, slash), 1, shards), shards};
  };
  add.once("--shard", "I/N", shard, "Only every Nth model, from the Ith, counted from 1.");
  add.once("--timeout", "SECONDS", number(command.timeout, limits::positive), "For one model. Default: 300.");
  add.once("--memory", "MB", count(command.megabytes, 256, most_samples), "For one worker. Default: 4096.");
  add.flag("--strict", command.strict, "Exit with status 3 if any model fails.");
  add_synthesis(add, command.synthesis);
  add_shared(add, command.options);
  add.reword("--output", "DIR", "The folder for the results. Required.");
}

void declare(CLI::App& program, CalibrateCommand& command) {
  Declarations add = add_command(program, "calibrate", "Find values under which properties hold.", calibrate_examples,
                                 command.options);
  add.once("PROPERTIES", "", store(command.properties), "A properties file, or a text file of formulas.")->required();
  add.repeatable(
      "--parameter", "ID=LO:HI", [&](Text text) { command.unknowns.push_back(study::parse_unknown(text)); },
      "An unknown constant or initial value.");
  add.once("--parameters", "FILE", store(command.parameter_table), "A PEtab parameter table.");
  add.repeatable("--kind", "K", kind(command.kinds, true),
                 "Only shape, guard, relation, qualitative or user properties.");
  add.once("--write-model", "FILE", store(command.written_model), "Save the SBML with the values found.");
  add.once("--max-seconds", "S", number(command.most_seconds, limits::positive), "Stop with the best so far.");
  add.once("--max-evaluations", "N", count(command.most_evaluations, 1, most_samples), "The same, but repeatable.");
  add_shared(add, command.options);
  add_details(add, command.options);
}

bool needs_default_command(const CLI::App& program, Text first) {
  const auto named = program.get_subcommands([&](const CLI::App* command) { return command->check_name(first); });
  return named.empty() && first != "-h" && first != "--help" && first != "--version";
}

}  // namespace

Command parse_command_line(std::vector<std::string> arguments) {
  CLI::App program("Writes what an SBML model does as temporal logic properties with statistical evidence.",
                   "propsynth");
  program.set_version_flag("--version", "propsynth " PROPSYNTH_VERSION);
  program.footer(program_examples)->require_subcommand(0, 1);
  program.formatter(std::make_shared<HelpFormatter>());
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  SynthCommand synth;
  CheckCommand check;
  CoverageCommand coverage;
  DiffCommand diff;
  BatchCommand batch;
  CalibrateCommand calibrate;
  SimulateCommand simulate;
  declare(program, synth);
  declare(program, check);
  declare(program, coverage);
  declare(program, diff);
  declare(program, batch);
  declare(program, calibrate);
  declare(program, simulate);

  if (arguments.empty()) throw InputError("no model is given\n\n" + program.help());
  if (arguments == std::vector<std::string>{"--manual"}) return PrintCommand{manual_page(program)};
  if (arguments == std::vector<std::string>{"--completion"}) return PrintCommand{bash_completion(program)};
  const bool implied = needs_default_command(program, arguments.front());
  if (implied) arguments.insert(arguments.begin(), "synth");
  const std::string name = arguments.front();
  std::ranges::reverse(arguments);
  try {
    program.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return PrintCommand{program.help()};
  } catch (const CLI::CallForVersion& version) {
    return PrintCommand{std::string(version.what()) + '\n'};
  } catch (const CLI::ParseError& error) {
    const bool maybe_misspelt = implied && error.get_exit_code() == static_cast<int>(CLI::ExitCodes::ExtrasError);
    throw InputError(fmt::format(
        "{}\nSee `propsynth {} --help`.{}", error.what(), name,
        maybe_misspelt
            ? " The other commands, which come first, are check, coverage, diff, batch, calibrate and simulate."
            : ""));
  }
  if (name != "batch") require_source(*program.get_subcommand(name));
  if (name == "check") return completed(std::move(check), *program.get_subcommand(name));
  if (name == "coverage") return coverage;
  if (name == "diff") return diff;
  if (name == "batch" && batch.paths.empty())
    throw InputError("no model or folder is given\nSee `propsynth batch --help`.");
  if (name == "batch") return batch;
  if (name == "calibrate") return calibrate;
  if (name == "simulate") return simulate;
  return synth;
}

}  // namespace propsynth::cli
