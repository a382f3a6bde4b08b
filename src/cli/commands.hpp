#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "options.hpp"

namespace propsynth::cli {

enum class Status : std::uint8_t { done = 0, not_all_hold = 1, bad_input = 2, cannot_analyse = 3 };

struct SynthCommand {
  Options options;
  std::optional<std::filesystem::path> classifier;
  std::vector<std::filesystem::path> template_folders;
  std::optional<std::string> forced_template;
};

struct CheckCommand {
  Options options;
  std::optional<std::filesystem::path> properties;
  std::vector<std::string> formulas;
  std::optional<std::uint64_t> samples;
};

struct SimulateCommand {
  Options options;
  std::optional<std::uint64_t> samples;
  std::optional<std::uint64_t> sample;
  bool summary = false;
};

/// Help, or the version.
struct PrintCommand {
  std::string text;
};

using Command = std::variant<SynthCommand, CheckCommand, SimulateCommand, PrintCommand>;

/// Throws InputError for bad usage.
Command parse_command_line(std::vector<std::string> arguments);

Status execute(const SynthCommand& command);
Status execute(const CheckCommand& command);
Status execute(const SimulateCommand& command);

}  // namespace propsynth::cli
