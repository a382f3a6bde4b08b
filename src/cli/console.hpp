#pragma once

#include <span>
#include <string>
#include <string_view>

#include "propsynth/study/listener.hpp"

namespace propsynth::cli {

/// The `Vocabulary` of the command line.
std::string option_for(Setting setting);

/// Everything that goes to standard error.
class Console {
 public:
  explicit Console(bool quiet = false);
  /// Refers to this console.
  [[nodiscard]] study::Listener listener() const;

  [[nodiscard]] bool colour() const { return colour_; }

  void note(std::string_view text) const;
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
};

}  // namespace propsynth::cli
