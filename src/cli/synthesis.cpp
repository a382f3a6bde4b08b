#include "synthesis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "propsynth/classify/classifier.hpp"
#include "threads.hpp"

namespace propsynth::cli {

properties::Recipe recipe_for(const Options& given, const SynthesisFlags& flags) {
  return {.species = given.species,
          .kinds = flags.kinds,
          .template_id = flags.forced_template,
          .slack = flags.slack.value_or(0),
          .points_given = given.points.has_value()};
}

std::vector<synth::Template> templates_for(const properties::Recipe& recipe, const SynthesisFlags& flags) {
  std::vector<std::filesystem::path> folders = flags.template_folders;
  folders.insert(folders.begin(), synth::shipped_templates());
  return synth::choose_templates(synth::read_templates(folders), recipe.kinds, recipe.template_id);
}

synth::Options start_synthesis(const properties::Recipe& recipe, const SynthesisFlags& flags, const Console& console) {
  synth::Options options{.slack = recipe.slack, .forced = !recipe.template_id.empty()};
  if (!options.forced && (recipe.kinds.empty() || std::ranges::count(recipe.kinds, "shape") > 0)) {
    start_threads();
    // Static, so that an error is reported without waiting for the loading to end.
    static const classify::Classifier classifier(flags.classifier.value_or(classify::default_network()));
    options.rank = [](auto curves) { return classifier.rank(curves); };
  } else if (flags.classifier) {
    throw InputError("--classifier has no use with --template or without shapes, since nothing is classified");
  }
  options.templates = templates_for(recipe, flags);
  options.progress = [&console](std::string_view stage, std::size_t done, std::size_t total) {
    console.progress(fmt::format("{} ({} of {} species done)", stage, done, total));
  };
  return options;
}

void adopt_setup(synth::Options& options, const properties::Setup& setup) {
  if (setup.recipe.time_given) options.grid.time = setup.time;
  if (setup.recipe.points_given) options.grid.points = setup.points;
  options.probability = setup.probability;
  options.threshold = setup.threshold;
  options.seed = setup.population.seed;
  options.time_unit = setup.time_unit;
}

properties::Document aim_synthesis(synth::Options& options, const properties::Recipe& recipe, const Job& job,
                                   const Options& given, const Console& console) {
  options.species = select_species(job.model(), given, console);
  if (options.species.empty())
    throw AnalysisError(fmt::format("{}: nothing in the model can change", job.model().file));
  options.pairs = synth::related_pairs(job.model(), options.species, !given.species.empty());
  properties::Document document = job.document();
  document.setup.recipe = recipe;
  document.setup.recipe.time_given = document.setup.time.has_value();
  document.setup.recipe.points_given |= !given.traces.empty();
  document.setup.points = given.points.value_or(document.setup.points);
  adopt_setup(options, document.setup);
  return document;
}

}  // namespace propsynth::cli
