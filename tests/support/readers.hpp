// Each of our own parsers, with what must be true of anything that it accepts. Only InputError may come out.
#pragma once

#include <stdexcept>

#include "io/bionetgen/model.hpp"
#include "propsynth/error.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/print.hpp"
#include "propsynth/properties/file.hpp"
#include "propsynth/synth/template.hpp"

namespace propsynth::support {

inline void read_formula(const std::string& text) {
  const logic::Formula formula = logic::parse(text);
  if (logic::parse(print(formula)) != formula) throw std::logic_error("printing changes the formula");
}

inline void read_properties(const std::string& text) {
  const std::string written =
      to_json(text.starts_with('{') ? properties::from_json(text, "p") : properties::from_lines(text, "p"));
  std::string again;
  try {
    again = to_json(properties::from_json(written, "p"));
  } catch (const InputError& error) {
    throw std::logic_error(std::string("what was written cannot be read: ") + error.what());
  }
  if (again != written) throw std::logic_error("writing changes the file");
}

inline void read_template(const std::string& text) { synth::parse_template(text, "t"); }

inline void read_network(const std::string& text) { io::read_net(text, "n"); }

}  // namespace propsynth::support
