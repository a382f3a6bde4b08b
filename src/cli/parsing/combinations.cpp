#include "combinations.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <algorithm>
#include <utility>

namespace propsynth::cli {
namespace {

using smc::Method;

bool is_given(const CLI::App& command, const std::string& name) {
  const CLI::Option* option = command.get_option_no_throw(name);
  return option != nullptr && !option->empty();
}

Method implied_method(const CLI::App& command) {
  if (is_given(command, "--estimate")) return Method::interval;
  return is_given(command, "--sample-cost") || is_given(command, "--error-cost") ? Method::cost : Method::bayes;
}

}  // namespace

void require_source(const CLI::App& command) {
  if (!is_given(command, "--traces")) {
    if (!is_given(command, "MODEL"))
      throw InputError(fmt::format("no model is given\nSee `propsynth {} --help`.", command.get_name()));
    return;
  }
  if (is_given(command, command.get_name() == "check" ? "PROPERTIES" : "MODEL"))
    throw InputError("--traces takes the place of a model, so give only one of them");
  for (const char* name :
       {"--sedml", "--points", "--vary", "--vary-parameters", "--set", "--clamp", "--disable", "--at", "--equilibrate",
        "--condition", "--conditions", "--scan", "--rtol", "--atol", "--engine", "--molecules"}) {
    if (is_given(command, name)) throw InputError(fmt::format("{} has no meaning for recorded traces", name));
  }
}

CheckCommand completed(CheckCommand check, const CLI::App& command) {
  Options& options = check.options;
  if (!options.traces.empty() && !options.model.empty()) {
    check.properties = std::exchange(options.model, {});
  } else if (options.traces.size() > 1 && options.traces.back().extension() == ".json") {
    check.properties = options.traces.back();
    options.traces.pop_back();
  }

  Method& method = check.test.method;
  if (!is_given(command, "--method") || (method == Method::bayes && is_given(command, "--estimate")))
    method = implied_method(command);
  const std::pair<const char*, std::vector<Method>> uses[] = {{"--estimate", {Method::interval, Method::chernoff}},
                                                              {"--width", {Method::interval, Method::chernoff}},
                                                              {"--alpha", {Method::sprt, Method::fixed}},
                                                              {"--beta", {Method::sprt, Method::fixed}},
                                                              {"--indifference", {Method::sprt}},
                                                              {"--sample-cost", {Method::cost}},
                                                              {"--error-cost", {Method::cost}},
                                                              {"--threshold", {Method::bayes}},
                                                              {"--update", {Method::bayes}}};
  for (const auto& [name, methods] : uses) {
    if (is_given(command, name) && !std::ranges::contains(methods, method))
      throw InputError(
          fmt::format("{} has no use with --method {}", name, smc::method_names.at(static_cast<std::size_t>(method))));
  }
  if (!check.properties && check.formulas.empty())
    throw InputError("nothing to check: give a properties file or --formula");
  if (!check.update && (check.synthesis.classifier || !check.synthesis.template_folders.empty()))
    throw InputError("--templates and --classifier have no use without --update");
  if (!(check.test.cost_ratio <= 1e8)) throw InputError("a wrong verdict may cost at most 100000000 samples");
  return check;
}

}  // namespace propsynth::cli
