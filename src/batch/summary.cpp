#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "ledger.hpp"
#include "propsynth/report/text.hpp"

namespace propsynth::batch {

std::string summary(std::span<const Record> records, const Options& options) {
  constexpr std::size_t most_listed = 20;
  std::string text;
  std::map<Status, std::size_t> counts;
  std::size_t failures = 0;
  for (const Record& record : records) {
    ++counts[record.answer.status];
    if (!record.failed() || ++failures > most_listed) continue;
    std::string_view reason = record.answer.reason;
    for (const std::string& prefix :
         {record.input.file.string() + ": ", record.input.file.filename().string() + ": "}) {
      if (reason.starts_with(prefix)) reason.remove_prefix(prefix.size());
    }
    text += fmt::format("{:<14}  {}: {:.160}\n", name(record.answer.status), record.input.file.string(),
                        reason.substr(0, reason.find('\n')));
  }
  if (failures > most_listed) text += fmt::format("… and {} more.\n", failures - most_listed);
  text += fmt::format("{} model{}", records.size(), records.size() == 1 ? "" : "s");
  for (const auto& [status, count] : counts)
    text += fmt::format("{} {} {}", status == counts.begin()->first ? ':' : ',', count, name(status));
  if (const auto reused = std::ranges::count(records, true, &Record::is_reused))
    text += fmt::format(" ({} kept from an earlier run)", reused);
  return report::printable(
      fmt::format("{}. See {}.csv.\n", text, (options.folder / Ledger::table_name(options)).string()));
}

}  // namespace propsynth::batch
