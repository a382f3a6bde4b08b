#include "publisher.hpp"

#include "propsynth/report/text.hpp"

namespace propsynth::cli {

Publisher::Publisher(const Options& given, const ReportFiles& files, std::vector<io::Output::OptionalPath> inputs)
    : sedml_(given.sedml), inputs_(given.inputs(std::move(inputs))) {
  formats_.emplace_back(&add(given.output.value_or("-")), report::check_json);
  if (files.junit) formats_.emplace_back(&add(*files.junit), report::check_junit);
  if (files.markdown) formats_.emplace_back(&add(*files.markdown), report::check_markdown);
}

io::Output& Publisher::add(const std::filesystem::path& file) {
  std::error_code ignored;
  const bool is_plain_file = file == "-" || !exists(file, ignored) || is_regular_file(file, ignored);
  if (is_plain_file && !taken_.insert(weakly_canonical(absolute(file), ignored)).second)
    throw InputError((file == "-" ? "standard output" : file.string()) + ": two outputs would go there");
  return outputs_.emplace_back(file, inputs_);
}

Status Publisher::publish(report::Findings findings, const std::filesystem::path& model, const Console& console) {
  const analysis::Check& check = findings.check;
  findings.model.insert(findings.model.begin(),
                        model.string().starts_with('-') ? "./" + model.string() : model.string());
  if (sedml_) findings.model.insert(findings.model.end(), {"--sedml", sedml_->string()});
  for (const auto& [output, format] : formats_) output->write(format(findings));
  for (io::Output& output : outputs_) output.commit();

  console.warn(check.warnings);
  console.warn(report::census_warnings(check.census));
  if (check.horizon_chosen) console.chosen({check.setup.time.value(), check.setup.points}, check.setup.time_unit);
  console.summary(report::check_summary(findings, console.colour()));
  return check.all_hold() ? Status::done : Status::not_all_hold;
}

}  // namespace propsynth::cli
