#include "preview.hpp"

#include <algorithm>
#include <ranges>

#include "propsynth/error.hpp"
#include "propsynth/features/curve.hpp"

namespace propsynth::analysis {
namespace {

constexpr std::size_t preview_points = 41;
constexpr std::size_t preview_samples = 8;

/// The population of one species on one of its horizons.
struct PreviewBand {
  std::size_t species;
  std::size_t view;
  std::size_t column;
  std::array<features::Interval, preview_points> envelope;
  features::Interval all;

  /// How far a curve is outside for a few points or more, as a share of the range. A guard leaves about this room.
  [[nodiscard]] double excess_of(features::Curve curve) const {
    constexpr double spread_room = 0.3;
    constexpr double range_room = 0.05;
    constexpr std::size_t least_points = 3;
    std::array<double, preview_points> excess{};
    for (const auto& [out, value, levels] : std::views::zip(excess, curve, envelope))
      out = std::isfinite(value)
                ? (std::max(value - levels.high, levels.low - value) - spread_room * levels.width()) / all.width() -
                      range_room
                : 1;
    std::ranges::nth_element(excess, excess.begin() + least_points - 1, std::greater());
    return excess[least_points - 1];
  }
};

/// Calls `see` for each sample, in order.
void run_in_order(const sim::Sampler& sampler, const sim::Samples& samples,
                  const std::function<void(const sim::Batch&, std::size_t)>& see) {
  sampler.run(samples, [&](const sim::Batch& batch) {
    return [&] {
      for (std::size_t sample = 0; sample < batch[0].samples; ++sample) see(batch, sample);
      return true;
    };
  });
}

}  // namespace

Witnesses preview(const Mutants& mutants, const std::shared_ptr<const sim::Engine>& engine,
                  std::span<const Mutation> mutations, const synth::Options& options,
                  const std::vector<bool>& is_positive) {
  const features::HorizonChoices choices = features::choose_horizons({{"", engine}}, options.species, options.grid);
  if (!choices.failure.empty()) throw AnalysisError(choices.failure);
  std::vector<sim::View> views;
  std::vector<PreviewBand> bands;
  for (const auto& [species, choice] : std::views::enumerate(choices.columns)) {
    for (const double time : std::set{choice.grid.time, choice.second.value_or(choice.grid).time}) {
      std::vector<double> times = model::Grid{time - options.grid.start, preview_points}.times();
      for (double& moment : times) moment += options.grid.start;
      auto view = std::ranges::find(views, times, &sim::View::times);
      if (view == views.end()) view = views.insert(view, {times});
      bands.push_back(
          {static_cast<std::size_t>(species), static_cast<std::size_t>(view - views.begin()), view->columns.size()});
      view->columns.push_back(options.species[species]);
    }
  }

  const std::unique_ptr<sim::Sampler> sampler = engine->sampler(views, sim::Accuracy::search);
  std::string failure;
  run_in_order(*sampler,
               {sim::Purpose::pilot, 0, preview_samples, mutants.rows(std::array{Mutation{}}), preview_samples},
               [&](const sim::Batch& batch, std::size_t sample) {
                 if (batch[0].failed(sample)) failure = batch[0].failures[sample];
                 for (PreviewBand& band : bands) {
                   for (const auto& [levels, value] :
                        std::views::zip(band.envelope, batch[band.view].curve(sample, band.column))) {
                     levels.add(value);
                     band.all.add(value);
                   }
                 }
               });
  if (!failure.empty()) throw AnalysisError(failure);
  constexpr double undershoot = 0.01;  // Of a species' size. Less is the solver's error.
  const double noise = features::noise_factor * engine->traits().negligible;
  for (const PreviewBand& band : bands) {
    if (band.all.low < -undershoot * band.all.magnitude() - noise && is_positive[band.species])
      throw AnalysisError(options.species[band.species] + " turns negative");
  }
  std::erase_if(bands, [&](const PreviewBand& band) {
    return !(band.all.width() > features::least_movement * band.all.magnitude() + noise);
  });

  Witnesses witnesses;
  run_in_order(*sampler, {sim::Purpose::nominal, 0, mutations.size(), mutants.rows(mutations), 1},
               [&](const sim::Batch& batch, std::size_t sample) {
                 double most = 0;
                 for (const PreviewBand& band : bands) {
                   const double excess = band.excess_of(batch[band.view].curve(sample, band.column));
                   if (excess > most)
                     std::tie(most, witnesses[mutations[batch[0].first + sample].element]) =
                         std::pair(excess, band.species);
                 }
               });
  return witnesses;
}

}  // namespace propsynth::analysis
