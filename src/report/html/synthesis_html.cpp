#include <fmt/format.h>

#include <map>

#include "dose_response.hpp"
#include "drawing.hpp"
#include "page.hpp"

namespace propsynth::report {
namespace {

/// From light blue to near black.
std::string dose_colour(std::size_t dose, std::size_t doses) {
  return fmt::format("hsl({}, 75%, {}%)", 190 + 90 * dose / doses, 62 - 45 * dose / doses);
}

}  // namespace

std::string synthesis_html(const synth::Synthesis& synthesis, const properties::Document& document,
                           const model::Model& model, bool is_scan) {
  using Subject = std::pair<std::string, std::string>;
  std::map<Subject, std::vector<const properties::Property*>> properties;
  for (const properties::Property& property : synthesis.properties)
    properties[{property.species[0], property.condition}].push_back(&property);
  std::map<Subject, std::string> reasons;
  for (const properties::Skipped& skipped : synthesis.skipped)
    reasons[{skipped.species, skipped.condition}] = skipped.reason;
  std::map<std::string, std::vector<const features::EnsembleSummary*>> summaries;
  for (const features::EnsembleSummary& summary : synthesis.summaries) summaries[summary.species].push_back(&summary);

  std::vector<Card> cards;
  for (const std::string& species : document.setup.recipe.analysed) {
    std::vector<Dose> doses;
    for (const features::EnsembleSummary* summary : summaries[species]) {
      if (!is_scan || doses.empty())
        cards.push_back({.plot = empty_plot(model, species, is_scan ? "" : summary->condition)});
      Card& card = cards.back();
      const Subject subject(species, summary->condition);
      draw(card.plot, *summary, is_scan ? summary->condition : "population",
           is_scan ? dose_colour(doses.size(), summaries[species].size()) : blue);
      doses.push_back({summary, reasons.contains(subject) || properties[subject].empty()
                                    ? std::string_view("skipped")
                                    : properties[subject][0]->template_id});
      if (reasons.contains(subject))
        card.entries.push_back({.tag = "skipped", .sentence = reasons[subject], .failed = true});
      for (const properties::Property* property : properties[subject]) {
        if (is_scan && property != properties[subject][0]) break;
        const properties::Evidence evidence = property->evidence.value_or(properties::Evidence{});
        card.entries.push_back({is_scan ? summary->condition : property->template_id, property->description,
                                property->formula,
                                fmt::format("{} of {} fresh samples; Bayes factor 10^{:.1f}", evidence.satisfied,
                                            evidence.samples, evidence.log10_bayes_factor)});
        if (!is_scan) draw(card.plot, *property, *summary);
      }
    }
    if (is_scan) cards.back().change = dose_response(doses, document.setup.time_unit);
  }
  return page(
      {.title = "What " + model.file + " does",
       .summary = fmt::format("{} certified properties of {} species.", synthesis.properties.size(), summaries.size())},
      legend(document.setup), cards);
}

}  // namespace propsynth::report
