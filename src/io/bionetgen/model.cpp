#include "model.hpp"

#include <fmt/ranges.h>

#include <array>
#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <numeric>

#include "blocks.hpp"
#include "math.hpp"
#include "propsynth/error_context.hpp"

namespace propsynth::io {
namespace {

using model::Expr;
using model::Kind;
using Words = std::vector<std::string>;

Words split(const std::string& text, const char* separator) {
  Words words;
  if (!text.empty()) boost::split(words, text, boost::is_any_of(separator));
  return words;
}

/// The first `count` words, and then the rest of the line.
Words fields(const std::string& text, std::size_t count, std::string_view expected) {
  Words words = split(text, " ");
  if (words.size() < count) throw InputError(fmt::format("expected {}, found '{:.60}'", expected, text));
  const std::string rest =
      fmt::to_string(fmt::join(words.begin() + static_cast<std::ptrdiff_t>(count), words.end(), " "));
  words.resize(count);
  words.push_back(rest);
  return words;
}

Expr product_of(const std::vector<Expr>& factors) {
  return std::accumulate(factors.begin(), factors.end(), Expr(1), std::multiplies());
}

/// The laws other than mass action, as run_network evaluates them. `choices` are the molecules that each reactant can
/// be chosen from, while saturation goes by all of them.
Expr special_law(const std::string& name, const std::vector<Expr>& constants, const std::vector<Expr>& reactants,
                 const std::vector<Expr>& choices) {
  const std::size_t saturating = name == "Sat" ? constants.size() - 1 : name == "MM" ? 2 : 1;
  if (constants.empty() || (name == "MM" && constants.size() != 2) || (name == "Hill" && constants.size() != 3) ||
      reactants.size() < saturating)
    throw InputError(fmt::format("{} has the wrong number of constants or reactants", name));
  Expr rate = constants[0];
  if (name == "MM") {
    const Expr excess = reactants[0] - constants[1] - choices[1];
    const Expr free = 0.5 * (excess + sqrt(excess * excess + 4 * reactants[0] * constants[1]));
    return rate * choices[1] * free / (constants[1] + free);
  }
  if (name == "Hill")
    rate *= pow(reactants[0], constants[2]) / (pow(constants[1], constants[2]) + pow(reactants[0], constants[2]));
  for (std::size_t i = 0; name == "Sat" && i < saturating; ++i) rate *= choices[i] / (constants[i + 1] + reactants[i]);
  for (std::size_t i = saturating; saturating > 0 && i < reactants.size(); ++i) rate *= choices[i];
  return rate;
}

class NetReader {
 public:
  explicit NetReader(NetBlocks blocks) : blocks_(std::move(blocks)) {}

  model::Model read() && {
    // Names first, since a function may read a group that comes later.
    each("groups", [&](const std::string& text) {
      model_.observables.push_back(
          model_.quantities[declare(fields(text, 2, "a number and a name")[1], Kind::species)].id);
    });
    each("parameters",
         [&](const std::string& text) { declare_parameter(fields(text, 2, "a number, a name and a value")[1]); });
    each("functions", [&](const std::string& text) { declare(function_name(text), Kind::parameter); });
    const std::size_t volume =
        model_.add({.id = unused("volume"), .kind = Kind::compartment, .constant = true, .initial = 1});

    each("parameters", [&](const std::string& text) { read_parameter(fields(text, 2, "")); });
    each("species",
         [&](const std::string& text) { read_species(fields(text, 2, "a number, a species and an amount")); });
    each("functions", [&](const std::string& text) { named(function_name(text)).rule = math(fields(text, 2, "")[2]); });
    each("groups", [&](const std::string& text) { read_group(fields(text, 2, "")); });
    each("reactions",
         [&](const std::string& text) { read_reaction(fields(text, 4, "a number, reactants, products and a rate")); });
    each("", [](const std::string& text) {
      if (!text.starts_with("substanceUnits") && !text.starts_with("version") && !text.starts_with("setOption"))
        throw InputError(fmt::format("'{:.60}' is in no block", text));
    });
    for (model::Quantity& quantity : model_.quantities) quantity.compartment = volume;
    model_.counts_molecules = true;
    return std::move(model_);
  }

 private:
  template <typename Read>
  void each(const std::string& block, const Read& read) {
    for (const NetLine& line : blocks_[block])
      in_context(fmt::format("line {}", line.number), [&] { read(line.text); });
  }

  static std::string function_name(const std::string& text) {
    const std::string name = fields(text, 2, "a number, a name and an expression")[1];
    if (name.find('(') != std::string::npos && !name.ends_with("()"))
      throw InputError(
          fmt::format("the function {:.60} has arguments, which a generated network has no use for", name));
    return name.substr(0, name.find('('));
  }

  std::size_t declare(const std::string& id, Kind kind) {
    if (id.empty() || id.find('"') != std::string::npos || model_.find(id))
      throw InputError(fmt::format("'{:.60}' is no name, or is defined twice", id));
    return model_.add({.id = id, .kind = kind, .is_amount = true});
  }

  /// A group may have the same name, and then keeps it everywhere but in expressions.
  void declare_parameter(const std::string& name) {
    const bool is_shared = std::ranges::contains(model_.observables, name);
    parameters_[name] = declare(is_shared ? '_' + name : name, Kind::parameter);
  }

  [[nodiscard]] std::string unused(std::string id) const {
    while (model_.find(id)) id.insert(0, "_");
    return id;
  }

