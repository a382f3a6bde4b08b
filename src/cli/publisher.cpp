#include "publisher.hpp"

#include "propsynth/report/html.hpp"
#include "propsynth/report/text.hpp"
#include "replay.hpp"

namespace propsynth::cli {

OptionalPaths inputs_of(const Options& options, const study::SynthesisSettings& synthesis, OptionalPaths others) {
  others.insert(others.end(), {options.model, options.sedml, options.condition_table, synthesis.classifier});
  others.append_range(options.traces);
  for (const std::filesystem::path& folder : synthesis.template_folders)
    others.append_range(synth::template_files(folder));
  return others;
}

Publisher::Publisher(const Options& given, const ReportFiles& files, OptionalPaths inputs)
    : sedml_(given.sedml), shows_all_(given.shows_all), outputs_(std::move(inputs)) {
  formats_.emplace_back(&outputs_.add(given.output.value_or("-")), report::check_json);
  if (given.report) formats_.emplace_back(&outputs_.add(*given.report), report::check_html);
  if (given.table) formats_.emplace_back(&outputs_.add(*given.table), report::check_table);
  if (files.junit) formats_.emplace_back(&outputs_.add(*files.junit), report::check_junit);
  if (files.markdown) formats_.emplace_back(&outputs_.add(*files.markdown), report::check_markdown);
}

Status Publisher::publish(const study::Verdicts& verdicts, const std::filesystem::path& model, const Console& console) {
  const analysis::Check& check = verdicts.check;
  std::vector<std::string> arguments{model.string().starts_with('-') ? "./" + model.string() : model.string()};
  if (sedml_) arguments.insert(arguments.end(), {"--sedml", sedml_->string()});
  report::CheckReport findings = verdicts.report();
  findings.shows_all = shows_all_;
  findings.vocabulary = option_for;
  findings.replay = [&](const analysis::Result& result) { return replay_command(arguments, findings, result); };
  for (const auto& [output, format] : formats_) output->write(format(findings));
  outputs_.commit();

  console.warn(check.warnings);
  console.warn(report::sample_warnings(check.counts));
  console.summary(report::check_summary(findings, console.colour()));
  if (check.horizon_chosen)
    console.note(
        report::horizon_note({check.setup.time.value(), check.setup.points}, check.setup.time_unit, option_for));
  return check.all_hold() ? Status::done : Status::not_all_hold;
}

}  // namespace propsynth::cli
