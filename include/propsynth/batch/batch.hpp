// Synthesis for many models, in worker processes so that one model can cost only itself.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "propsynth/hint.hpp"

namespace propsynth::batch {

enum class Status : std::uint8_t { done, no_match, bad_input, cannot_analyse, timeout, out_of_memory, crashed };

std::string_view name(Status status);

struct Input {
  std::filesystem::path file;
  std::string name;  ///< Of its results, and unlike any other input's.
};

/// The files, and the models in and below the folders, each once and in order of name. Throws InputError.
std::vector<Input> find_inputs(std::span<const std::filesystem::path> paths);

struct Task {
  std::filesystem::path file;
  std::size_t threads = 1;  ///< That the worker has to itself.
  /// The work calls it before it reads another file, so that a later run can tell whether the outcome still stands.
  std::function<void(const std::filesystem::path&)> depends_on;
};

/// How many of a model's species do each of these things, under any condition.
struct Behaviours {
  std::size_t oscillating = 0;
  std::size_t adapting = 0;
  std::size_t switching = 0;
  double period = 0;  ///< The median of those that oscillate, or 0.
  std::string time_unit;
  std::string model_name;
};

/// What a worker makes of one model.
struct Answer {
  Status status = Status::done;
  std::string reason;  ///< Why it is not done, or else its warnings.
  std::size_t species = 0;
  std::size_t skipped = 0;
  std::size_t properties = 0;
  Behaviours behaviours;
  std::map<std::string, std::string> other_files;  ///< From each path, as seen from the model, to its digest.
  std::string text;                                ///< Of the properties file.
};

struct Record {
  Input input;
  Answer answer;  ///< Without its text.
  double seconds = 0;
  bool is_reused = false;
  std::filesystem::path backup;  ///< Where someone's own file went, if it was in the result's place.

  [[nodiscard]] bool failed() const { return answer.status > Status::no_match; }
};

struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
  double seconds_left = -1;  ///< Negative until it can be estimated.
};

struct Options {
  std::filesystem::path folder;
  std::string fingerprint;  ///< Of the program and its options. Results with another are redone.
  std::size_t cores = 1;
  double timeout = 300;  ///< Seconds for one model.
  std::size_t megabytes = 4096;
  std::size_t shard = 1;  ///< Counted from 1.
  std::size_t shards = 1;
  /// Runs in a worker. Exceptions become statuses.
  std::function<Answer(Task&)> work;
  std::function<void(const Progress&)> progress;
  Vocabulary vocabulary = nullptr;  ///< For the reasons that exceptions give.
};

/// Writes a properties file for each model of the shard that lacks a current one, and then the summary tables.
/// The calling process must have no other threads. Throws InputError if the folder cannot be written.
std::vector<Record> run(std::span<const Input> inputs, const Options& options);

/// Whether `run` could write a file of this name.
bool may_write(const Options& options, const std::filesystem::path& file);

/// A sortable page, to be saved as `file`.
std::string index(std::span<const Record> records, const Options& options, const std::filesystem::path& file);

/// For the terminal.
std::string summary(std::span<const Record> records, const Options& options);

}  // namespace propsynth::batch
