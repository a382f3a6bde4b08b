// Options as one line each: a name, what takes its text, and its help.
#pragma once

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <functional>
#include <span>

#include "propsynth/error_context.hpp"
#include "propsynth/study/values.hpp"

namespace propsynth::cli {

namespace limits = properties::limits;
using Text = const std::string&;
using Take = std::function<void(Text)>;

/// Leaves the examples as they are laid out, where newer versions of CLI11 would reflow them.
class HelpFormatter final : public CLI::Formatter {
 public:
  std::string make_footer(const CLI::App* /*app*/) const override { return ""; }
  std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
    return boost::trim_right_copy(Formatter::make_help(app, std::move(name), mode)) + "\n\n" + app->get_footer() + '\n';
  }
};

/// Declares a command's options, under the heading last given.
class Declarations {
 public:
  explicit Declarations(CLI::App& app) : app_(app) {}

  void heading(Text title) { app_.option_defaults()->group(title); }
  void flag(Text names, bool& target, Text help) { app_.add_flag(names, target, help); }
  void flag(Text names, Text help) { app_.add_flag(names, help); }

  CLI::Option* once(Text names, Text value_name, const Take& take, Text help) {
    const std::string name = names.substr(names.find(',') + 1);
    const auto take_all = [name, take](const CLI::results_t& values) {
      for (Text value : values) in_context(name, [&] { value.empty() ? throw InputError("is empty") : take(value); });
      return true;
    };
    return app_.add_option(names, take_all, help)->type_name(value_name);
  }

  /// For an option that was declared for all commands.
  void reword(Text name, Text value_name, Text help) {
    app_.get_option(name)->type_name(value_name)->description(help);
  }

  void several(Text names, Text value_name, const Take& take, Text help) {
    once(names, value_name, take, help)->expected(1, -1)->allow_extra_args();
  }

  void repeatable(Text names, Text value_name, const Take& take, Text help) {
    once(names, value_name, take, help + " Repeatable.")->take_all();
  }

 private:
  CLI::App& app_;
};

template <class Target>
Take store(Target& target) {
  return [&target](Text text) { target = text; };
}

template <class Element>
Take append(std::vector<Element>& target) {
  return [&target](Text text) { target.emplace_back(text); };
}

inline Take insert(std::set<std::string>& target) {
  return [&target](Text text) { target.insert(text); };
}

inline Take values(sim::Values& target) {
  return [&target](Text text) { study::add_value(target, text); };
}

inline Take number(double& target, const limits::Limit& limit) {
  return [&target, limit](Text text) { target = study::parse_number(text, limit); };
}

template <class Number>
Take number(std::optional<Number>& target, const limits::Limit& limit) {
  return [&target, limit](Text text) { target = static_cast<Number>(study::parse_number(text, limit)); };
}

template <class Target>
Take count(Target& target, std::uint64_t least, std::uint64_t most) {
  return [&target, least, most](Text text) { target = study::parse_count(text, least, most); };
}

/// The position of a word among some choices.
inline std::size_t choice(Text text, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, text);
  if (found == choices.end())
    throw InputError(fmt::format("expected one of {}, found '{:.60}'", fmt::join(choices, ", "), text));
  return found - choices.begin();
}

}  // namespace propsynth::cli
