#include "synthesis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "propsynth/classify/classifier.hpp"

namespace propsynth::cli {

namespace {

bool classifies(const properties::Recipe& recipe) {
  return recipe.template_id.empty() && (recipe.kinds.empty() || std::ranges::contains(recipe.kinds, "shape"));
}

}  // namespace

std::vector<std::optional<std::filesystem::path>> SynthesisFlags::inputs(
    std::vector<std::optional<std::filesystem::path>> others) const {
  others.push_back(classifier);
  for (const std::filesystem::path& folder : template_folders)
    std::ranges::copy(synth::template_files(folder), std::back_inserter(others));
  return others;
}

properties::Recipe recipe_for(const Options& given, const SynthesisFlags& flags) {
  return {.species = given.species,
          .kinds = flags.kinds,
          .template_id = flags.forced_template,
          .slack = flags.slack.value_or(0)};
}

std::vector<synth::Template> templates_for(const properties::Recipe& recipe, const SynthesisFlags& flags) {
  if (flags.classifier && !classifies(recipe))
    throw InputError("--classifier has no use with --template or without shapes, since nothing is classified");
  std::vector<std::filesystem::path> folders = flags.template_folders;
  folders.insert(folders.begin(), synth::shipped_templates());
  return synth::choose_templates(synth::read_templates(folders), recipe.kinds, recipe.template_id);
}

synth::Options start_synthesis(const properties::Recipe& recipe, const SynthesisFlags& flags, const Console& console) {
  synth::Options options{.slack = recipe.slack, .forced = !recipe.template_id.empty()};
  if (classifies(recipe)) {
    // Static, so that an error is reported without waiting for the loading to end.
    static const classify::Classifier classifier(flags.classifier.value_or(classify::default_network()));
    options.rank = [](auto curves) { return classifier.rank(curves); };
  }
  options.templates = templates_for(recipe, flags);
  options.progress = [&console](std::string_view stage, std::size_t done, std::size_t total) {
    console.progress(fmt::format("{} ({} of {} species done)", stage, done, total));
  };
  return options;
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
  if (given.points) document.setup.points = given.points;
  options.adopt(document.setup);
  return document;
}

}  // namespace propsynth::cli
