#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace propsynth::io {

/// Where data goes. A file is written beside its target and takes its place only at `commit`, so that an error or a
/// signal leaves the target as it was. A pipe or device is written directly. Failures throw InputError.
class Output {
 public:
  using OptionalPath = std::optional<std::filesystem::path>;

  /// Standard output for no path, or "-".
  explicit Output(const OptionalPath& path = {});
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view text);
  /// Makes `commit` refuse to replace a file whose contents no longer have this digest.
  void expect(std::string digest) { expected_ = std::move(digest); }
  void commit();

 private:
  void open(const std::filesystem::path& path);
  void open_temporary();
  [[noreturn]] void fail(int error) const;

  std::string name_ = "standard output";
  int descriptor_ = -1;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty unless there is a file to rename or remove.
  std::optional<std::string> expected_;
};

/// The files of one command, none of which is replaced until all are written.
class Outputs {
 public:
  explicit Outputs(std::vector<Output::OptionalPath> inputs) : inputs_(std::move(inputs)) {}

  /// Refuses a path that is one of the inputs, or was added before.
  Output& add(const std::filesystem::path& file);
  /// Notes the contents of an input that may be rewritten. Call it before the input is read.
  void watch(const std::filesystem::path& input);
  /// For a watched input. If it has been edited by the time of `commit`, no file is replaced.
  Output& rewrite(const std::filesystem::path& input);
  /// Refuses inputs that have turned up since, if any is an output.
  void spare(std::span<const std::filesystem::path> inputs) const;
  void commit();

 private:
  std::vector<Output::OptionalPath> inputs_;
  std::set<std::filesystem::path> taken_;
  std::map<std::filesystem::path, std::string> watched_;
  std::list<Output> outputs_;
};

/// Writes a whole file through an `Output`.
void replace_file(const std::filesystem::path& file, std::string_view text);

}  // namespace propsynth::io
