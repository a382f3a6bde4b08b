#include <fmt/format.h>

#include <map>
#include <ranges>

#include "drawing.hpp"
#include "page.hpp"
#include "report/dose_response.hpp"
#include "report/overview.hpp"
#include "report/phrases.hpp"
#include "report/stimuli.hpp"

#include "propsynth/report/text.hpp"

namespace propsynth::report {
namespace {

/// From light blue to near black.
std::string dose_colour(std::size_t dose, std::size_t doses) {
  return fmt::format("hsl({}, 75%, {}%)", 190 + 90 * dose / doses, 62 - 45 * dose / doses);
}

class SynthesisPage {
 public:
  SynthesisPage(const synth::Synthesis& synthesis, const model::Model& model, std::string_view time_unit)
      : synthesis_(synthesis), model_(model), time_unit_(time_unit) {
    for (const properties::Property& property : synthesis.properties)
      properties_[{property.species[0], property.condition}].push_back(&property);
    for (const properties::Skipped& skipped : synthesis.skipped)
      reasons_[{skipped.species, skipped.condition}] = skipped.reason;
  }

  /// The species by behaviour, under each condition in turn.
  void add_behaviours() {
    head.header = {"Species", "Curve", "Horizon", "Behaviour", "Figures"};
    for (const Summaries summaries : by_condition(synthesis_)) {
      const std::string& condition = summaries[0].condition;
      const std::vector<Alike> groups = groups_of(summaries, synthesis_.behaviours);
      for (const std::string& line : headlines(groups, time_unit_))
        head.headlines.push_back(condition.empty() ? line : fmt::format("Under {}: {}", condition, line));
      for (const auto& [behaviour, members] : groups) {
        for (const features::EnsembleSummary* summary : members) {
          Card card{.figures = figures(*summary, time_unit_), .plot = empty_plot(model_, summary->species, condition)};
          draw(card.plot, *summary, "population", blue);
          add_entries(*summary, false, card);
          add(std::move(card), {sparkline(*summary), time_figure(summary->grid.time, time_unit_), behaviour.singular});
        }
      }
    }
  }

  /// Each species' responses, and its curves at all doses.
  void add_scan() {
    head.header = {"Species", "Response", "Figures"};
    const std::vector<Summaries> conditions = by_condition(synthesis_);
    std::map<std::string, std::string> names;
    for (const auto& [i, first] : std::views::enumerate(conditions[0])) {
      names[first.species] = first.name;
      for (const properties::DoseResponse& response : synthesis_.dose_responses) {
        if (response.species == first.species)
          add({.figures = response_words(response), .plot = response_plot(model_, response)},
              {sparkline(response.values, false)});
      }
      Card card{.plot = empty_plot(model_, first.species, "")};
      std::vector<Dose> doses;
      for (const Summaries summaries : conditions) {
        const features::EnsembleSummary& summary = summaries[i];
        draw(card.plot, summary, summary.condition, dose_colour(doses.size(), conditions.size()));
        const Subject subject(summary.species, summary.condition);
        const bool is_skipped = reasons_.contains(subject) || properties_[subject].empty();
        doses.push_back({&summary, is_skipped ? std::string_view("skipped") : properties_[subject][0]->template_id});
        add_entries(summary, true, card);
      }
      card.figures = shapes_and_times(doses, time_unit_);
      cards.push_back(std::move(card));
    }
    if (std::string line = steepest_line(synthesis_.dose_responses, names); !line.empty())
      head.headlines.push_back(std::move(line));
  }

  Index head;
  std::vector<Card> cards;

 private:
  using Subject = std::pair<std::string, std::string>;

  /// With its row in the overview, which has some cells between its title and its figures.
  void add(Card card, std::vector<std::string> cells) {
    cells.insert(cells.begin(), card.plot.title);
    cells.push_back(card.figures);
    head.rows.push_back({.cells = std::move(cells), .card = cards.size()});
    cards.push_back(std::move(card));
  }

  /// A dose shows only its first property.
  void add_entries(const features::EnsembleSummary& summary, bool is_dose, Card& card) {
    const Subject subject(summary.species, summary.condition);
    if (reasons_.contains(subject))
      card.entries.push_back({.tag = "skipped", .sentence = reasons_[subject], .failed = true});
    for (const properties::Property* property : properties_[subject]) {
      const properties::Evidence evidence = property->evidence.value_or(properties::Evidence{});
      card.entries.push_back({is_dose ? summary.condition : property->template_id, property->description,
                              property->formula,
                              fmt::format("{} of {} fresh samples; Bayes factor 10^{:.1f}", evidence.satisfied,
                                          evidence.samples, evidence.log10_bayes_factor)});
      if (is_dose) break;
      draw(card.plot, *property, summary);
    }
  }

  const synth::Synthesis& synthesis_;
  const model::Model& model_;
  std::string_view time_unit_;
  std::map<Subject, std::vector<const properties::Property*>> properties_;
  std::map<Subject, std::string> reasons_;
};

}  // namespace

std::string synthesis_html(const synth::Synthesis& synthesis, const properties::Document& document,
                           const model::Model& model, bool is_scan) {
  SynthesisPage parts(synthesis, model, document.setup.time_unit);
  is_scan ? parts.add_scan() : parts.add_behaviours();
  parts.head.title = model.name.empty() ? model.file : model.name;
  parts.head.summary = fmt::format("{} certified properties of {} species, from {}.", synthesis.properties.size(),
                                   document.setup.recipe.analysed.size(), model.file);
  if (std::string line = multistability_line(synthesis.conditions); !line.empty())
    parts.head.headlines.insert(parts.head.headlines.begin(), std::move(line));
  std::vector<std::string> notes = stimulus_lines(synthesis, nullptr);
  if (synthesis.exercise) notes.push_back(exercise_line(*synthesis.exercise, nullptr));
  notes.append_range(legend(document.setup));
  return page(parts.head, notes, parts.cards);
}

}  // namespace propsynth::report
