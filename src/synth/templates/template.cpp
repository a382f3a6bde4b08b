#include "propsynth/synth/template.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <sstream>

#include "propsynth/error_context.hpp"
#include "propsynth/properties/field.hpp"
#include "skeleton.hpp"
#include "synth/measured/guards.hpp"
#include "synth/measured/relations.hpp"
#include "synth/stated/ranges.hpp"
#include "wording.hpp"

namespace propsynth::synth {
namespace {

using properties::Field;

constexpr std::size_t most_holes = 32;
constexpr std::array<std::string_view, features::landmark_count> landmark_names{
    "start", "end", "highest", "lowest", "extreme", "turn1", "turn2", "turn3", "turn4"};

bool is_name(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; });
}

std::string read_name(const Field& field) {
  if (!is_name(field.text())) field.fail("a name has only letters, digits, _ and -");
  return field.text();
}

Landmark read_landmark(const Field& field) {
  const auto* found = std::ranges::find(landmark_names, field.text());
  if (found == landmark_names.end()) {
    field.fail(fmt::format("unknown landmark {:?}; there are {}", field.text(), fmt::join(landmark_names, ", ")));
  }
  return static_cast<Landmark>(found - landmark_names.begin());
}

std::vector<std::pair<std::string, Field>> declared_holes(const Field& root, const std::string& key,
                                                          const Template& so_far) {
  const std::optional<Field> holes = root.find(key);
  if (!holes) return {};
  auto members = holes->members();
  if (members.size() > most_holes) holes->fail(fmt::format("there are more than {}", most_holes));
  for (const auto& [name, field] : members) {
    if (!is_name(name)) field.fail("a name has only letters, digits, _ and -");
    if (name == "x" || find_hole(so_far.bands, name)) field.fail("this name is taken");
  }
  return members;
}

BandHole read_band(const std::string& name, const Field& field) {
  BandHole band{.name = name};
  for (const Field& landmark : field.elements()) band.on.push_back(read_landmark(landmark));
  return band;
}

TimeHole read_time(const std::string& name, const Field& field) {
  field.allow_only({"from", "to", "least"});
  TimeHole time{.name = name};
  if (const auto from = field.find("from")) time.from = read_landmark(*from);
  if (const auto to = field.find("to")) time.to = read_landmark(*to);
  if (const auto least = field.find("least"))
    time.least = least->number({"a share of the horizon, between 0 and 1", properties::limits::probability.admits});
  if (field.find("from") && !time.to) field.fail(R"("from" needs "to")");
  return time;
}

void mark_rest(const Field& field, std::vector<TimeHole>& times) {
  const std::optional<std::size_t> time = find_hole(times, field.text());
  if (!time) field.fail(fmt::format("there is no time {:?}", field.text()));
  if (times[*time].to) field.fail("a time between landmarks cannot also take the rest");
  times[*time].rest = true;
}

Constraint read_constraint(const Field& field, const std::vector<BandHole>& bands) {
  std::string left;
  std::string sign;
  std::string right;
  std::string more;
  std::istringstream(field.text()) >> left >> sign >> right >> more;
  if ((sign != ">" && sign != "<") || !more.empty()) field.fail(R"(expected "BAND > BAND" or "BAND < BAND")");
  const auto band = [&](const std::string& name) {
    const std::optional<std::size_t> found = find_hole(bands, name);
    if (!found) field.fail(fmt::format("there is no band {:?}", name));
    if (bands[*found].on.empty()) field.fail(fmt::format("the band {:?} needs a landmark to be ordered by", name));
    return *found;
  };
  return sign == ">" ? Constraint{band(left), band(right)} : Constraint{band(right), band(left)};
}

std::vector<Constraint> read_constraints(const Field& list, const std::vector<BandHole>& bands) {
  std::vector<Constraint> constraints;
  std::vector<std::size_t> tree_of(bands.size());
  std::iota(tree_of.begin(), tree_of.end(), 0);
  for (const Field& field : list.elements()) {
    const Constraint constraint = constraints.emplace_back(read_constraint(field, bands));
    const std::size_t above = tree_of[constraint.above];
    const std::size_t below = tree_of[constraint.below];
    if (above == below) field.fail("this closes a loop, and constraints must form a tree");
    std::ranges::replace(tree_of, above, below);
  }
  return constraints;
}

Conditions read_conditions(const Field& field) {
  field.allow_only({"movement", "lasting", "least_turns", "most_turns"});
  Conditions when;
  if (const auto movement = field.find("movement")) {
    constexpr std::array<std::string_view, 3> names{"slight", "irregular", "clear"};
    const auto* found = std::ranges::find(names, movement->text());
    if (found == names.end()) movement->fail(R"(expected "clear", "irregular" or "slight")");
    when.movement = static_cast<Movement>(found - names.begin());
  }
  if (const auto lasting = field.find("lasting")) when.lasting = lasting->flag();
  if (const auto least = field.find("least_turns")) when.least_turns = least->count();
  if (const auto most = field.find("most_turns")) when.most_turns = most->count();
  return when;
}

/// Gives the errors of `use` the place of the field whose text it takes.
template <typename Use>
void use_text(const Field& field, const Use& use) {
  const std::string text = field.text();
  in_context(field.place(), [&] { use(text); });
}

