#include "propsynth/io/output.hpp"
#include "propsynth/model/select.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/report/html.hpp"
#include "propsynth/report/synthesis_summary.hpp"
#include "propsynth/report/text.hpp"
#include "synthesis.hpp"

namespace propsynth::cli {

Status execute(const SynthCommand& command) {
  const Options& given = command.options;
  const Console console(given.quiet);
  io::Outputs outputs(given.inputs(command.synthesis.inputs()));
  io::Output& output = outputs.add(given.output.value_or("-"));
  io::Output* page = given.report ? &outputs.add(*given.report) : nullptr;
  const properties::Recipe recipe = recipe_for(given, command.synthesis);
  synth::Options options = start_synthesis(recipe, command.synthesis, console);

  const Job job(load_source(given, console), given, console);
  outputs.spare(job.model().other_files);
  properties::Document document = aim_synthesis(options, recipe, job, given, console);
  const synth::Synthesis synthesis = synth::synthesize(job.arms(), options);
  console.progress("");

  report::SynthesisContext context{.horizon_chosen = !options.grid.time,
                                   .nothing_varied = job.nothing_varies(),
                                   .colour = console.colour(),
                                   .is_scan = given.is_scan()};
  for (const std::string& species : options.species) context.names[species] = display_name(job.model(), species);
  const std::string summary = report::synthesis_summary(synthesis, options, context);
  // The summary has these, but they must survive --quiet.
  if (given.quiet) console.warn(report::sample_warnings(synthesis.counts));
  if (given.quiet && !synthesis.failure.empty()) console.warn("the model fails to integrate: " + synthesis.failure);
  if (synthesis.properties.empty()) console.summary(summary);
  store(synthesis, document);
  output.write(properties::to_json(document));
  if (page != nullptr) page->write(report::synthesis_html(synthesis, document, job.model(), given.is_scan()));
  outputs.commit();
  console.summary(summary);
  return Status::done;
}

}  // namespace propsynth::cli
