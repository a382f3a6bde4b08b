#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "../network.hpp"
#include "propsynth/error.hpp"

namespace propsynth::classify {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& file, const std::string& cause) {
  throw InputError(file.string() + ": not a usable classifier: " + cause);
}

/// The one line of a LibTorch message that is no backtrace: the first of its own errors, the last of a script's.
std::string cause_of(const std::exception& error) {
  std::string text = error.what();
  if (dynamic_cast<const c10::Error*>(&error) != nullptr) return text.substr(0, text.find('\n'));
  text.erase(text.find_last_not_of('\n') + 1);
  return text.substr(text.rfind('\n') + 1);
}

torch::jit::Module read_module(const std::filesystem::path& file) {
  try {
    auto module = torch::jit::load(file.string(), at::kCPU);
    if (module.hasattr("training")) module.eval();  // A frozen module has no such flag.
    return module;
  } catch (const std::exception&) {
    refuse(file, "LibTorch cannot read it as TorchScript; save it with torch.jit.save");
  }
}

std::vector<std::string> read_shapes(const torch::jit::Module& module, const std::filesystem::path& file) {
  const auto list = module.attr("shapes", c10::IValue());
  const auto is_text = [](const c10::IValue& value) { return value.isString(); };
  if (!list.isList() || list.toListRef().empty() ||
      !std::all_of(list.toListRef().begin(), list.toListRef().end(), is_text)) {
    refuse(file, "it needs an attribute 'shapes' that lists a template id for each class");
  }
  std::vector<std::string> shapes;
  for (const auto& name : list.toListRef()) shapes.push_back(name.toStringRef());
  if (std::set(shapes.begin(), shapes.end()).size() != shapes.size()) refuse(file, "'shapes' repeats a template id");
  return shapes;
}

at::Tensor as_tensor(const std::vector<const double*>& curves, std::size_t points) {
  auto tensor = at::empty({static_cast<int64_t>(curves.size()), static_cast<int64_t>(points)}, at::kDouble);
  auto* next = tensor.data_ptr<double>();
  for (const double* curve : curves) next = std::copy_n(curve, points, next);
  return tensor;
}

bool is_distribution(c10::ArrayRef<double> row) {
  return std::all_of(row.begin(), row.end(), [](double p) { return p >= 0; }) &&
         std::abs(std::accumulate(row.begin(), row.end(), 0.0) - 1) < 1e-2;
}

class TorchNetwork final : public Network {
 public:
  explicit TorchNetwork(const std::filesystem::path& file)
      : file_(file), module_(read_module(file)), shapes_(read_shapes(module_, file)) {}

  [[nodiscard]] const std::vector<std::string>& shapes() const override { return shapes_; }

  [[nodiscard]] std::vector<double> probabilities(const std::vector<const double*>& curves,
                                                  std::size_t points) const override {
    const c10::InferenceMode no_gradients;
    const auto output = forward(as_tensor(curves, points));
    const std::array<int64_t, 2> expected{static_cast<int64_t>(curves.size()), static_cast<int64_t>(shapes_.size())};
    if (!output.isTensor() || output.toTensor().sizes() != at::IntArrayRef(expected)) {
      refuse(file_, "forward must return a tensor with a row for each curve and a column for each of 'shapes'");
    }
    const auto table = output.toTensor().to(at::kDouble).contiguous();
    const c10::ArrayRef<double> values(table.data_ptr<double>(), curves.size() * shapes_.size());
    for (std::size_t row = 0; row < curves.size(); ++row) {
      if (!is_distribution(values.slice(row * shapes_.size(), shapes_.size()))) {
        refuse(file_, "forward must return probabilities that sum to 1 for each curve");
      }
    }
    return values.vec();
  }

 private:
  [[nodiscard]] c10::IValue forward(const at::Tensor& curves) const {
    const auto method = module_.find_method("forward");
    if (!method || method->num_inputs() != 2) refuse(file_, "forward must take one tensor");
    // Profiling and optimising the graph take longer than all the calls of a run.
    const torch::jit::GraphOptimizerEnabledGuard optimise(false);
    try {
      return (*method)({curves});
    } catch (const std::exception& error) {
      refuse(file_,
             "forward failed on float64 curves of " + std::to_string(curves.size(1)) + " points: " + cause_of(error));
    }
  }

  std::filesystem::path file_;
  torch::jit::Module module_;
  std::vector<std::string> shapes_;
};

}  // namespace

void propsynth_load_network(const std::filesystem::path& file, std::unique_ptr<Network>& network) {
  at::set_num_threads(1);
  // oneDNN generates machine code for each size of batch, which a network this small never repays.
  at::globalContext().setUserEnabledMkldnn(false);
  network = std::make_unique<TorchNetwork>(file);
}

}  // namespace propsynth::classify
