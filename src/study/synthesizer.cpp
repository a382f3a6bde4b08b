#include "propsynth/study/synthesizer.hpp"

#include <fmt/format.h>

#include "propsynth/error.hpp"
#include "propsynth/properties/limits.hpp"

namespace propsynth::study {

std::vector<synth::Template> SynthesisSettings::templates() const {
  if (std::error_code ignored; !is_directory(synth::shipped_templates(home), ignored))
    throw InputError(home.string() +
                     ": propsynth's templates are not installed under this folder, which was taken as its home");
  std::vector<std::filesystem::path> folders = template_folders;
  folders.insert(folders.begin(), synth::shipped_templates(home));
  return synth::choose_templates(synth::read_templates(folders), kinds, forced_template);
}

std::optional<std::filesystem::path> SynthesisSettings::network() const {
  if (forced_template.empty() && (kinds.empty() || std::ranges::contains(kinds, "shape")))
    return classifier.value_or(classify::default_network(home));
  if (classifier)
    throw InputError("a classifier has no use with a forced template or without shapes, since nothing is classified",
                     {at_fault(Setting::classifier)});
  return std::nullopt;
}

Synthesizer::Synthesizer(SynthesisSettings settings)
    : settings_(std::move(settings)),
      options_{.slack = settings_.slack,
               .annealing_chains = settings_.annealing_chains,
               .forced = !settings_.forced_template.empty()} {
  if (const auto& limit = properties::limits::spread; !limit.admits(settings_.slack))
    throw InputError(fmt::format("slack: expected {}, found {}", limit.expected, settings_.slack));
  options_.templates = settings_.templates();
  if (const auto network = settings_.network()) {
    options_.rank = [classifier = std::make_shared<const classify::Classifier>(*network, settings_.home)](auto curves) {
      return classifier->rank(curves);
    };
  }
}

properties::Recipe Synthesizer::recipe(std::vector<std::string> species) const {
  return {.species = std::move(species),
          .kinds = settings_.kinds,
          .template_id = settings_.forced_template,
          .slack = settings_.slack};
}

}  // namespace propsynth::study
