#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "propsynth/study/study.hpp"

namespace propsynth::cli {

enum class Status : std::uint8_t { done = 0, not_all_hold = 1, bad_input = 2, cannot_analyse = 3 };

/// What all commands take.
struct Options : study::Settings {
  std::filesystem::path model;
  std::vector<std::filesystem::path> traces;  ///< In place of the model.
  std::optional<std::filesystem::path> output;
  std::optional<std::filesystem::path> report;
  std::optional<std::filesystem::path> table;
  std::optional<std::size_t> threads;
  bool shows_all = false;
  bool quiet = false;
};

/// The other forms that results can be written in.
struct ReportFiles {
  std::optional<std::filesystem::path> junit;
  std::optional<std::filesystem::path> markdown;
};

struct SynthCommand {
  Options options;
  study::SynthesisSettings synthesis;
};

struct CheckCommand : study::CheckSettings {
  Options options;
  std::optional<std::filesystem::path> properties;
  ReportFiles reports;
  bool update = false;
  study::SynthesisSettings synthesis;  ///< For the update.
};

struct CoverageCommand : study::CheckSettings {
  Options options;
  std::filesystem::path properties;
  std::optional<std::filesystem::path> markdown;
  std::optional<double> least;
};

/// `options.model` is the old revision.
struct DiffCommand : study::DiffSettings {
  Options options;
  std::optional<std::filesystem::path> revised;
  ReportFiles reports;
  study::SynthesisSettings synthesis;
};

/// `options.output` is the folder, and `options.model` is not used.
struct BatchCommand {
  Options options;
  study::SynthesisSettings synthesis;
  std::vector<std::filesystem::path> paths;
  std::optional<double> timeout;
  std::optional<std::size_t> megabytes;
  std::pair<std::size_t, std::size_t> shard{1, 1};
  bool strict = false;
};

struct CalibrateCommand : study::CalibrationSettings {
  Options options;
  std::filesystem::path properties;
  std::optional<double> most_seconds;
};

struct SimulateCommand : study::SimulationSettings {
  Options options;
};

/// Help, or the version.
struct PrintCommand {
  std::string text;
};

using Command = std::variant<SynthCommand, CheckCommand, CoverageCommand, DiffCommand, BatchCommand, CalibrateCommand,
                             SimulateCommand, PrintCommand>;

/// Throws InputError for bad usage.
Command parse_command_line(std::vector<std::string> arguments);

Status execute(const SynthCommand& command);
Status execute(const CheckCommand& command);
Status execute(const CoverageCommand& command);
Status execute(const DiffCommand& command);
Status execute(const BatchCommand& command);
Status execute(const CalibrateCommand& command);
Status execute(const SimulateCommand& command);

}  // namespace propsynth::cli
