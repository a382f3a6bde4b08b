#include "propsynth/classify/classifier.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <future>
#include <stdexcept>
#include <thread>
#include <tuple>

#include "network.hpp"
#include "propsynth/error.hpp"

namespace propsynth::classify {
namespace {

/// Coarse enough to hide the last bits, in which processors and BLAS libraries differ.
constexpr double confidence_steps = 1000;

/// OpenBLAS and OpenMP size their spinning thread pools as they load, and heed only the environment then.
void forbid_library_threads() {
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  setenv("OMP_NUM_THREADS", "1", 1);
}

/// Starting TBB or a thread needs the dynamic loader's locks, which loading LibTorch holds throughout. Started first,
/// the workers simulate meanwhile. Each waits a moment for the others, so that none does two of the tasks.
void start_worker_threads() {
  const auto limit = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const int threads = std::min(static_cast<int>(limit), tbb::this_task_arena::max_concurrency());
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
  std::atomic<int> started = 0;
  tbb::parallel_for(0, threads, [&](int) {
    ++started;
    while (started < threads && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  });
}

std::unique_ptr<Network> load(const std::filesystem::path& file, const std::filesystem::path& home) {
  // Never closed: LibTorch cannot be unloaded.
  void* module = dlopen((home / "libpropsynth_torch.so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "propsynth_load_network") : nullptr;
  if (entry == nullptr) throw InputError(fmt::format("cannot load LibTorch for the classifier: {}", dlerror()));
  std::unique_ptr<Network> network;
  reinterpret_cast<decltype(&propsynth_load_network)>(entry)(file, network);
  // The first call compiles the network: better here, while the caller still simulates.
  const std::vector<double> flat(201);
  std::ignore = network->probabilities({flat.data()}, flat.size());
  return network;
}

std::vector<Vote> count_votes(const std::vector<std::string>& shapes, std::span<const double> probabilities) {
  std::vector<Vote> votes;
  votes.reserve(shapes.size());
  for (const auto& shape : shapes) votes.push_back({.shape = shape});
  const std::size_t curves = probabilities.size() / shapes.size();
  for (std::size_t curve = 0; curve < curves; ++curve) {
    const auto row = probabilities.subspan(curve * shapes.size(), shapes.size());
    ++votes[std::ranges::max_element(row) - row.begin()].votes;
    for (std::size_t i = 0; i < row.size(); ++i) votes[i].confidence += row[i] / static_cast<double>(curves);
  }
  // Sorted before rounding, so that the runners-up keep their order when all of them round to zero.
  std::ranges::stable_sort(votes, std::greater{}, [](const Vote& v) { return std::tuple(v.votes, v.confidence); });
  for (auto& vote : votes) vote.confidence = std::round(vote.confidence * confidence_steps) / confidence_steps;
  return votes;
}

}  // namespace

std::filesystem::path default_network(const std::filesystem::path& home) {
  return home / "share/propsynth/classifier.pt";
}

class Classifier::Implementation {
 public:
  Implementation(const std::filesystem::path& file, const std::filesystem::path& home)
      : network_(std::async(std::launch::async, load, file, home)) {}

  [[nodiscard]] const Network& network() const { return *network_.get(); }

 private:
  std::shared_future<std::unique_ptr<Network>> network_;
};

Classifier::Classifier(const std::filesystem::path& network, const std::filesystem::path& home) {
  if (std::error_code error; !std::filesystem::is_regular_file(network, error)) {
    throw InputError(fmt::format("{}: cannot open the classifier: {}", network.string(),
                                 error ? error.message() : "it is not a file"));
  }
  forbid_library_threads();
  start_worker_threads();
  implementation_ = std::make_unique<Implementation>(network, home);
}

Classifier::~Classifier() = default;

std::vector<Vote> Classifier::rank(std::span<const std::span<const double>> curves) const {
  const auto is_misfit = [&](auto curve) { return curve.size() < 2 || curve.size() != curves.front().size(); };
  if (curves.empty() || std::ranges::any_of(curves, is_misfit)) {
    throw std::invalid_argument("the classifier needs curves of one length, 2 or more");
  }
  std::vector<const double*> starts;
  for (const auto curve : curves) starts.push_back(curve.data());
  const Network& network = implementation_->network();
  return count_votes(network.shapes(), network.probabilities(starts, curves.front().size()));
}

}  // namespace propsynth::classify
