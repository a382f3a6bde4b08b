#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace propsynth::io {

/// The files that a model may consist of: the members of an archive, or else a file and its neighbours on disk.
class Source {
 public:
  using Listener = std::function<void(const std::filesystem::path&)>;

  /// Unpacks in memory whatever compression or archive format the file has.
  explicit Source(std::filesystem::path file, Listener before_neighbour = {});

  /// Without any revision.
  [[nodiscard]] const std::filesystem::path& path() const { return file_; }
  [[nodiscard]] bool is_archive() const { return is_archive_; }
  [[nodiscard]] const std::string& digest() const { return digest_; }
  /// The files beside this one that have been read, which the digest does not cover.
  [[nodiscard]] const std::vector<std::filesystem::path>& neighbours() const { return neighbours_; }
  /// The archive's members, or the one file, by path.
  [[nodiscard]] const std::map<std::filesystem::path, std::string>& members() const { return members_; }

  [[nodiscard]] std::string read(const std::filesystem::path& path) const;
  /// How messages name a path.
  [[nodiscard]] std::string label(const std::filesystem::path& path) const;
  /// The path that a reference in the file `from` stands for. Throws InputError for a URL.
  [[nodiscard]] std::filesystem::path resolve(const std::string& reference, const std::filesystem::path& from) const;

 private:
  std::string revision_;  ///< What git needs before a path, if the file is in a repository's history.
  std::filesystem::path file_;
  Listener before_neighbour_;
  std::string digest_;
  bool is_archive_ = false;
  mutable std::vector<std::filesystem::path> neighbours_;
  std::map<std::filesystem::path, std::string> members_;
};

}  // namespace propsynth::io
