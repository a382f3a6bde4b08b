// Measurements that a formula takes of the same sample under other conditions.
#pragma once

#include "propsynth/smc/evaluate.hpp"

namespace propsynth::smc {

/// One term of a claim or measurement, and where its values come from.
struct Link {
  logic::Term term;
  std::size_t arm;
  std::size_t measurement;
};

/// Their values for consecutive samples. An item is a query's claim, or its measurement counted on from the last claim.
class OtherValues {
 public:
  OtherValues() = default;
  OtherValues(std::span<const std::vector<Link>> links, std::vector<Evaluations> found)
      : links_(links), found_(std::move(found)) {}

  /// Has a sample's signal give an item's measurements under other conditions, and returns it.
  logic::Signal& link(std::size_t item, std::size_t nth, logic::Signal& signal) const;
  /// Why the sample fails too soon under one of the item's conditions, or nothing if it does not.
  [[nodiscard]] std::string_view failure(std::size_t item, std::size_t nth) const;

 private:
  std::span<const std::vector<Link>> links_;
  std::vector<Evaluations> found_;  ///< By arm.
};

class OtherArms {
 public:
  /// Null if the query names no condition. It must outlive the result.
  static std::unique_ptr<OtherArms> of(const Query& query);

  [[nodiscard]] OtherValues evaluate(const sim::Samples& samples) const;

 private:
  std::vector<std::vector<Link>> links_;  ///< By item.
  std::vector<std::unique_ptr<Evaluator>> evaluators_;
};

}  // namespace propsynth::smc
