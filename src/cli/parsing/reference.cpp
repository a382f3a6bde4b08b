#include "reference.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <boost/algorithm/string/replace.hpp>

namespace propsynth::cli {
namespace {

std::string roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "'", "\\(aq");
  return text;
}

std::vector<const CLI::App*> commands_of(const CLI::App& program) {
  return program.get_subcommands([](const CLI::App*) { return true; });
}

}  // namespace

std::string manual_page(const CLI::App& program) {
  std::string text = fmt::format(".TH PROPSYNTH 1\n.SH NAME\npropsynth \\- {}\n.SH DESCRIPTION\n.nf\n{}\n.fi\n",
                                 roff(program.get_description()), roff(program.get_footer()));
  for (const CLI::App* command : commands_of(program)) {
    text += fmt::format(".SH propsynth {}\n{}\n", command->get_name(), roff(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      text += fmt::format(
          ".TP\n.B {} {}\n{}\n", roff(option->get_name(option->get_positional(), !option->get_positional())),
          option->get_expected_min() > 0 ? roff(option->get_type_name()) : "", roff(option->get_description()));
    }
    text += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command->get_footer()));
  }
  return text;
}

std::string bash_completion(const CLI::App& program) {
  std::string names;
  std::string cases;
  for (const CLI::App* command : commands_of(program)) {
    std::string options;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) options += " --" + name;
    }
    names += command->get_name() + ' ';
    const bool is_default = command->get_name() == "synth";
    cases.insert(0, fmt::format("    {}) options='{}' ;;\n", is_default ? "*" : command->get_name(), options));
  }
  return fmt::format(R"(_propsynth() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} options
  case ${{COMP_WORDS[1]}} in
{}  esac
  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
  elif ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W '{}' -f -- "$word")
  fi
}}
complete -o default -o filenames -F _propsynth propsynth
)",
                     cases, names);
}

}  // namespace propsynth::cli
