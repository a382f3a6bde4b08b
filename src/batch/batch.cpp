#include "propsynth/batch/batch.hpp"

#include <poll.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "result_log.hpp"
#include "worker.hpp"

namespace propsynth::batch {
namespace {

/// A guess at the work, good enough to start with the largest models and to tell the time left.
double effort_of(const Input& input) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(input.file, error);
  return 3e4 + (error ? 0 : static_cast<double>(bytes));
}

void wait_for_any(const std::deque<Worker>& workers) {
  constexpr int patience_ms = 100;
  std::vector<pollfd> watched;
  for (const Worker& worker : workers) watched.push_back({.fd = worker.descriptor(), .events = POLLIN});
  poll(watched.data(), watched.size(), patience_ms);
}

}  // namespace

bool may_write(const Options& options, const std::filesystem::path& file) {
  std::error_code ignored;
  return (file.extension() == ".json" || file.extension() == ".csv") &&
         equivalent(absolute(file).parent_path(), options.folder, ignored);
}

std::vector<Record> run(std::span<const Input> inputs, const Options& options) {
  const ResultLog log(options);
  std::vector<Input> own;
  std::vector<std::string> keys;
  std::vector<Record> records;
  std::vector<double> efforts;
  std::vector<std::size_t> waiting;
  double effort_left = 0;
  for (std::size_t i = options.shard - 1; i < inputs.size(); i += options.shards) {
    own.push_back(inputs[i]);
    keys.push_back(log.key(inputs[i]));
    efforts.push_back(effort_of(inputs[i]));
    if (records.emplace_back(log.recall(inputs[i], keys.back()).value_or(Record{inputs[i]})).is_reused) continue;
    waiting.push_back(records.size() - 1);
    effort_left += efforts.back();
  }
  std::ranges::stable_sort(waiting, {}, [&](std::size_t i) { return efforts[i]; });

  std::deque<Worker> workers;
  const std::size_t count = std::min(options.cores, waiting.size());
  while (workers.size() < count) workers.emplace_back(own, options, options.cores / count);
  Progress progress{.done = records.size() - waiting.size(), .total = records.size()};
  double effort_done = 0;
  double seconds_spent = 0;
  while (progress.done < progress.total) {
    for (Worker& worker : workers) {
      if (worker.task() || waiting.empty()) continue;
      worker.assign(waiting.back());
      waiting.pop_back();
    }
    if (options.progress) options.progress(progress);
    wait_for_any(workers);
    for (Worker& worker : workers) {
      const std::optional<std::size_t> task = worker.task();
      std::optional<Answer> answer = task ? worker.collect() : std::nullopt;
      if (!task || !answer) continue;
      records[*task] = {own[*task], std::move(*answer), worker.seconds()};
      log.keep(records[*task], keys[*task]);
      ++progress.done;
      seconds_spent += records[*task].seconds;
      effort_done += efforts[*task];
      effort_left -= efforts[*task];
      progress.seconds_left = std::max(0.0, effort_left) * seconds_spent / effort_done / static_cast<double>(count);
    }
  }
  log.write_tables(records);
  return records;
}

}  // namespace propsynth::batch
