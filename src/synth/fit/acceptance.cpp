#include "acceptance.hpp"

#include <bit>
#include <functional>

namespace propsynth::synth {
namespace {

Outliers find_outliers(const BandHole& band, const Pool& pool, std::size_t count) {
  Outliers outliers;
  if (band.on.empty()) return outliers;
  for (std::size_t sample = 0; sample < pool.samples(); ++sample) {
    if (!pool.complete(sample)) continue;
    Interval held;
    for (const Landmark landmark : band.on) held.add(pool.landmarks(sample)[landmark].values);
    outliers.low.push_back({held.low, sample});
    outliers.high.push_back({held.high, sample});
  }
  const auto keep_first = [&](std::vector<Outliers::Sample>& samples, auto order) {
    std::ranges::partial_sort(samples, samples.begin() + static_cast<std::ptrdiff_t>(count), order,
                              &Outliers::Sample::value);
    samples.resize(count);
  };
  keep_first(outliers.low, std::less());
  keep_first(outliers.high, std::greater());
  return outliers;
}

}  // namespace

Acceptance::Acceptance(const Template& from, const Pool& pool, std::size_t most_failures)
    : template_(from), pool_(pool), most_failures_(most_failures), monitor_(pool) {
  for (const BandHole& band : from.bands) outliers_.push_back(find_outliers(band, pool, most_failures + 1));
}

bool Acceptance::accepts(const Bounds& bounds) {
  std::vector<Word> successes(pool_.blocks());
  for (std::size_t block = 0; block < successes.size(); ++block) successes[block] = pool_.complete_in(block);
  const auto fail = [&](std::size_t sample) { successes[sample / block_size] &= ~(Word{1} << sample % block_size); };
  for (std::size_t band = 0; band < outliers_.size(); ++band) {
    for (const Outliers::Sample& sample : outliers_[band].low) {
      if (template_.bands[band].has_low && sample.value < bounds.bands[band].low) fail(sample.number);
    }
    for (const Outliers::Sample& sample : outliers_[band].high) {
      if (template_.bands[band].has_high && sample.value > bounds.bands[band].high) fail(sample.number);
    }
  }
  std::size_t failures = 0;
  for (const Word word : successes) failures += std::popcount(~word);
  if (failures > most_failures_) return false;

  const logic::Formula formula = fill(template_, bounds, "x", pool_.grid());
  monitor_.adopt(formula);
  for (std::size_t block = 0; block < successes.size() && failures <= most_failures_; ++block)
    failures += std::popcount(successes[block] & ~monitor_.satisfied(block));
  return failures <= most_failures_;
}

}  // namespace propsynth::synth
