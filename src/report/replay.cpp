#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "propsynth/logic/monitor.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/report/check_report.hpp"

namespace propsynth::report {
namespace {

std::string quoted(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=.,/:%").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return '\'' + boost::replace_all_copy(word, "'", R"('\'')") + '\'';
}

}  // namespace

std::string replay_command(const analysis::Check& check, const analysis::Result& result, const ModelArguments& model) {
  if (!result.counterexample) return "";
  std::string command = "propsynth simulate";
  for (const std::string& word : model) command += ' ' + quoted(word);
  const auto add = [&](std::string_view option, const auto& value) {
    command += fmt::format(" --{} {}", option, quoted(fmt::to_string(value)));
  };

  const logic::Formula formula = logic::parse(result.property.formula);
  const std::size_t points = std::max(result.grid.points, logic::observations_needed(formula, result.grid.spacing()));
  add("sample", *result.counterexample);
  add("time", result.grid.at(points - 1));
  if (points != model::Grid{}.points) add("points", points);
  for (const std::string& column : logic::columns(formula)) add("species", column);

  const sim::Setup& population = check.setup.population;
  const sim::Setup usual;
  if (population.seed != usual.seed) add("seed", population.seed);
  if (population.vary != usual.vary) add("vary", population.vary);
  if (population.vary_parameters != usual.vary_parameters) add("vary-parameters", population.vary_parameters);
  for (const auto& [id, spread] : population.spreads) {
    const auto* range = std::get_if<sim::Range>(&spread);
    add("vary", range != nullptr ? fmt::format("{}={}:{}", id, range->low, range->high)
                                 : fmt::format("{}={}", id, std::get<double>(spread)));
  }
  for (const auto& [id, value] : population.set) add("set", fmt::format("{}={}", id, value));
  if (population.rtol) add("rtol", *population.rtol);
  if (population.atol) add("atol", *population.atol);
  return command;
}

}  // namespace propsynth::report
