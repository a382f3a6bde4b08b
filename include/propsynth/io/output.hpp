#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace propsynth::io {

/// Where data goes. A file is written beside its target and takes its place only at `commit`, so that an error or a
/// signal leaves the target as it was. A pipe or device is written directly. Failures throw InputError.
class Output {
 public:
  using OptionalPath = std::optional<std::filesystem::path>;

  /// Standard output for no path, or "-". Refuses a path that is one of `inputs`.
  explicit Output(const OptionalPath& path = {}, const std::vector<OptionalPath>& inputs = {});
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view text);
  void commit();

 private:
  void open(const std::filesystem::path& path);
  void open_temporary();
  [[noreturn]] void fail(int error) const;

  std::string name_ = "standard output";
  int descriptor_ = -1;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty unless there is a file to rename or remove.
};

/// The files of one command, none of which is replaced until all are written.
class Outputs {
 public:
  explicit Outputs(std::vector<Output::OptionalPath> inputs) : inputs_(std::move(inputs)) {}

  /// Also refuses a path that was added before.
  Output& add(const std::filesystem::path& file);
  void commit();

 private:
  std::vector<Output::OptionalPath> inputs_;
  std::set<std::filesystem::path> taken_;
  std::deque<Output> outputs_;
};

/// Writes a whole file through an `Output`.
void replace_file(const std::filesystem::path& file, std::string_view text);

}  // namespace propsynth::io
