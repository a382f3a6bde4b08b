#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <map>
#include <set>

#include "propsynth/batch/batch.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"

namespace propsynth::batch {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::contains(extensions, boost::to_lower_copy(file.extension().string()));
}

fs::path uncompressed(const fs::path& file) {
  return has_extension(file, {".gz", ".bz2", ".xz"}) ? file.stem() : file.filename();
}

void add_folder(const fs::path& folder, std::vector<fs::path>& files) {
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() &&
               has_extension(uncompressed(entry->path()), {".xml", ".sbml", ".omex", ".zip", ".net"})) {
      files.push_back(entry->path());
    }
  }
}

std::vector<fs::path> find_files(std::span<const fs::path> paths) {
  std::vector<fs::path> files;
  try {
    for (const fs::path& path : paths) {
      if (!fs::exists(path)) throw InputError(path.string() + ": there is no such file or folder");
      fs::is_directory(path) ? add_folder(path, files) : files.push_back(path);
    }
    std::ranges::sort(files);
    std::set<fs::path> seen;
    std::erase_if(files, [&](const fs::path& file) {
      return !seen.insert(fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename()).second;
    });
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: cannot read it: {}", error.path1().string(), error.code().message()));
  }
  return files;
}

}  // namespace

std::vector<Input> find_inputs(std::span<const fs::path> paths) {
  std::vector<Input> inputs;
  // In lower case, since the results may be copied to a file system that ignores it.
  std::map<std::string, std::size_t> uses;
  for (const fs::path& file : find_files(paths)) {
    inputs.push_back({file.lexically_normal(), uncompressed(file).stem().string().substr(0, 200)});
    ++uses[boost::to_lower_copy(inputs.back().name)];
  }
  if (inputs.empty())
    throw InputError("there are no models (*.xml, *.sbml, *.omex, *.zip, *.net) in the folders given");
  for (Input& input : inputs) {
    if (uses[boost::to_lower_copy(input.name)] > 1 || boost::istarts_with(input.name, "summary"))
      input.name += '-' + io::sha256(input.file.string()).substr(0, 8);
  }
  std::ranges::sort(inputs, {}, &Input::name);
  return inputs;
}

}  // namespace propsynth::batch
