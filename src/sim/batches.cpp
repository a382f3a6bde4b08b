#include "batches.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "propsynth/expr/kernel.hpp"

namespace propsynth::sim {
namespace {

using expr::lanes;

/// Small enough for the cache, and for a sequential test to stop soon; large enough to hide the cost of a task.
std::size_t batch_size(const Request& request, std::size_t arcs) {
  constexpr std::size_t cached_values = 262'144;
  constexpr std::size_t values_of_an_arc = 6;
  std::size_t values = 1;
  for (const View& view : request.views)
    values += view.columns.size() * (view.times.size() + (view.is_whole ? values_of_an_arc * arcs : 0));
  // Whole curves are read again at once, and their memory is used again, so they do best in the fewest samples.
  if (arcs > 0 && std::ranges::any_of(request.views, &View::is_whole))
    return values > cached_values / 8 ? lanes : 2 * lanes;
  return std::clamp(lanes * (cached_values / (lanes * values)), lanes, std::size_t{32});
}

/// What one batch in flight needs.
struct BatchSlot {
  Samples samples;
  Filler fill;
  Batch batch;
  InOrder in_order;
};

}  // namespace

void run_in_batches(const Request& request, const Observer& observer, const std::function<Filler()>& make_filler,
                    std::size_t arcs) {
  const std::size_t size = batch_size(request, arcs);
  const auto threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  // Batches finish in order, so by the time a berth comes round again it is free.
  std::vector<BatchSlot> batch_slots(threads == 1 ? 1 : 2 * threads);
  std::uint64_t issued = 0;
  std::atomic<bool> stopped = false;

  const auto issue = [&](tbb::flow_control& flow) -> BatchSlot* {
    if (stopped || issued >= request.count) {
      flow.stop();
      return nullptr;
    }
    BatchSlot& batch_slot = batch_slots[issued / size % batch_slots.size()];
    batch_slot.samples = {request.purpose, request.first + issued,
                          std::min<std::uint64_t>(size, request.count - issued)};
    issued += size;
    return &batch_slot;
  };
  const auto simulate = [&](BatchSlot* batch_slot) {
    if (stopped) return batch_slot;
    if (!batch_slot->fill) batch_slot->fill = make_filler();
    batch_slot->fill(batch_slot->samples, batch_slot->batch);
    batch_slot->in_order = observer(batch_slot->batch);
    return batch_slot;
  };
  const auto deliver = [&](BatchSlot* batch_slot) {
    if (!stopped && batch_slot->in_order && !batch_slot->in_order()) stopped = true;
    batch_slot->in_order = nullptr;
  };
  tbb::parallel_pipeline(batch_slots.size(),
                         tbb::make_filter<void, BatchSlot*>(tbb::filter_mode::serial_in_order, issue) &
                             tbb::make_filter<BatchSlot*, BatchSlot*>(tbb::filter_mode::parallel, simulate) &
                             tbb::make_filter<BatchSlot*, void>(tbb::filter_mode::serial_in_order, deliver));
}

}  // namespace propsynth::sim
