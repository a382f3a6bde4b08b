#pragma once

#include <span>
#include <stop_token>

#include "propsynth/model/model.hpp"
#include "propsynth/properties/document.hpp"
#include "propsynth/sim/engine.hpp"

namespace propsynth::analysis {

/// The reactions that have a rate to change, or else the quantities that have a rate rule.
std::vector<std::size_t> changeable_rates(const model::Model& model, bool of_rules);

/// The rates whose exercise is counted: those of the reactions, or else of the rules, that can act on some columns.
struct CountedRates {
  std::vector<std::size_t> quantities;  ///< Of a large model, only a sample.
  properties::Exercise counts;          ///< With none noticed.
};

CountedRates counted_rates(const model::Model& model, const sim::Protocol& population,
                           std::span<const std::string> columns);

struct Mutation {
  std::size_t element = 0;  ///< Its place among the quantities of the `Mutants`.
  double factor = 1;
};

/// The mutation by which exercise is counted, for each of so many elements.
std::vector<Mutation> tripled(std::size_t elements);

/// A model that is compiled once for any multiple of each of some rates and constants.
class Mutants {
 public:
  /// There must be one or more quantities; see `model::with_factors`.
  Mutants(const model::Model& model, const properties::Setup& setup, std::span<const std::size_t> quantities,
          const std::stop_token& stop);

  [[nodiscard]] const sim::Arms& arms() const { return arms_; }
  /// For `sim::Samples`.
  [[nodiscard]] std::vector<double> rows(std::span<const Mutation> mutations) const;

 private:
  std::size_t size_;
  sim::Arms arms_;
};

}  // namespace propsynth::analysis
