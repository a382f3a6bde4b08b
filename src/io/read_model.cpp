#include "propsynth/io/read_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "io/bionetgen/blocks.hpp"
#include "io/bionetgen/model.hpp"
#include "io/sbml/annotations.hpp"
#include "io/sbml/model.hpp"
#include "io/sbml/repair.hpp"
#include "limits.hpp"
#include "propsynth/error.hpp"
#include "propsynth/io/files.hpp"
#include "sedml.hpp"

namespace propsynth::io {
namespace {

namespace fs = std::filesystem;

/// The members whose root element is `root`, the manifest's master first. Manifests often mistype their files, or are
/// missing, so contents decide.
std::vector<fs::path> members_rooted_at(const Source& source, const std::string& root) {
  std::vector<fs::path> found;
  fs::path master;
  for (const auto& [path, bytes] : source.members()) {
    if (boost::contains(path.string(), "__MACOSX")) continue;
    if (path != "manifest.xml" && !boost::iends_with(path.string(), "ml") &&
        !boost::contains(bytes.substr(0, 4096), "<" + root))
      continue;
    try {
      const Xml xml(bytes, source.label(path));
      if (name_of(xml.root()) == root) found.push_back(path);
      for (const xmlNode* entry : children(xml.root(), "content")) {
        if (is_true(attribute(entry, "master"))) master = fs::path(attribute(entry, "location")).lexically_normal();
      }
    } catch (const InputError&) {
      if (boost::contains(bytes.substr(0, 4096), "<" + root)) found.push_back(path);
    }
  }
  std::ranges::stable_partition(found, [&](const fs::path& path) { return path == master; });
  return found;
}

struct Choice {
  fs::path model;
  std::optional<Experiment> experiment;
  std::vector<std::string> warnings;
};

Experiment experiment_in(const fs::path& file) {
  auto experiment = Experiment::read(Xml(read_bytes(file, limits::file_megabytes), file.string()));
  if (!experiment) throw InputError(fmt::format("{}: no task in it is a time course", file.string()));
  return std::move(*experiment);
}

Choice choose(const Source& source, const fs::path& file, const ReadOptions& options) {
  Choice choice{.model = source.path()};
  if (options.sedml) choice.experiment = experiment_in(*options.sedml);
  if (!source.is_archive()) return choice;

  const std::vector<fs::path> models = members_rooted_at(source, "sbml");
  if (models.empty()) throw InputError(fmt::format("{}: the archive holds no SBML model", file.string()));
  fs::path referrer;
  for (const fs::path& path : members_rooted_at(source, "sedML")) {
    if (choice.experiment) break;
    choice.experiment = Experiment::read(Xml(source.read(path), source.label(path)));
    if (!choice.experiment)
      choice.warnings.push_back(fmt::format("{} has no time course, and is not used", source.label(path)));
    referrer = path;
  }
  const bool named = choice.experiment && models.size() > 1;
  choice.model = named ? source.resolve(choice.experiment->model_source(), referrer) : models.front();
  if (models.size() > 1)
    choice.warnings.push_back(
        fmt::format("of the archive's {} models, {} is used", models.size(), choice.model.string()));
  return choice;
}

}  // namespace

model::Model read_model(const fs::path& file, const ReadOptions& options) {
  const Source source(file, options.before_other_file);
  if (const std::string text = source.is_archive() ? "" : decode_text(source.read(source.path()));
      has_net_blocks(text)) {
    if (options.sedml)
      throw InputError(file.string() + ": a SED-ML file applies only to SBML", {at_fault(Setting::sedml)});
    model::Model model = read_net(text, file.string());
    model.file = file.filename().string();
    model.sha256 = source.digest();
    return model;
  }
  const Choice choice = choose(source, file, options);
  Xml xml(source.read(choice.model), source.label(choice.model));
  if (choice.experiment) choice.experiment->change(xml);

  std::map<std::string, std::string> annotations = read_annotations(xml);
  model::Model model = translate(*read_document(xml, choice.model, source)->getModel(), xml.label());
  model.file = file.filename().string();
  model.sha256 = source.digest();
  for (model::Quantity& quantity : model.quantities) quantity.annotation = annotations[quantity.id];
  model.other_files = source.neighbours();
  repair(model);
  model.warnings.insert(model.warnings.end(), choice.warnings.begin(), choice.warnings.end());
  if (choice.experiment) {
    model.horizon = choice.experiment->horizon();
    model.notes.push_back(choice.experiment->summary());
  }
  return model;
}

}  // namespace propsynth::io
