#include "result_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "answer.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"
#include "propsynth/io/output.hpp"
#include "propsynth/io/table.hpp"

#include <utility>

namespace propsynth::batch {
namespace {

namespace fs = std::filesystem;
using properties::Json;

constexpr const char* records_folder = ".propsynth";

}  // namespace

ResultLog::ResultLog(const Options& options) : options_(options) {
  std::error_code error;
  fs::create_directories(options.folder / records_folder, error);
  if (error) throw InputError(fmt::format("{}: cannot write: {}", options.folder.string(), error.message()));
}

fs::path ResultLog::properties_file(const Input& input) const { return options_.folder / (input.name + ".json"); }
fs::path ResultLog::record_file(const Input& input) const { return options_.folder / records_folder / input.name; }

std::string ResultLog::table_name(const Options& options) {
  return options.shards == 1 ? "summary" : fmt::format("summary-{}-of-{}", options.shard, options.shards);
}

std::string ResultLog::key(const Input& input) const {
  const std::string contents = io::digest_of(input.file);
  return contents.empty() ? "" : io::sha256(options_.fingerprint + contents + input.file.filename().string());
}

std::optional<Record> ResultLog::recall(const Input& input, const std::string& key) const {
  try {
    const Json json = Json::parse(io::read_bytes(record_file(input), 1));
    Record record{input, read_answer(json), json.at("seconds"), true};
    const Status status = record.answer.status;
    // Bad input may be in a file that was not found, and is quick to find again.
    const bool might_succeed_now =
        status == Status::crashed || status == Status::bad_input ||
        (status == Status::timeout && options_.timeout > json.at("timeout").get<double>()) ||
        (status == Status::out_of_memory && options_.megabytes > json.at("megabytes").get<std::size_t>());
    const bool is_intact = status != Status::done || json.at("sha256") == io::digest_of(properties_file(input));
    const bool has_same_parts = std::ranges::all_of(record.answer.other_files, [&](const auto& other) {
      return io::digest_of((input.file.parent_path() / other.first).lexically_normal()) == other.second;
    });
    if (!key.empty() && json.at("key") == key && has_same_parts && is_intact && !might_succeed_now) return record;
    return std::nullopt;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string ResultLog::digest_written(const Input& input) const {
  try {
    return Json::parse(io::read_bytes(record_file(input), 1)).at("sha256");
  } catch (const std::exception&) {
    return "";
  }
}

void ResultLog::keep(Record& record, const std::string& key) const {
  const std::string text = std::move(record.answer.text);
  std::string written = digest_written(record.input);
  if (record.answer.status == Status::done) {
    const fs::path file = properties_file(record.input);
    const std::string found = io::digest_of(file);
    const bool is_ours = found == std::exchange(written, io::sha256(text));
    if (!found.empty() && !is_ours && found != written) {
      record.backup = fmt::format("{}.{:.8}.bak", file.string(), found);
      fs::rename(file, record.backup);
    }
    io::replace_file(file, text);
  }
  Json json = answer_json(record.answer);
  json.update({{"key", key},
               {"sha256", written},
               {"seconds", record.seconds},
               {"timeout", options_.timeout},
               {"megabytes", options_.megabytes}});
  io::replace_file(record_file(record.input), properties::dump(json));
}

void ResultLog::write_tables(std::span<const Record> records) const {
  const std::vector<std::string> header{"model",      "status", "seconds",   "species",     "skipped",
                                        "properties", "file",   "reason",    "oscillating", "adapting",
                                        "switching",  "period", "time_unit", "name"};
  std::string csv = io::csv_line(header);
  Json rows = Json::array();
  for (const auto& [input, answer, seconds, is_reused, backup] : records) {
    const Json values{input.file.string(),
                      name(answer.status),
                      std::round(seconds * 1000) / 1000,
                      answer.species,
                      answer.skipped,
                      answer.properties,
                      answer.status == Status::done ? properties_file(input).filename().string() : "",
                      answer.reason,
                      answer.behaviours.oscillating,
                      answer.behaviours.adapting,
                      answer.behaviours.switching,
                      answer.behaviours.period > 0 ? properties::number(answer.behaviours.period) : Json(),
                      answer.behaviours.time_unit,
                      answer.behaviours.model_name};
    std::vector<std::string> cells;
    Json& row = rows.emplace_back();
    for (std::size_t i = 0; i < header.size(); ++i) {
      row[header[i]] = values[i];
      cells.push_back(values[i].is_string() ? values[i].get<std::string>()
                      : values[i].is_null() ? ""
                                            : values[i].dump());
    }
    csv += io::csv_line(cells);
  }
  io::replace_file(options_.folder / (table_name(options_) + ".csv"), csv);
  io::replace_file(options_.folder / (table_name(options_) + ".json"), properties::dump({{"models", std::move(rows)}}));
}

}  // namespace propsynth::batch
