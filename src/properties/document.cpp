#include "propsynth/properties/document.hpp"

#include <fmt/format.h>

#include "propsynth/io/files.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"

namespace propsynth::properties {
namespace {

std::string digest(std::string_view text) { return io::sha256(text).substr(0, 12); }

}  // namespace

std::string generated_id(std::string_view template_id, const std::vector<std::string>& species) {
  return fmt::format("{}.{}{}", species.at(0), template_id, species.size() > 1 ? '.' + species[1] : "");
}

std::string fingerprint(std::string_view formula) { return digest(logic::print(logic::parse(formula))); }

bool is_generated(const Property& property) {
  // A formula that is still as it was printed needs no parsing.
  return !property.hash.empty() &&
         (property.hash == digest(property.formula) || property.hash == fingerprint(property.formula));
}

std::map<std::string, double> synthesized_horizons(std::span<const Property> properties, double usual_time,
                                                   std::span<const sim::Condition> conditions, std::string_view arm) {
  const bool is_apart = has_chosen(conditions);
  std::map<std::string, double> horizons;
  for (const Property& property : properties) {
    if (property.species.size() != 1 || property.hash.empty() || (is_apart && property.condition != arm)) continue;
    double& longest = horizons[property.species[0]];
    longest = std::max(longest, property.time.value_or(usual_time));
  }
  return horizons;
}

}  // namespace propsynth::properties
