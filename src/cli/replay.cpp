#include "replay.hpp"

#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "propsynth/model/digits.hpp"
#include "propsynth/report/text.hpp"
#include "propsynth/study/values.hpp"

namespace propsynth::cli {
namespace {

std::string quoted(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:%").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  if (report::printable(word) != word) {
    std::string escaped;
    for (const char c : word)
      escaped += is_plain(c) ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    return "$'" + escaped + '\'';
  }
  return '\'' + boost::replace_all_copy(word, "'", R"('\'')") + '\'';
}

}  // namespace

std::string replay_command(std::span<const std::string> model_arguments, const report::CheckReport& findings,
                           const analysis::Result& result) {
  const analysis::Check& check = findings.check;
  std::string command = "propsynth simulate";
  for (const std::string& word : model_arguments) command += ' ' + quoted(word);
  const auto add = [&](std::string_view option, const auto& value) {
    command += fmt::format(" --{} {}", option, quoted(fmt::to_string(value)));
  };

  const logic::Formula& formula = result.formula;
  model::Grid grid = report::grid_to_show(result);
  // The middle row is then at the very moment, which the rows of the whole horizon could step over.
  if (!result.horizon.points && result.moment > 0)
    grid.time = model::to_digits(2 * result.moment <= grid.time ? 2 * result.moment : result.moment, 6);
  add("sample", result.counterexample.value());
  add("time", grid.time);
  if (grid.points != model::Grid{}.points) add("points", grid.points);
  for (const std::string& column : logic::columns(formula)) add("species", column);

  const std::vector<sim::Condition>& conditions = check.setup.conditions;
  const auto condition = std::ranges::find(conditions, result.property.condition, &sim::Condition::name);
  sim::Protocol population =
      check.setup.population.under(condition == conditions.end() ? sim::Condition{} : *condition);
  for (const auto& [id, value] : findings.calibration != nullptr ? findings.calibration->values() : sim::Values()) {
    if (population.clamp.contains(id)) continue;
    population.set.emplace(id, value);
    if (population.equilibrate) population.before.emplace(id, value);
  }
  const sim::Protocol usual;
  if (population.seed != usual.seed) add("seed", population.seed);
  if (population.vary != usual.vary) add("vary", population.vary);
  if (population.vary_parameters != usual.vary_parameters) add("vary-parameters", population.vary_parameters);
  for (const auto& [id, spread] : population.spreads) add("vary", id + '=' + study::print_spread(spread));
  const auto add_values = [&](std::string_view option, const sim::Values& values) {
    for (const auto& [id, value] : values) add(option, fmt::format("{}={}", id, value));
  };
  add_values("set", population.set);
  // Only a condition can give one quantity the value of another.
  std::vector<std::string> links;
  for (const auto& [id, source] : population.follow) links.push_back(fmt::format("{}={}", id, source));
  if (!links.empty()) add("condition", fmt::format("{}: {}", result.property.condition, fmt::join(links, ", ")));
  add_values("clamp", population.clamp);
  for (const std::string& reaction : population.disable) add("disable", reaction);
  for (const sim::TimedChange& change : population.at)
    add("at",
        fmt::format("{}{}: {}{}={}", change.time, change.period > 0 ? fmt::format(" every {}", change.period) : "",
                    change.id, change.adds ? "+" : "", change.value));
  if (population.equilibrate) command += " --equilibrate";
  add_values("before", population.before);
  if (population.stochastic) add("engine", "ssa");
  if (population.molecules) add("molecules", *population.molecules);
  if (population.rtol) add("rtol", *population.rtol);
  if (population.atol) add("atol", *population.atol);
  return command;
}

}  // namespace propsynth::cli
