#pragma once

#include <map>
#include <memory>

#include "mutants.hpp"
#include "propsynth/analysis/check.hpp"

namespace propsynth::analysis {

/// Tells which of some properties notices a mutation, on the samples that a check would see first.
class Detector {
 public:
  /// The place of a result, if any notices the mutation.
  using Finding = std::optional<std::size_t>;

  /// `arms` are those of the mutants, or were made from them. The results need only be planned.
  Detector(const Mutants& mutants, sim::Arms arms, std::vector<Result> results, const smc::Settings& test);

  [[nodiscard]] const Result& result(std::size_t place) const { return results_[place]; }

  /// Finds a property that fails in about a quarter of a few samples, or more.
  std::vector<Finding> screen(std::span<const Mutation> mutations);
  /// Finds one that the test rejects at its first look, among all or only one.
  std::vector<Finding> reject(std::span<const Mutation> mutations, Finding only = {});

 private:
  /// Results of one arm, which one integration serves.
  struct Group {
    std::vector<std::size_t> places;
    std::unique_ptr<smc::Evaluator> evaluator;
  };
  /// Whether so many failures count, beside so many without the mutation.
  using Criterion = std::function<bool(std::uint64_t failures, std::uint64_t usual)>;

  [[nodiscard]] Group group_of(std::vector<std::size_t> places) const;
  /// Fills in those findings that are missing.
  void look(const Group& group, std::uint64_t samples, const Criterion& counts, bool needs_usual,
            std::span<const Mutation> mutations, std::vector<Finding>& findings) const;

  const Mutants& mutants_;
  sim::Arms arms_;
  std::vector<Result> results_;
  smc::Settings test_;
  std::vector<Group> by_arm_;
  std::map<std::size_t, Group> singles_;
};

}  // namespace propsynth::analysis
