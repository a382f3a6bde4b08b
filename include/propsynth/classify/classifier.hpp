#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "propsynth/io/files.hpp"
#include "propsynth/properties/vote.hpp"

namespace propsynth::classify {

using properties::Vote;

/// The network that comes with the program.
[[nodiscard]] std::filesystem::path default_network(const std::filesystem::path& home = io::home());

/// Names the shape of curves with a TorchScript network.
class Classifier {
 public:
  /// Starts loading LibTorch and the network in the background. Throws InputError at once if the file is missing.
  /// Set TBB's thread limit first. Until loading ends, dlopen, dlsym and a thread's first use of a thread_local with a
  /// destructor wait for it, and so does destroying the classifier.
  explicit Classifier(const std::filesystem::path& network, const std::filesystem::path& home = io::home());
  ~Classifier();

  /// Every shape the network knows: most votes first, then most confidence. The curves are evenly spaced, finite and
  /// of one length, 2 or more. Waits for loading, and throws InputError if that failed. Safe on any thread.
  [[nodiscard]] std::vector<Vote> rank(std::span<const std::span<const double>> curves) const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace propsynth::classify
