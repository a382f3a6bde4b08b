#pragma once

#include <optional>

#include "propsynth/batch/batch.hpp"

namespace propsynth::batch {

/// The output folder. Each model's record is a file of its own, written after its properties, so that a run can stop at
/// any moment and shards need no lock.
class ResultLog {
 public:
  explicit ResultLog(const Options& options);

  /// What a result depends on.
  [[nodiscard]] std::string key(const Input& input) const;
  /// An earlier result, if it is still what a new run would give.
  [[nodiscard]] std::optional<Record> recall(const Input& input, const std::string& key) const;
  /// Moves the text to its file. What is there, unless a batch wrote it, is renamed first.
  void keep(Record& record, const std::string& key) const;
  void write_tables(std::span<const Record> records) const;

  [[nodiscard]] static std::string table_name(const Options& options);

 private:
  /// Of the properties file that a batch last wrote. Empty if none did.
  [[nodiscard]] std::string digest_written(const Input& input) const;
  [[nodiscard]] std::filesystem::path properties_file(const Input& input) const;
  [[nodiscard]] std::filesystem::path record_file(const Input& input) const;

  const Options& options_;
};

}  // namespace propsynth::batch
