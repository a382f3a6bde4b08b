#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "propsynth/features/profile.hpp"
#include "propsynth/io/files.hpp"
#include "propsynth/logic/formula.hpp"

// A template is a formula with holes, and what is needed to fill them. docs/templates.md describes the file.
namespace propsynth::synth {

using features::Landmark;

/// Two levels, the holes `{NAME.low}` and `{NAME.high}`. A skeleton may use only one of them.
struct BandHole {
  std::string name;
  std::vector<Landmark> on;  ///< The band must hold these.
  bool has_low = false;
  bool has_high = false;
};

/// An end of a window, the hole `{NAME}`.
struct TimeHole {
  std::string name;
  Landmark from = Landmark::start;
  std::optional<Landmark> to;  ///< The search starts at the time between `from` and this.
  double least = 0;            ///< As a share of the horizon.
  bool rest = false;           ///< Takes what the other windows leave of the horizon.
  bool later_is_stronger = false;
};

/// That one band lies above another, or the mirror image of that along with all the template's other constraints.
struct Constraint {
  std::size_t above = 0;
  std::size_t below = 0;
};

enum class Movement : std::uint8_t {
  slight,
  irregular,  ///< Samples move severalfold, but not together.
  clear,      ///< The population moves by more than it spreads.
};

/// The populations that a template's wording would be true of.
struct Conditions {
  std::optional<Movement> movement;
  std::optional<bool> lasting;  ///< The swings do not shrink to nothing by themselves, even past the horizon.
  std::size_t least_turns = 0;
  std::optional<std::size_t> most_turns;

  [[nodiscard]] bool are_met_by(const features::Profile& profile) const;
};

/// One strength at which a qualitative property can be stated.
struct Grade {
  std::string formula;
  std::string room;     ///< A stricter formula, which every pilot sample has to satisfy for this one to be proposed.
  double forgiven = 0;  ///< The share of the samples with nudged constants that may fail `formula`.
};

/// Holes are either searched for, or else name measurements, and then there is no skeleton.
struct Template {
  std::string id;
  std::string kind = "shape";  ///< One of `properties::kinds`.
  bool measured = false;       ///< As every guard and relation is.
  std::string formula;
  std::string each;   ///< If not empty, the formula is repeated for each window, and so is this wording.
  std::string shape;  ///< The classifier's name for the curves that it suits. By default the id.
  /// The species is the quantity `x`, a level is a quantity named after its hole, and the windows' holes are `times`.
  logic::Formula skeleton;
  std::vector<BandHole> bands;
  std::vector<TimeHole> times;
  std::vector<Constraint> constraints;  ///< They form a tree.
  Conditions when;
  std::string description;
  std::string text;  ///< Of its file.

  /// From a guard's hole to the measurement whose range fills it. A guard with these has no other holes.
  std::map<std::string, std::string> measurements;

  // Of a qualitative template.
  std::vector<Grade> grades;         ///< Strongest first.
  std::optional<std::size_t> rank;   ///< Of those that have one, a species gets only the lowest that applies.
  std::string plural;                ///< What several species do, as in "12 species oscillate".
  std::vector<std::string> between;  ///< If it is about two species: the templates that both must have got.

  [[nodiscard]] bool is_shape() const { return kind == "shape"; }
};

/// Throws InputError, which names `source`, the place and the cause.
Template parse_template(std::string_view json, const std::string& source);

/// The folder of the templates that come with the program.
std::filesystem::path shipped_templates(const std::filesystem::path& home = io::home());

/// In order of name. Throws InputError if there are none.
std::vector<std::filesystem::path> template_files(const std::filesystem::path& folder);

/// Every `*.json` of each folder. A later folder's templates come first, and replace those with the same id.
/// Throws InputError for a folder that is missing or has no templates, and for a malformed template.
std::vector<Template> read_templates(std::span<const std::filesystem::path> folders);

/// The one with the id if there is an id, and else those of the kinds, or all. Throws InputError if that leaves none.
std::vector<Template> choose_templates(std::vector<Template> templates, std::span<const std::string> kinds,
                                       std::string_view id);

/// Throws InputError, which lists the ids.
const Template& find_template(std::span<const Template> templates, std::string_view id);

}  // namespace propsynth::synth
