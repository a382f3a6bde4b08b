#pragma once

#include "propsynth/analysis/diff.hpp"

namespace propsynth::analysis {

/// The edits between two revisions, and the models in which only some of them are made.
class Hybrids {
 public:
  struct Version {
    model::Model model;
    sim::Condition side;  ///< In the terms of the new revision.
  };

  /// A value that differs by just a change of unit is a `conversion`, which is made in every hybrid.
  Hybrids(const Version& before, const Version& after, const Correspondence& terms, double time_factor);

  /// Those that can be made alone come first.
  [[nodiscard]] const std::vector<Edit>& edits() const { return edits_; }
  [[nodiscard]] std::size_t separable() const { return makers_.size(); }

  /// With those of the separable edits that `is_made` picks. It has the ids of the new revision.
  [[nodiscard]] Version make(const std::function<bool(std::size_t edit)>& is_made) const;

 private:
  /// One revision's mathematics, in the symbols that both share.
  struct Definitions {
    std::map<std::size_t, model::Quantity> quantities;
    std::map<std::size_t, model::Reaction> reactions;
    std::map<std::string, model::Event> events;
    std::vector<std::string> event_order;  ///< Events that fall together fire in this order.
    std::vector<expr::Expr> algebraic_rules;
    sim::Condition side;
  };
  /// Copies one part of the new revision's definitions over those of a hybrid.
  using Maker = std::function<void(const Definitions& from, Definitions& to)>;

  Definitions restate(const Version& version, const Renames& renames);
  void add(Edit edit, Maker maker);
  void compare_quantities(const UnitChanges& units, double time_factor);
  void compare_events();
  void compare_sides();
  [[nodiscard]] std::string words_for(const Definitions& of, std::size_t quantity, bool with_participants) const;
  [[nodiscard]] std::string words_for(const model::Event& event) const;

  model::Model symbols_;  ///< Has every quantity of either revision.
  Definitions before_;
  Definitions after_;
  std::vector<Edit> edits_;
  std::vector<Maker> makers_;
};

}  // namespace propsynth::analysis
