#include "publisher.hpp"

#include "propsynth/report/html.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::cli {

Publisher::Publisher(const Options& given, const ReportFiles& files, std::vector<io::Output::OptionalPath> inputs)
    : sedml_(given.sedml), outputs_(given.inputs(std::move(inputs))) {
  formats_.emplace_back(&outputs_.add(given.output.value_or("-")), report::check_json);
  if (given.report) formats_.emplace_back(&outputs_.add(*given.report), report::check_html);
  if (files.junit) formats_.emplace_back(&outputs_.add(*files.junit), report::check_junit);
  if (files.markdown) formats_.emplace_back(&outputs_.add(*files.markdown), report::check_markdown);
}

Status Publisher::publish(report::CheckReport findings, const std::filesystem::path& model, const Console& console) {
  const analysis::Check& check = findings.check;
  findings.model.insert(findings.model.begin(),
                        model.string().starts_with('-') ? "./" + model.string() : model.string());
  if (sedml_) findings.model.insert(findings.model.end(), {"--sedml", sedml_->string()});
  for (const auto& [output, format] : formats_) output->write(format(findings));
  outputs_.commit();

  console.warn(check.warnings);
  console.warn(report::sample_warnings(check.counts));
  if (check.horizon_chosen) console.chosen({check.setup.time.value(), check.setup.points}, check.setup.time_unit);
  console.summary(report::check_summary(findings, console.colour()));
  return check.all_hold() ? Status::done : Status::not_all_hold;
}

}  // namespace propsynth::cli
