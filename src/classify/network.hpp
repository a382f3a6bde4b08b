#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace propsynth::classify {

/// What the program sees of the module that holds LibTorch. Faults of the file are thrown as InputError.
class Network {
 public:
  virtual ~Network() = default;

  [[nodiscard]] virtual const std::vector<std::string>& shapes() const = 0;

  /// One row for each curve, with the probability of each shape. Safe on any thread.
  [[nodiscard]] virtual std::vector<double> probabilities(const std::vector<const double*>& curves,
                                                          std::size_t points) const = 0;
};

/// The module's one exported function.
extern "C" [[gnu::visibility("default")]] void propsynth_load_network(const std::filesystem::path& file,
                                                                      std::unique_ptr<Network>& network);

}  // namespace propsynth::classify