void require_filled(const Field& field, const Holes& holes, bool is_formula) {
  use_text(field, [&](const std::string& text) { holes.require(text, is_formula); });
}

Template read_measured(const Field& root, const std::string& kind) {
  root.allow_only({"id", "kind", "measured", "formula", "each", "when", "description"});
  Template result{.id = read_name(root.at("id")), .kind = kind, .measured = true, .formula = root.at("formula").text()};
  result.description = root.at("description").text();
  if (const auto when = root.find("when")) result.when = read_conditions(*when);
  const std::optional<Field> each = root.find("each");
  const Holes holes = kind == "relation" ? all_relation_holes() : all_guard_holes(each.has_value());
  if (each) {
    result.each = each->text();
    if (kind != "guard" || result.each.empty()) each->fail("only a guard can have it, and it must not be empty");
    require_filled(*each, holes, false);
  }
  require_filled(root.at("formula"), holes, true);
  use_text(root.at("description"), [&](const std::string& text) {
    (each ? all_guard_holes(false).with_text("each", "") : holes).require(text, false);
  });
  return result;
}

Template read_ranges(const Field& root) {
  root.allow_only({"id", "kind", "measurements", "formula", "when", "description"});
  Template result{
      .id = read_name(root.at("id")), .kind = "guard", .measured = true, .formula = root.at("formula").text()};
  result.description = root.at("description").text();
  if (const auto when = root.find("when")) result.when = read_conditions(*when);
  Holes holes = species_holes("{x}");
  for (const auto& [name, field] : declared_holes(root, "measurements", result)) {
    use_text(field, [&](const std::string& text) { require_measurement(text); });
    result.measurements[name] = field.text();
    holes.add_level(name, {0, 1}, false);
  }
  require_filled(root.at("formula"), holes, true);
  require_filled(root.at("description"), holes, false);
  return result;
}

Template read_qualitative(const Field& root) {
  root.allow_only({"id", "kind", "rank", "between", "grades", "when", "description", "plural"});
  Template result{.id = read_name(root.at("id")), .kind = "qualitative", .measured = true};
  result.description = root.at("description").text();
  if (const auto when = root.find("when")) result.when = read_conditions(*when);
  if (const auto rank = root.find("rank")) result.rank = rank->count();
  result.plural = result.rank ? root.at("plural").text() : "";
  if (const auto between = root.find("between")) {
    if (result.rank) between->fail("a template about two species has no rank");
    for (const Field& id : between->elements()) result.between.push_back(read_name(id));
  }
  const Holes holes = species_holes("{x}", result.between.empty() ? "" : "{y}");
  require_filled(root.at("description"), holes, false);
  for (const Field& grade : root.at("grades").elements()) {
    grade.allow_only({"formula", "room", "forgiven"});
    for (const char* key : {"formula", "room"}) require_filled(grade.at(key), holes, true);
    result.grades.push_back({grade.at("formula").text(), grade.at("room").text()});
    if (const auto share = grade.find("forgiven"))
      result.grades.back().forgiven = share->number(properties::limits::spread);
  }
  if (result.grades.empty()) root.at("grades").fail("it needs one or more");
  return result;
}

Template read_template(const Field& root) {
  if (const auto kind = root.find("kind"); kind && kind->text() != "shape") {
    if (!std::ranges::contains(properties::kinds, kind->text()))
      kind->fail(fmt::format("expected one of {}", fmt::join(properties::kinds, ", ")));
    if (kind->text() == "qualitative") return read_qualitative(root);
    if (kind->text() == "guard" && root.find("measurements")) return read_ranges(root);
    return read_measured(root, kind->text());
  }
  if (const auto measured = root.find("measured"); measured && measured->flag()) return read_measured(root, "shape");
  root.allow_only(
      {"id", "kind", "measured", "shape", "formula", "bands", "times", "rest", "constraints", "when", "description"});
  Template result{.id = read_name(root.at("id"))};
  result.shape = read_name(root.find("shape").value_or(root.at("id")));
  for (const auto& [name, field] : declared_holes(root, "bands", result))
    result.bands.push_back(read_band(name, field));
  for (const auto& [name, field] : declared_holes(root, "times", result))
    result.times.push_back(read_time(name, field));
  if (const auto rest = root.find("rest")) mark_rest(*rest, result.times);
  if (const auto list = root.find("constraints")) result.constraints = read_constraints(*list, result.bands);
  if (const auto when = root.find("when")) result.when = read_conditions(*when);
  use_text(root.at("formula"), [&](const std::string& text) { parse_skeleton(text, result); });
  use_text(root.at("description"), [&](const std::string& text) {
    result.description = text;
    describe(result, {std::vector<Interval>(result.bands.size()), std::vector<std::size_t>(result.times.size())}, {});
  });
  return result;
}

}  // namespace

bool Conditions::are_met_by(const features::Profile& profile) const {
  const Movement seen = profile.is_irregular ? Movement::irregular : profile.moves ? Movement::clear : Movement::slight;
  return movement.value_or(seen) == seen && (!profile.dies_down || lasting != profile.dies_down) &&
         profile.turns >= least_turns && profile.large_turns <= most_turns.value_or(profile.large_turns);
}

Template parse_template(std::string_view json, const std::string& source) {
  Template result = in_context(source, [&] { return read_template(Field::parse(json)); });
  result.text = json;
  return result;
}

}  // namespace propsynth::synth
