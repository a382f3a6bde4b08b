#include <fmt/ranges.h>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

#include <iterator>

#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"
#include "propsynth/synth/template.hpp"

namespace propsynth::synth {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_megabytes = 1;

bool is_template_file(const fs::path& file) {
  return boost::iequals(file.extension().string(), ".json") && !file.filename().string().starts_with('.');
}

bool has_id(const std::vector<Template>& templates, const std::string& id) {
  return std::ranges::find(templates, id, &Template::id) != templates.end();
}

}  // namespace

fs::path shipped_templates(const fs::path& home) { return home / "share/propsynth/templates"; }

std::vector<fs::path> template_files(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> files;
  std::copy_if(fs::directory_iterator(folder, error), {}, std::back_inserter(files), is_template_file);
  if (error) throw InputError(fmt::format("{}: cannot read templates: {}", folder.string(), error.message()));
  if (files.empty()) throw InputError(fmt::format("{}: there are no templates (*.json) here", folder.string()));
  std::ranges::sort(files);
  return files;
}

std::vector<Template> read_templates(std::span<const fs::path> folders) {
  std::vector<Template> all;
  for (const fs::path& folder : folders) {
    std::vector<Template> own;
    for (const fs::path& file : template_files(folder)) {
      Template next = parse_template(io::read_text(file, most_megabytes), file.string());
      if (has_id(own, next.id)) {
        throw InputError(fmt::format("{}: another template in this folder has the id \"{}\"", file.string(), next.id));
      }
      own.push_back(std::move(next));
    }
    std::erase_if(all, [&](const Template& earlier) { return has_id(own, earlier.id); });
    all.insert(all.begin(), own.begin(), own.end());
  }
  return all;
}

std::vector<Template> choose_templates(std::vector<Template> templates, std::span<const std::string> kinds,
                                       std::string_view id) {
  if (!id.empty()) templates = {find_template(templates, id)};
  std::erase_if(templates,
                [&](const Template& next) { return !kinds.empty() && !std::ranges::contains(kinds, next.kind); });
  if (templates.empty())
    throw InputError(fmt::format("no template in use is of the kind {}", fmt::join(kinds, " or ")));
  return templates;
}

const Template& find_template(std::span<const Template> templates, std::string_view id) {
  const auto found = std::ranges::find(templates, id, &Template::id);
  if (found != templates.end()) return *found;
  std::vector<std::string_view> ids;
  for (const Template& known : templates) ids.emplace_back(known.id);
  throw InputError(fmt::format("there is no template {:?}; there are {}", id, fmt::join(ids, ", ")));
}

}  // namespace propsynth::synth
