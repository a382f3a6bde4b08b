#pragma once

#include <span>
#include <string>
#include <string_view>

#include "propsynth/model/trajectories.hpp"

namespace propsynth::cli {

/// Everything that goes to standard error.
class Console {
 public:
  explicit Console(bool quiet = false);
  /// Prints nothing, and adds warnings to the list.
  explicit Console(std::vector<std::string>& warnings)
      : quiet_(true), terminal_(false), colour_(false), warnings_(&warnings) {}

  [[nodiscard]] bool colour() const { return colour_; }

  void note(std::string_view text) const;
  void chosen(const model::Horizon& horizon, std::string_view time_unit) const;
  void warn(std::string_view text) const;
  void warn(std::span<const std::string> lines) const;
  /// Only a line that is indented, as the excerpt of a formula is, stays a line of its own.
  void error(std::string_view text) const;
  /// An error in the command line, whose advice takes several lines.
  void usage_error(std::string_view text) const;
  /// Lines that may have colours.
  void summary(std::string_view text) const;
  /// A line that the next output replaces. Shown only on a terminal.
  void progress(std::string_view text) const;

 private:
  void print(std::string_view text) const;

  bool quiet_;
  bool terminal_;
  bool colour_;
  std::vector<std::string>* warnings_ = nullptr;
};

}  // namespace propsynth::cli