  model::Quantity& named(const std::string& id) { return model_.quantities[model_.find(id).value()]; }

  Expr math(const std::string& text) {
    return parse_net_math(text, model_.time(), [&](const std::string& name) {
      if (parameters_.contains(name)) return model_.symbol(parameters_[name]);
      if (const std::optional<std::size_t> q = model_.find(name); q && model_.quantities[*q].kind != Kind::reaction)
        return model_.symbol(*q);
      if (name == "time") return model_.time();
      throw InputError(fmt::format("'{:.60}' is not defined", name));
    });
  }

  void set_initial(model::Quantity& quantity, const Expr& value) {
    quantity.initial = value;
    quantity.initial_is_assigned = !value.is_number();
  }

  void read_parameter(const Words& words) {
    model::Quantity& parameter = model_.quantities[parameters_.at(words[1])];
    parameter.constant = true;
    set_initial(parameter, math(words[2]));
  }

  void read_species(const Words& words) {
    const Expr amount = math(words[2]);
    const std::size_t q = model_.add({.id = unused(fmt::format("S{}", species_.size() + 1)),
                                      .name = words[1],
                                      .kind = Kind::species,
                                      .is_amount = true,
                                      .boundary = words[1].find('$') != std::string::npos});
    if (words[0] != std::to_string(species_.size() + 1))
      throw InputError(fmt::format("expected species number {}, found '{:.20}'", species_.size() + 1, words[0]));
    species_.emplace(words[0], q);
    set_initial(model_.quantities[q], amount);
  }

  [[nodiscard]] std::size_t species(const std::string& number) const {
    if (!species_.contains(number)) throw InputError(fmt::format("there is no species number '{:.20}'", number));
    return species_.at(number);
  }

  void read_group(const Words& words) {
    Expr sum;
    for (const std::string& term : split(boost::erase_all_copy(words[2], " "), ",")) {
      const std::size_t star = term.find('*');
      sum +=
          (star == std::string::npos ? 1 : math(term.substr(0, star))) * model_.symbol(species(term.substr(star + 1)));
    }
    named(words[1]).rule = sum;
  }

  void read_reaction(const Words& words) {
    model::Reaction reaction;
    std::vector<Expr> reactants;
    std::vector<Expr> choices;  // A molecule cannot react with itself.
    for (const std::string& number : split(words[1] == "0" ? "" : words[1], ",")) {
      const std::size_t q = species(number);
      reactants.push_back(model_.symbol(q));
      choices.push_back(model_.symbol(q) - static_cast<double>(std::ranges::count(reaction.participants, q,
                                                                                  &model::Participant::species)));
      reaction.participants.push_back({q, -1});
    }
    for (const std::string& number : split(words[2] == "0" ? "" : words[2], ","))
      reaction.participants.push_back({species(number), 1});

    const std::size_t star = words[3].rfind('*');
    const std::string law = words[3].substr(star + 1);
    Expr rate;
    Expr propensity;
    if (!words[4].empty() && (law == "Sat" || law == "MM" || law == "Hill")) {
      std::vector<Expr> constants;
      for (const std::string& word : split(words[4], " ")) constants.push_back(math(word));
      const Expr factor = star == std::string::npos ? 1 : math(words[3].substr(0, star));
      rate = factor * special_law(law, constants, reactants, reactants);
      propensity = factor * special_law(law, constants, reactants, choices);
    } else {
      const Expr constant = math(words[3] + ' ' + words[4]);
      rate = constant * product_of(reactants);
      propensity = constant * product_of(choices);
    }
    if (!propensity.same(rate)) reaction.propensity = propensity;
    reaction.quantity = model_.add(
        {.id = unused(fmt::format("R{}", model_.reactions.size() + 1)), .kind = Kind::reaction, .rule = rate});
    model_.reactions.push_back(std::move(reaction));
  }

  NetBlocks blocks_;
  model::Model model_;
  std::unordered_map<std::string, std::size_t> parameters_;
  std::unordered_map<std::string, std::size_t> species_;  ///< By number.
};

}  // namespace

model::Model read_net(std::string_view text, const std::string& file) {
  return in_context(file, [&] {
    const bool is_rules = boost::icontains(text, "begin reaction rules") && !boost::icontains(text, "begin reactions");
    if (is_rules || boost::iends_with(file, ".bngl")) {
      throw InputError(
          "this is a model of rules, and not its network; end it with the line generate_network({overwrite=>1}), run "
          "`bionetgen run -i FILE.bngl -o .`, and give the .net file that this writes");
    }
    NetBlocks blocks = read_net_blocks(text);
    for (const char* needed : {"species", "reactions"}) {
      if (!blocks.contains(needed)) throw InputError(fmt::format("it has no block '{}'", needed));
    }

    if (blocks.contains("observables") && !blocks.contains("groups"))
      throw InputError("it has observables but no block 'groups'");
    model::Model model = NetReader(blocks).read();
    constexpr std::array known{"", "model", "parameters", "functions", "species", "reactions", "groups",
                               // What the network was generated from.
                               "compartments", "energy patterns", "molecule types", "molecule_types", "observables",
                               "reaction rules", "reaction_rules", "reactions_text"};
    for (const auto& [name, lines] : blocks) {
      if (!std::ranges::contains(known, name))
        model.warnings.push_back(fmt::format("the block '{:.60}' is not known, and is left out", name));
    }
    model.id = std::filesystem::path(file).stem().string();
    return model;
  });
}

}  // namespace propsynth::io
