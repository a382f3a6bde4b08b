#include "publisher.hpp"

#include <set>

#include "propsynth/report/text.hpp"

namespace propsynth::cli {

Publisher::Publisher(const Options& given, const ReportFiles& files, std::vector<io::Output::OptionalPath> inputs)
    : sedml_(given.sedml) {
  inputs = given.inputs(std::move(inputs));
  std::set<std::filesystem::path> taken;
  const auto add = [&](const std::filesystem::path& file, Format format) {
    std::error_code ignored;
    const bool is_plain_file = file == "-" || !exists(file, ignored) || is_regular_file(file, ignored);
    if (is_plain_file && !taken.insert(weakly_canonical(absolute(file), ignored)).second)
      throw InputError((file == "-" ? "standard output" : file.string()) + ": two outputs would go there");
    outputs_.emplace_back(file, inputs);
    formats_.push_back(format);
  };
  add(given.output.value_or("-"), report::check_json);
  if (files.junit) add(*files.junit, report::check_junit);
  if (files.markdown) add(*files.markdown, report::check_markdown);
}

Status Publisher::publish(const analysis::Check& check, std::span<const analysis::Change> changes,
                          const std::filesystem::path& model, const Console& console) {
  report::Findings findings{check, changes, {model.string().starts_with('-') ? "./" + model.string() : model.string()}};
  if (sedml_) findings.model.insert(findings.model.end(), {"--sedml", sedml_->string()});
  for (std::size_t i = 0; i < outputs_.size(); ++i) outputs_[i].write(formats_[i](findings));
  for (io::Output& output : outputs_) output.commit();

  console.warn(check.warnings);
  console.warn(report::census_warnings(check.census));
  if (check.horizon_chosen) console.chosen({check.setup.time.value(), check.setup.points}, check.setup.time_unit);
  console.summary(report::check_summary(findings, console.colour()));
  return check.all_hold() ? Status::done : Status::not_all_hold;
}

}  // namespace propsynth::cli
