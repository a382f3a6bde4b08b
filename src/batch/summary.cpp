#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "propsynth/model/time_unit.hpp"
#include "propsynth/report/html.hpp"
#include "propsynth/report/text.hpp"
#include "result_log.hpp"

namespace propsynth::batch {

namespace {

std::string totals(std::span<const Record> records) {
  std::map<Status, std::size_t> counts;
  for (const Record& record : records) ++counts[record.answer.status];
  std::string text;
  text += fmt::format("{} model{}", records.size(), records.size() == 1 ? "" : "s");
  for (const auto& [status, count] : counts)
    text += fmt::format("{} {} {}", status == counts.begin()->first ? ':' : ',', count, name(status));
  if (const auto reused = std::ranges::count(records, true, &Record::is_reused))
    text += fmt::format(" ({} kept from an earlier run)", reused);
  return text;
}

}  // namespace

std::string index(std::span<const Record> records, const Options& options, const std::filesystem::path& file) {
  report::Index index{"Properties of many models",
                      totals(records) + '.',
                      {"Model", "Name", "Status", "Seconds", "Species", "Properties", "Oscillating", "Period",
                       "Adapting", "Switching", "Remarks"}};
  for (const Record& record : records) {
    const Answer& answer = record.answer;
    const std::filesystem::path result =
        proximate(options.folder / (record.input.name + ".json"), absolute(file).parent_path());
    const auto& [oscillating, adapting, switching, period, time_unit, model_name] = answer.behaviours;
    const auto figure = [](auto value) { return value > 0 ? fmt::to_string(value) : ""; };
    index.rows.push_back(
        {{record.input.file.string(), model_name, std::string(name(answer.status)),
          fmt::format("{:.2f}", record.seconds), std::to_string(answer.species), std::to_string(answer.properties),
          figure(oscillating), period > 0 ? model::duration(period, time_unit) : "", figure(adapting),
          figure(switching), answer.reason},
         answer.status == Status::done ? result.string() : "",
         record.failed()});
  }
  return report::index_html(index);
}

std::string summary(std::span<const Record> records, const Options& options) {
  constexpr std::size_t most_listed = 20;
  std::string text;
  const auto add_line = [&](std::string_view line) { text += report::printable(line) + '\n'; };
  std::size_t failures = 0;
  for (const Record& record : records) {
    if (!record.backup.empty())
      add_line(fmt::format("A file that batch had not written is kept as {}.", record.backup.string()));
    if (!record.failed() || ++failures > most_listed) continue;
    std::string_view reason = record.answer.reason;
    for (const std::string& prefix : {record.input.file.string(), record.input.file.filename().string()}) {
      if (reason.starts_with(prefix + ':')) reason.remove_prefix(prefix.size());
    }
    add_line(fmt::format("{:<14}  {}{}{:.160}", name(record.answer.status), record.input.file.string(),
                         reason.starts_with(':') ? "" : ": ", reason.substr(0, reason.find('\n'))));
  }
  const auto models_with = [&](std::size_t Behaviours::*count) {
    return std::ranges::count_if(records, [&](const Record& record) { return record.answer.behaviours.*count > 0; });
  };
  if (failures > most_listed) text += fmt::format("… and {} more.\n", failures - most_listed);
  if (std::ranges::contains(records, Status::done, [](const Record& record) { return record.answer.status; }))
    add_line(fmt::format("Species oscillate in {}, adapt in {} and switch in {}.",
                         models_with(&Behaviours::oscillating), models_with(&Behaviours::adapting),
                         models_with(&Behaviours::switching)));
  add_line(fmt::format("{}. See {}.csv.", totals(records), (options.folder / ResultLog::table_name(options)).string()));
  return text;
}

}  // namespace propsynth::batch
