#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "options.hpp"
#include "propsynth/model/unknown.hpp"
#include "propsynth/smc/test.hpp"

namespace propsynth::cli {

enum class Status : std::uint8_t { done = 0, not_all_hold = 1, bad_input = 2, cannot_analyse = 3 };

/// The options of every command that fits templates.
struct SynthesisFlags {
  std::optional<std::filesystem::path> classifier;
  std::vector<std::filesystem::path> template_folders;
  std::string forced_template;
  std::vector<std::string> kinds;
  std::optional<double> slack;

  /// The classifier and the templates that they name, with some other files.
  [[nodiscard]] std::vector<std::optional<std::filesystem::path>> inputs(
      std::vector<std::optional<std::filesystem::path>> others = {}) const;
};

/// The other forms that results can be written in.
struct ReportFiles {
  std::optional<std::filesystem::path> junit;
  std::optional<std::filesystem::path> markdown;
};

struct SynthCommand {
  Options options;
  SynthesisFlags synthesis;
};

struct CheckCommand {
  Options options;
  std::optional<std::filesystem::path> properties;
  std::vector<std::string> formulas;
  std::vector<std::string> kinds;
  smc::Settings test;
  std::map<std::string, std::string> renames;
  ReportFiles reports;
  bool update = false;
  SynthesisFlags synthesis;  ///< For the update.
};

/// `options.model` is the old revision.
struct DiffCommand {
  Options options;
  std::optional<std::filesystem::path> revised;
  sim::Condition old_side;
  sim::Condition new_side;
  std::map<std::string, std::string> renames;
  ReportFiles reports;
  SynthesisFlags synthesis;
};

/// `options.output` is the folder, and `options.model` is not used.
struct BatchCommand {
  Options options;
  SynthesisFlags synthesis;
  std::vector<std::filesystem::path> paths;
  std::optional<double> timeout;
  std::optional<std::size_t> megabytes;
  std::pair<std::size_t, std::size_t> shard{1, 1};
  bool strict = false;
  std::string fingerprint;  ///< Of the options that results depend on.
};

struct CalibrateCommand {
  Options options;
  std::filesystem::path properties;
  std::vector<std::string> kinds;
  std::vector<model::Unknown> unknowns;
  std::optional<std::filesystem::path> parameter_table;
  std::optional<std::filesystem::path> written_model;
  std::optional<double> most_seconds;
  std::optional<std::uint64_t> most_evaluations;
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

using Command = std::variant<SynthCommand, CheckCommand, DiffCommand, BatchCommand, CalibrateCommand, SimulateCommand,
                             PrintCommand>;

/// Throws InputError for bad usage.
Command parse_command_line(std::vector<std::string> arguments);

Status execute(const SynthCommand& command);
Status execute(const CheckCommand& command);
Status execute(const DiffCommand& command);
Status execute(const BatchCommand& command);
Status execute(const CalibrateCommand& command);
Status execute(const SimulateCommand& command);

}  // namespace propsynth::cli
