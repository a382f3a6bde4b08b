#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace propsynth::classify {

struct Vote {
  std::string shape;      ///< A template id.
  int votes = 0;          ///< Curves for which it is the likeliest shape.
  double confidence = 0;  ///< Mean probability over the curves, rounded so that it is repeatable.
};

/// The network that comes with the program: share/propsynth/classifier.pt in the folder of the running executable.
[[nodiscard]] std::filesystem::path default_network();

/// Names the shape of curves with a TorchScript network.
class Classifier {
 public:
  /// Starts loading LibTorch and the network in the background. Throws InputError at once if the file is missing.
  /// Set TBB's thread limit first. Until loading ends, dlopen, dlsym and a thread's first use of a thread_local with a
  /// destructor wait for it, and so does destroying the classifier.
  explicit Classifier(const std::filesystem::path& network);
  ~Classifier();

  /// Every shape the network knows: most votes first, then most confidence. The curves are evenly spaced, finite and
  /// of one length, 2 or more. Waits for loading, and throws InputError if that failed. Safe on any thread.
  [[nodiscard]] std::vector<Vote> rank(std::span<const std::span<const double>> curves) const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace propsynth::classify
