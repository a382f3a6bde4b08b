#include "batches.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <ranges>

namespace propsynth::sim {
namespace {

/// Small enough for the cache, and for a sequential test to stop soon; large enough to hide the cost of a task. Counts
/// of samples are of whole batches, so the size must not depend on the number of lanes or threads.
std::size_t batch_size(std::span<const View> views, std::size_t arcs) {
  constexpr std::size_t smallest = 4;
  constexpr std::size_t largest = 32;
  constexpr std::size_t cached_values = 262'144;
  constexpr std::size_t values_of_an_arc = 6;
  std::size_t values = 1;
  for (const View& view : views)
    values += view.columns.size() * (view.times.size() + (view.is_whole ? values_of_an_arc * arcs : 0));
  // Whole curves are read again at once, and their memory is used again, so they do best in the fewest samples.
  if (arcs > 0 && std::ranges::any_of(views, &View::is_whole))
    return 2 * smallest * values > cached_values ? smallest : 2 * smallest;
  return std::clamp(smallest * (cached_values / (smallest * values)), smallest, largest);
}

/// What one batch in flight needs.
struct BatchSlot {
  Filler fill;
  Batch batch;
  Samples samples;
  InOrder in_order;
};

class BatchSampler final : public Sampler {
 public:
  BatchSampler(std::function<Filler()> make_filler, std::size_t size)
      : make_filler_(std::move(make_filler)), size_(size) {}

  void run(const Samples& samples, const Observer& observer) const override {
    const std::uint64_t batches = (samples.count + size_ - 1) / size_;
    const auto threads = batches > 1 ? static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()) : 1;
    // Batches finish in order, so by the time a slot comes round again it is free.
    Slots slots = take_slots(std::min<std::uint64_t>(threads == 1 ? 1 : 2 * threads, batches));
    std::uint64_t issued = 0;
    std::atomic<bool> stopped = false;

    const auto issue = [&]() -> BatchSlot* {
      if (stopped || issued >= samples.count) return nullptr;
      BatchSlot& slot = *slots[issued / size_ % slots.size()];
      slot.samples = samples.part(samples.first + issued, std::min<std::uint64_t>(size_, samples.count - issued));
      issued += size_;
      return &slot;
    };
    const auto simulate = [&](BatchSlot* slot) {
      if (stopped) return slot;
      if (!slot->fill) slot->fill = make_filler_();
      slot->fill(slot->samples, slot->batch);
      slot->in_order = observer(slot->batch);
      return slot;
    };
    const auto deliver = [&](BatchSlot* slot) {
      if (!stopped && slot->in_order && !slot->in_order()) stopped = true;
      slot->in_order = nullptr;
    };

    if (threads == 1) {
      while (BatchSlot* slot = issue()) deliver(simulate(slot));
    } else {
      const auto issue_or_stop = [&](tbb::flow_control& flow) {
        BatchSlot* slot = issue();
        if (slot == nullptr) flow.stop();
        return slot;
      };
      // An exception elsewhere must not cancel this run, since it would then return too few samples and throw nothing.
      tbb::task_group_context context(tbb::task_group_context::isolated);
      using enum tbb::filter_mode;
      tbb::parallel_pipeline(slots.size(),
                             tbb::make_filter<void, BatchSlot*>(serial_in_order, issue_or_stop) &
                                 tbb::make_filter<BatchSlot*, BatchSlot*>(parallel, simulate) &
                                 tbb::make_filter<BatchSlot*, void>(serial_in_order, deliver),
                             context);
    }
    const std::lock_guard lock(mutex_);
    idle_.append_range(std::views::as_rvalue(slots));
  }

 private:
  using Slots = std::vector<std::unique_ptr<BatchSlot>>;

  Slots take_slots(std::size_t count) const {
    const std::lock_guard lock(mutex_);
    Slots slots;
    for (; slots.size() < count && !idle_.empty(); idle_.pop_back()) slots.push_back(std::move(idle_.back()));
    while (slots.size() < count) slots.push_back(std::make_unique<BatchSlot>());
    return slots;
  }

  std::function<Filler()> make_filler_;
  std::size_t size_;
  mutable std::mutex mutex_;
  mutable Slots idle_;
};

}  // namespace

std::unique_ptr<Sampler> batch_sampler(std::span<const View> views, std::function<Filler()> make_filler,
                                       std::size_t arcs) {
  return std::make_unique<BatchSampler>(std::move(make_filler), batch_size(views, arcs));
}

}  // namespace propsynth::sim
